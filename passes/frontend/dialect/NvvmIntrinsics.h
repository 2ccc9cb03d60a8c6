#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_NVVMINTRINSICS_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_NVVMINTRINSICS_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Replaces calls of the intrinsics that only libNVVM has.
bool upgradeNvvmIntrinsics(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
