#ifndef NVPTX_OPT_TOOL_DRIVER_COMPILER_H
#define NVPTX_OPT_TOOL_DRIVER_COMPILER_H

#include "tool/driver/Compile.h"
#include "tool/driver/Job.h"
#include "tool/driver/Observers.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

namespace nvptxopt {

/// `compile` in two steps, for any output but a fatbin. They may run on
/// different threads.
class Compiler {
public:
  Compiler(const Config &Given, llvm::raw_ostream &Log,
           std::function<void(Stage)> OnStage);

  /// Reads, verifies and links the inputs, and returns the outcome so far.
  Status read(llvm::ArrayRef<llvm::MemoryBufferRef> Inputs);
  /// Does the rest, once.
  Compilation finish();

private:
  // Each of these returns whether to go on; if not, it has reported why and set
  // the outcome.
  bool configure();
  bool load(llvm::ArrayRef<llvm::MemoryBufferRef> Inputs);
  bool runPasses();
  bool emit();
  bool check(llvm::Error Problem, Status IfFailed);
  bool checkDiagnostics();

  void generateCode();

  Job Work;
  Config &Settings = Work.Settings;
  llvm::raw_ostream &Log;
  std::function<void(Stage)> OnStage;
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> M;
  bool IsLoaded = false;
  std::optional<Observers> Watching;
  std::string Ptx;
  Compilation Result;
};

} // namespace nvptxopt

#endif
