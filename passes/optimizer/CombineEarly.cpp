// LLVM sinks an instruction to the block that uses it. That shortens the life
// of its result, but lengthens that of each operand:
//
//   a = ...; b = ...;                  a = ...; b = ...; c = a + b;
//   (other blocks)             =>      (other blocks)
//   c = a + b; use(c)                  use(c)
//
// CUB's one-sweep sort has twenty such sums, which cost it twenty registers.

#include "passes/optimizer/CombineEarly.h"
#include "passes/analysis/RegisterPressure.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace nvptxopt {

/// A value with more is seldom near its end.
constexpr unsigned MostUses = 4;

static bool combinesTwoValues(const Instruction &I) {
  return isa<BinaryOperator>(I) && I.getType()->isIntegerTy() &&
         !I.isIntDivRem() && registersFor(I, I.getDataLayout()) &&
         all_of(I.operands(), [](const Value *Operand) {
           const auto *Made = dyn_cast<Instruction>(Operand);
           return Made && !Made->isTerminator() &&
                  !Made->hasNUsesOrMore(MostUses + 1);
         });
}

bool combineOperandsEarly(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // In this order, a block follows those that dominate it.
  ReversePostOrderTraversal<Function *> Blocks(&F);
  DenseMap<const BasicBlock *, unsigned> Position;
  for (BasicBlock *Block : Blocks)
    Position.try_emplace(Block, Position.size());
  auto PositionOf = [&](const Value *I) {
    return Position.lookup(cast<Instruction>(I)->getParent());
  };

  bool Changed = false;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (!combinesTwoValues(I))
        continue;
      auto *Last = cast<Instruction>(I.getOperand(PositionOf(I.getOperand(0)) <
                                                  PositionOf(I.getOperand(1))));
      auto IsLater = [&](const User *By) {
        return By != &I && PositionOf(By) > PositionOf(Last);
      };
      auto EndsHere = [&](const Value *Operand) {
        return Loops.getLoopFor(cast<Instruction>(Operand)->getParent()) ==
                   Loops.getLoopFor(Block) &&
               none_of(Operand->users(), IsLater);
      };
      if (!all_of(I.operands(), EndsHere) || none_of(I.users(), IsLater))
        continue;
      if (Last->getParent() != Block)
        I.moveBefore(Last->getParent()->getTerminator()->getIterator());
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
