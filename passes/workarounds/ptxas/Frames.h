// ptxas 13.0 loses track of what is on a function's stack in several ways.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FRAMES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PTXAS_FRAMES_H

#include "tool/ptx/Edits.h"
#include "tool/ptx/Module.h"

#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// If PTX takes the address of a parameter that came in registers, ptxas stores
/// it in the frame. Beside an `alloca` that store comes too early, so the
/// function gets a copy of its own.
void copyParamsBesideAllocas(llvm::Module &M);

/// The functions that ptxas calls by its full convention: those that are
/// recursive, or whose address this module takes. It assumes nothing about the
/// callers in other modules.
llvm::StringSet<> functionsWithOwnFrames(llvm::Module &M);

/// Edits each instruction that gives an address on the stack.
void guardStackAddresses(const ptx::Module &M,
                         const llvm::StringSet<> &OwnFrames,
                         const PassOptions &Options, ptx::Edits &Changes);

} // namespace nvptxopt

#endif
