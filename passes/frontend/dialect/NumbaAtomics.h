#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_NUMBAATOMICS_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_NUMBAATOMICS_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Replaces calls of the atomics that Numba only declares, and defines when it
/// calls libNVVM itself.
bool lowerNumbaAtomics(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
