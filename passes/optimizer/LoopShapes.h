// Edits inside the back end that give loops the shape that ptxas does best
// with.

#ifndef NVPTX_OPT_PASSES_OPTIMIZER_LOOPSHAPES_H
#define NVPTX_OPT_PASSES_OPTIMIZER_LOOPSHAPES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/ValueHandle.h"

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// ptxas unrolls a loop only if its conditional branch is the one that goes
/// back. The back end never reverses a branch, and instcombine prefers `eq`, so
/// most loops would end in `@done bra exit; bra top`.
bool branchBackOnTrue(llvm::Function &F);

/// Where a pointer advances by a run-time stride several times in a turn, loop
/// strength reduction makes a pointer of its own for each time, at two
/// registers and three instructions each. In a remainder, its preparations cost
/// more than the few turns gain. Where one index serves many arrays, their
/// pointers would fill the registers. It does not look through a freeze.
class StrengthReductionShield {
public:
  bool raise(llvm::Function &F);
  /// Removes the freezes again, before anything can take them for the
  /// program's.
  bool lower(llvm::Function &F);

private:
  llvm::SmallVector<llvm::WeakVH> Freezes;
};

} // namespace nvptxopt

#endif
