#ifndef NVPTX_OPT_PASSES_OPTIMIZER_GPUOPTIMIZER_H
#define NVPTX_OPT_PASSES_OPTIMIZER_GPUOPTIMIZER_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class OptimizationLevel;
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

/// LLVM's passes for the module: at -O2 and -O3 in an order made for GPU
/// kernels, and otherwise in LLVM's own. The builder must have instrumentation
/// callbacks, and serves this pipeline only.
llvm::ModulePassManager buildOptimizer(llvm::PassBuilder &Builder,
                                       const llvm::OptimizationLevel &Level,
                                       llvm::Module &M);

} // namespace nvptxopt

#endif
