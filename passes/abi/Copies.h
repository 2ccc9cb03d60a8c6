#ifndef NVPTX_OPT_PASSES_ABI_COPIES_H
#define NVPTX_OPT_PASSES_ABI_COPIES_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// A copy of `F` with its own debug info. `Why` completes the error that comes
/// with null, where the body cannot be copied.
llvm::Function *copyOf(llvm::Function &F, const llvm::Twine &Why,
                       PassContext &Context);

} // namespace nvptxopt

#endif
