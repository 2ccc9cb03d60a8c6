#ifndef NVPTX_OPT_PASSES_OPTIMIZER_ACCUMULATORS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_ACCUMULATORS_H

#include "passes/optimizer/LoopCourse.h"
#include "passes/optimizer/Progression.h"

namespace llvm {
class AAResults;
class DominatorTree;
} // namespace llvm

namespace nvptxopt {

class FastLoop;
class LoopGuard;

/// The places that a loop writes in every turn, and that could stay in
/// registers if no other access of the loop overlapped them:
///
///   for (j = 0; j < n; ++j) y[i] += a[j] * x[j];
class Accumulators {
public:
  /// `L` must be innermost, and its instructions must all return.
  Accumulators(llvm::Loop &L, const LoopCourse &Course,
               llvm::AAResults &Aliases, const llvm::DominatorTree &Dominators);

  bool empty() const { return Cells.empty(); }
  void requireNoOverlap(LoopGuard &Guard, const LoopCourse &Course) const;
  /// Moves the copy's accesses to new stack slots, which the caller promotes.
  void moveToSlots(FastLoop &Fast,
                   llvm::SmallVectorImpl<llvm::AllocaInst *> &Slots) const;

private:
  struct Cell {
    llvm::StoreInst *Store;
    llvm::SmallVector<llvm::Instruction *, 2> Accesses;
    /// The accesses that need a test, with their addresses.
    llvm::SmallVector<std::pair<llvm::Instruction *, Walk>, 4> Rivals;
  };

  static std::optional<Cell>
  cellOf(llvm::StoreInst &Store, llvm::ArrayRef<llvm::Instruction *> Accesses,
         const LoopCourse &Course, llvm::AAResults &Aliases);

  llvm::SmallVector<Cell, 1> Cells;
};

} // namespace nvptxopt

#endif
