#ifndef NVPTX_OPT_PASSES_REGISTRY_H
#define NVPTX_OPT_PASSES_REGISTRY_H

#include "passes/support/PassOptions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

/// A row of PassRegistry.def.
struct RegisteredPass {
  enum Kind { Plain, Group, ModuleClass, FunctionClass, LoopClass };

  llvm::StringRef Name, Parameters, Description;
  Kind Form;
};

llvm::ArrayRef<RegisteredPass> registeredPasses();

/// Appends the module pass `name` or `name<parameters>`; false if it is not one
/// of ours. The options and the builder must outlive the pass manager's run.
bool addPass(llvm::ModulePassManager &Passes, llvm::StringRef Text,
             const PassOptions &Options, llvm::PassBuilder &Builder);

/// Teaches the builder's pipeline parser and instrumentation our passes.
void registerPasses(llvm::PassBuilder &Builder, const PassOptions &Options);

} // namespace nvptxopt

#endif
