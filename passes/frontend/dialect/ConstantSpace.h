#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_CONSTANTSPACE_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_CONSTANTSPACE_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

/// Turns address space 2 into NVPTX's constant space, in every type.
bool renumberConstantSpace(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
