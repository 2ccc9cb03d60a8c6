#ifndef NVPTX_OPT_PASSES_OPTIMIZER_GPUOPTIMIZER_H
#define NVPTX_OPT_PASSES_OPTIMIZER_GPUOPTIMIZER_H

#include "passes/support/PassRequest.h"

#include "llvm/IR/PassManager.h"

namespace nvptxopt {

/// Runs `optimize<level>`: LLVM's passes, at O2 and O3 in an order made for GPU
/// kernels, and otherwise in LLVM's own. The request's builder must know our
/// passes.
void runOptimizer(const PassRequest &Request, llvm::Module &M,
                  llvm::ModuleAnalysisManager &Analyses);

} // namespace nvptxopt

#endif
