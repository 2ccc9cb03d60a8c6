#ifndef NVPTX_OPT_PASSES_OPTIMIZER_FLATTENCALLS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_FLATTENCALLS_H

#include "llvm/IR/PassManager.h"

namespace nvptxopt {

/// Inlines tiny and always-inline functions, copying each large body once.
struct FlattenCallsPass : llvm::PassInfoMixin<FlattenCallsPass> {
  /// Runs on each function once its small callees are inside it.
  llvm::FunctionPassManager Cleanup;

  static llvm::StringRef name() { return "flatten-calls"; }
  static bool isRequired() { return true; }
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
};

} // namespace nvptxopt

#endif
