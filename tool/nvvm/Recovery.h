#ifndef NVPTX_OPT_TOOL_NVVM_RECOVERY_H
#define NVPTX_OPT_TOOL_NVVM_RECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace nvptxopt {

/// Runs `Work`, and turns a crash, a stack overflow or a fatal error of LLVM's
/// in it into an error. What it had allocated is then lost. `Work` gets a
/// thread of its own, and must start no other.
llvm::Error runRecoverably(llvm::function_ref<void()> Work);

/// Within such work, limits all that is allocated from now on to what reading
/// `InputBytes` of IR can need. Corrupt bitcode may ask for all the memory
/// there is.
void startReading(uint64_t InputBytes);
void stopReading();

/// Abandons this thread's work if the allocation would pass that limit.
void countAllocation(uint64_t Bytes);

} // namespace nvptxopt

#endif
