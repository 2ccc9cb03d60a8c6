// OpenCL's driver interface keeps samplers apart from textures, and has no
// indirect access to either.

#ifndef NVPTX_OPT_PASSES_FRONTEND_HANDLES_OPENCLHANDLES_H
#define NVPTX_OPT_PASSES_FRONTEND_HANDLES_OPENCLHANDLES_H

#include "passes/nvvm/Annotations.h"
#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Turns clang's `__translate_sampler_initializer(constant)` into the handle of
/// a sampler variable.
bool declareConstantSamplers(llvm::Module &M, Annotations &Known,
                             PassContext &Context);

/// Inlines the functions and promotes the stack slots that stand between a
/// fetch and the variable or kernel parameter that it reads, and makes such a
/// parameter an i64.
bool exposeHandleSources(llvm::Module &M, PassContext &Context);

/// Removes the casts and choices of handles that nothing uses. For their sake
/// the back end may copy a handle or load a parameter.
void removeDeadHandleCopies(llvm::Module &M);

/// The back end crashes unless each fetch names its variable or parameter, so a
/// fetch from one of several is repeated in a branch for each.
bool nameSourceInEachFetch(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
