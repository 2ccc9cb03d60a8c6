#ifndef NVPTX_OPT_TOOL_NVVM_RECOVERY_H
#define NVPTX_OPT_TOOL_NVVM_RECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace nvptxopt {

/// Runs `Work`, and turns a crash, a stack overflow or a fatal error of LLVM's
/// in it into an error. What it had allocated is then lost. `Work` gets a
/// thread of its own, and must start no other.
llvm::Error runRecoverably(llvm::function_ref<void()> Work);

} // namespace nvptxopt

#endif
