#ifndef NVPTX_OPT_PASSES_REGISTRY_H
#define NVPTX_OPT_PASSES_REGISTRY_H

#include "passes/support/PassOptions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

struct RegisteredPass {
  llvm::StringRef Name;
  /// The one parameter that the pass takes, as in `name<parameter>`, or empty.
  llvm::StringRef Parameter;
  llvm::StringRef Description;
  void (*AddTo)(llvm::ModulePassManager &, llvm::StringRef Parameter,
                const PassOptions &);
};

llvm::ArrayRef<RegisteredPass> registeredPasses();

/// Appends the pass `name` or `name<parameter>`; false if it is not one of
/// ours. The options must outlive the pass manager.
bool addPass(llvm::ModulePassManager &Passes, llvm::StringRef Text,
             const PassOptions &Options);

/// Teaches the builder's pipeline parser and instrumentation our pass names.
void registerPasses(llvm::PassBuilder &Builder, const PassOptions &Options);

/// Only the latter, for -print-after and its kin.
void registerPassNames(llvm::PassBuilder &Builder);

} // namespace nvptxopt

#endif
