// ptxas 13.0 propagates constant arguments, and crashes if that leaves a
// recursive function with no other caller than itself. It does not if the
// function's address is taken, even by an instruction that never runs.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_DEADRECURSION_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_DEADRECURSION_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Module.h"

#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

llvm::StringSet<> internalRecursiveFunctions(llvm::Module &M);
void takeOwnAddresses(const ptx::Module &M, const llvm::StringSet<> &Functions,
                      ptx::Edits &Changes);

} // namespace nvptxopt

#endif
