// The passes that a library's code needs when it is linked, because the program
// may be past them by then.

#ifndef NVPTX_OPT_PASSES_FRONTEND_INPUTPASSES_H
#define NVPTX_OPT_PASSES_FRONTEND_INPUTPASSES_H

#include "passes/support/PassContext.h"

namespace nvptxopt {

bool upgradeNvvmDialect(llvm::Module &M, PassContext &Context);
bool relaxCudaAtomics(llvm::Module &M, PassContext &Context);
bool dropHostAttributes(llvm::Module &M, PassContext &Context);
bool normalizeDebugInfo(llvm::Module &M, PassContext &Context);

} // namespace nvptxopt

#endif
