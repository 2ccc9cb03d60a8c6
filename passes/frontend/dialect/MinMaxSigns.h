#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_MINMAXSIGNS_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_MINMAXSIGNS_H

#include "passes/frontend/dialect/Producer.h"

namespace nvptxopt {

class PassContext;

/// Gives each scoped atomic minimum or maximum the sign of its CUDA wrapper.
/// In clang's CUDA, one without a wrapper is an error. Returns whether `M`
/// changed.
bool restoreMinMaxSigns(llvm::Module &M, Producer By, PassContext &Context);

} // namespace nvptxopt

#endif
