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

static bool endsTwoLives(const Instruction &I) {
  return isa<BinaryOperator>(I) && I.getType()->isIntegerTy() &&
         !I.isIntDivRem() && registersFor(I, I.getDataLayout()) &&
         all_of(I.operands(), [](const Value *Operand) {
           const auto *Made = dyn_cast<Instruction>(Operand);
           return Made && Made->hasOneUse() && !Made->isTerminator();
         });
}

bool combineOperandsEarly(Function &F) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  bool Changed = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (!endsTwoLives(I))
        continue;
      auto *Last = cast<Instruction>(I.getOperand(0));
      if (auto *Other = cast<Instruction>(I.getOperand(1));
          Dominators.dominates(Last->getParent(), Other->getParent()))
        Last = Other;
      BasicBlock *Home = Last->getParent();
      if (Loops.getLoopFor(Home) != Loops.getLoopFor(Block) ||
          all_of(I.users(), [&](User *By) {
            return cast<Instruction>(By)->getParent() == Home;
          }))
        continue;
      if (Home != Block)
        I.moveBefore(Home->getTerminator()->getIterator());
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
