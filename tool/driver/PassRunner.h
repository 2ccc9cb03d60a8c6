#ifndef NVPTX_OPT_TOOL_DRIVER_PASSRUNNER_H
#define NVPTX_OPT_TOOL_DRIVER_PASSRUNNER_H

#include "tool/driver/Job.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

/// The analyses and instrumentation that opt would set up to run passes on one
/// module.
class PassRunner {
public:
  /// Passes that ask nothing about the target need no `Machine`.
  PassRunner(const Job &Work, llvm::Module &M, llvm::TargetMachine *Machine);
  ~PassRunner();

  llvm::PassBuilder &builder();
  llvm::PassInstrumentationCallbacks &callbacks();
  llvm::ModuleAnalysisManager &analyses();
  void run(llvm::ModulePassManager &Passes);
  /// In the syntax of -passes.
  std::string spell(llvm::ModulePassManager &Passes);

private:
  struct Parts;
  std::unique_ptr<Parts> Owned;
};

} // namespace nvptxopt

#endif
