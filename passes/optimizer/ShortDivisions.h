#ifndef NVPTX_OPT_PASSES_OPTIMIZER_SHORTDIVISIONS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_SHORTDIVISIONS_H

#include "passes/optimizer/LoopCourse.h"

#include "llvm/ADT/SetVector.h"

namespace nvptxopt {

class FastLoop;
class LoopGuard;

/// The 64-bit divisions of a loop whose operands need only 32 bits in every
/// turn, if tests ahead of the loop hold. The back end would test them in each
/// turn.
class ShortDivisions {
public:
  ShortDivisions(llvm::Loop &L, const LoopCourse &Course);

  bool empty() const { return Divisions.empty(); }
  void requireShortOperands(LoopGuard &Guard, const LoopCourse &Course) const;
  void narrow(FastLoop &Fast) const;

private:
  llvm::SmallVector<llvm::BinaryOperator *, 4> Divisions;
  /// Invariants and progressions.
  llvm::SmallSetVector<llvm::Value *, 4> Tested;
};

} // namespace nvptxopt

#endif
