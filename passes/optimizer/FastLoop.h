#ifndef NVPTX_OPT_PASSES_OPTIMIZER_FASTLOOP_H
#define NVPTX_OPT_PASSES_OPTIMIZER_FASTLOOP_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

#include <deque>

namespace llvm {
class Loop;
} // namespace llvm

namespace nvptxopt {

/// A copy of a loop that runs ahead of it, several turns at a time:
///
///   if (FirstTest && Guard) {
///     do { body; body; body; body; } while (GoesOn);
///     if (the original would stop here) goto exit;
///   }
///   the original loop, from where the copy stopped
///
/// So the original serves both for the last turns and for a guard that fails.
/// No analysis is kept up to date.
class FastLoop {
public:
  /// `L` must be innermost, safe to clone, in simplified and LCSSA form, and
  /// leave only at its latch. The copy runs once until `setGoesOn` is called.
  /// Whatever follows `FirstTest` in the preheader runs only if it holds, and
  /// may serve only `Guard` and the copy.
  FastLoop(llvm::Loop &L, unsigned Turns, llvm::Instruction &FirstTest,
           llvm::Value *Guard);

  unsigned turns() const { return Copies.size(); }
  /// What stands for a value or block of the original in that turn of a group.
  llvm::Value *inTurn(unsigned Turn, llvm::Value *Original) const;
  template <typename Kind> Kind *copyOf(unsigned Turn, Kind *Original) const {
    return llvm::cast<Kind>(inTurn(Turn, Original));
  }

  llvm::BasicBlock *preheader() const { return Preheader; }
  llvm::BasicBlock *header() const { return Latch->getSuccessor(0); }
  llvm::BranchInst *latch() const { return Latch; }
  llvm::BasicBlock *exit() const { return Latch->getSuccessor(1); }
  /// The branch that ends a turn.
  llvm::Instruction *endOf(unsigned Turn) const {
    return copyOf(Turn, Bottom)->getTerminator();
  }

  /// Adds a phi to the header. The caller gives it its value from the latch.
  llvm::PHINode *newVariable(llvm::Value &First, llvm::StringRef Name);
  /// The condition must promise that the original would run a whole group more.
  void setGoesOn(llvm::Value *Condition) { Latch->setCondition(Condition); }
  /// States that no turn is left for the original once the copy has run.
  void skipRemainder();

private:
  void addTurn(llvm::Loop &L);

  std::deque<llvm::ValueToValueMapTy> Copies;
  llvm::BasicBlock *Bottom, *Preheader, *Resume;
  llvm::BranchInst *Latch = nullptr;
};

} // namespace nvptxopt

#endif
