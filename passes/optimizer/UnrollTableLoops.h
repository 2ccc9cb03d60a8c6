#ifndef NVPTX_OPT_PASSES_OPTIMIZER_UNROLLTABLELOOPS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_UNROLLTABLELOOPS_H

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace nvptxopt {

/// Asks LLVM's unroller to unroll short loops over constant-bank tables fully.
struct UnrollTableLoopsPass : llvm::PassInfoMixin<UnrollTableLoopsPass> {
  static llvm::StringRef name() { return "unroll-table-loops"; }
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &Results,
                              llvm::LPMUpdater &);
};

} // namespace nvptxopt

#endif
