#ifndef NVPTX_OPT_PASSES_UTILS_BYVAL_H
#define NVPTX_OPT_PASSES_UTILS_BYVAL_H

#include "llvm/Support/Alignment.h"

namespace llvm {
class AllocaInst;
class Argument;
class Function;
} // namespace llvm

namespace nvptxopt {

/// The alignment of a byval parameter, stated or implied.
llvm::Align alignmentOf(const llvm::Argument &Param);

/// Drops what attributes say against reading through `Param`.
void allowReading(llvm::Argument &Param);

/// Moves every use of the byval parameter `Param` to a stack slot that is
/// filled on entry. The slot is aligned as the parameter is, and at least to
/// `AtLeast`.
llvm::AllocaInst &copyByvalToStack(llvm::Argument &Param,
                                   llvm::Align AtLeast = {});

/// Drops the marks that stop being true once `Param` points to a stack copy:
/// that a call leaves the caller's stack alone (`tail`), and that the memory
/// read is never written (`!invariant.load`, constant TBAA tags).
void dropStaleMarks(llvm::Argument &Param);
/// Drops them throughout `F`, for a copy whose address may get anywhere.
void dropStaleMarks(llvm::Function &F);

} // namespace nvptxopt

#endif
