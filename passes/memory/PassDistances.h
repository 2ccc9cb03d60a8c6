#ifndef NVPTX_OPT_PASSES_MEMORY_PASSDISTANCES_H
#define NVPTX_OPT_PASSES_MEMORY_PASSDISTANCES_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Turns `f(Begin, End)` into `f(Begin, End - Begin)` where both point into one
/// parameter, or one copy of immutable memory; likewise a result that points
/// there. Returns whether any call changed.
bool passDistances(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
