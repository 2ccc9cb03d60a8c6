#ifndef NVPTX_OPT_TOOL_PROCESS_CRASHGUARD_H
#define NVPTX_OPT_TOOL_PROCESS_CRASHGUARD_H

#include "tool/driver/Compile.h"

#include <atomic>
#include <sys/resource.h>

namespace nvptxopt {

/// Ends the process with a message and an exit status where LLVM would end it
/// with a signal or a fatal error. LLVM's readers trust their input, so while
/// they run, time and memory are capped and any failure is the input's. Later
/// a crash is ours, and leaves a reproducer.
class CrashGuard {
public:
  /// `Arguments` is the command line without its inputs.
  CrashGuard(const Config &Settings, llvm::ArrayRef<std::string> Arguments,
             llvm::ArrayRef<llvm::MemoryBufferRef> Inputs);
  CrashGuard(const CrashGuard &) = delete;
  ~CrashGuard();

  /// Makes running out of memory an error with status 1, guard or no guard.
  static void watchMemory();

  void enter(Stage Next);
  /// Runs `Read` under the caps. Only one thread may be compiling meanwhile.
  void readLibrary(llvm::MemoryBufferRef Library,
                   llvm::function_ref<void()> Read);

private:
  static void onSignal(int Signal);
  static void onFatalError(void *, const char *Reason, bool IsInternal);
  static void onOutOfMemory(void *, const char *, bool);
  [[noreturn]] void die(Status Outcome, const std::string &Cause) const;
  void startReading(llvm::ArrayRef<llvm::MemoryBufferRef> Files);
  void stopReading();
  void liftCaps() const;
  std::string saveReproducer() const;

  const Config &Settings;
  llvm::ArrayRef<std::string> Arguments;
  llvm::ArrayRef<llvm::MemoryBufferRef> Inputs;
  rlimit UsualMemoryLimit{};
  std::atomic<Stage> Current = Stage::Reading;
  /// This names the files for as long as `Reading` is set.
  std::string BeingRead;
  std::atomic<bool> Reading = false;
};

} // namespace nvptxopt

#endif
