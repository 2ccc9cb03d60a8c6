#ifndef NVPTX_OPT_TOOL_PARALLEL_SPLITOPTIMIZER_H
#define NVPTX_OPT_TOOL_PARALLEL_SPLITOPTIMIZER_H

#include "tool/parallel/SplitOptions.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Splits a large module by kernel, calls `Optimize` on the pieces in parallel
/// and joins them in `M` again. The result does not depend on the threads.
void optimizeInPieces(const SplitOptions &Options, llvm::Module &M,
                      llvm::function_ref<void(llvm::Module &)> Optimize);

} // namespace nvptxopt

#endif
