// ptxas 13.0 can use the address of a function's stack frame before it has put
// that address in a register. Each group here is one way in which it does.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FRAMES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FRAMES_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Module.h"

#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// If PTX takes the address of a parameter that came in registers, ptxas stores
/// it in the frame. Beside an `alloca` that store comes too early, so the
/// function gets a copy of its own.
void copyParamsBesideAllocas(llvm::Module &M);

/// Where a function is called through a pointer, ptxas may compute a generic
/// address in its frame from a uniform register that it never sets. So such an
/// address gets a zero added that seems to differ by lane.
llvm::StringSet<> indirectCallees(const llvm::Module &M);
void hideUniformFrames(const ptx::Module &M, const llvm::StringSet<> &Functions,
                       ptx::Edits &Changes);

} // namespace nvptxopt

#endif
