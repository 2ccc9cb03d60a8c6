#ifndef NVPTX_OPT_TOOL_DRIVER_OBSERVERS_H
#define NVPTX_OPT_TOOL_DRIVER_OBSERVERS_H

#include "tool/diff/Watcher.h"
#include "tool/driver/Compile.h"
#include "tool/driver/Job.h"
#include "tool/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace nvptxopt {

/// Whatever looks on at a compilation without changing it: diffs, the report,
/// saved remarks, timers and the list of files read.
class Observers {
public:
  Observers(Job &Work, llvm::LLVMContext &Context, llvm::raw_ostream &Log);
  ~Observers();

  /// Fails if the settings make no sense.
  llvm::Error start();
  void attach(llvm::PassInstrumentationCallbacks &Callbacks);
  void sawInput(const llvm::Module &M);
  /// Code generation is about to rewrite the module.
  void sawFinal(const llvm::Module &M);
  /// Adds the files that were asked for. `Ptx` is empty if none was generated.
  llvm::Error finish(llvm::StringRef Ptx, Compilation &Result);

private:
  llvm::Error startDiffs();
  llvm::Error finishDiffs(llvm::StringRef Ptx, const Compilation &Result);
  /// The page shows the report too.
  bool needsReport() const;
  void collectKeptCopies();
  void finishReport(llvm::StringRef Ptx, const Compilation &Result);
  void printReport(Compilation &Result);

  Job &Work;
  llvm::LLVMContext &Context;
  llvm::raw_ostream &Log;
  std::optional<Watcher> Diffs;
  ModuleReport Report;
  std::vector<KeptCopy> KeptCopies;
  std::string Remarks;
  llvm::raw_string_ostream RemarkStream{Remarks};
  std::vector<std::string> FilesRead;
};

} // namespace nvptxopt

#endif
