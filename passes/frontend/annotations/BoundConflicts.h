#ifndef NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_BOUNDCONFLICTS_H
#define NVPTX_OPT_PASSES_FRONTEND_ANNOTATIONS_BOUNDCONFLICTS_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Leaves `F` with launch bounds that ptxas accepts, and reports those that
/// contradict each other or will have no effect.
void settleBounds(llvm::Function &F, PassContext &Context);

} // namespace nvptxopt

#endif
