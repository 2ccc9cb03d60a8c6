// instcombine turns `p + (a + b + c)` into three steps of address arithmetic,
// and puts them beside the access. If other work lies between, a, b and c stay
// in registers across it, where their sum would do. This pass moves each such
// step up to its operands.

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

/// Whether `V` needs no register once its sole user has run.
static bool endsAtItsUser(const Value &V) {
  return isa<Argument, Constant>(V) || V.hasOneUse();
}

/// LLVM would number a whole block again after each move. A step that has moved
/// shares the position of what it follows.
using Positions = DenseMap<const Instruction *, unsigned>;

/// The last of the operands that `Step` would relieve a register of, or null.
static Instruction *earliestPlaceFor(GetElementPtrInst &Step,
                                     const Positions &Order,
                                     const DominatorTree &Dominators) {
  // The machine adds a scaled 32-bit index for nothing, and it is smaller.
  auto *Offset = dyn_cast<BinaryOperator>(Step.getOperand(1));
  Value *Base = Step.getPointerOperand();
  if (!Offset || !Offset->hasOneUse() || !endsAtItsUser(*Base))
    return nullptr;
  auto *Earlier = dyn_cast<Instruction>(Base);
  if (!Earlier || (Earlier->getParent() == Offset->getParent()
                       ? Order.at(Earlier) < Order.at(Offset)
                       : Dominators.dominates(Earlier, Offset)))
    return Offset;
  return isa<GetElementPtrInst>(Earlier) ? Earlier : nullptr;
}

static bool isStep(const Value *V) {
  const auto *Step = dyn_cast<GetElementPtrInst>(V);
  return Step && Step->getNumIndices() == 1 && !Step->hasAllConstantIndices();
}

static bool isPartOfSum(const Instruction &I) {
  return isStep(&I) &&
         (isStep(I.getOperand(0)) || (I.hasOneUse() && isStep(I.user_back())));
}

PreservedAnalyses joinAddressSums(Function &F,
                                  FunctionAnalysisManager &Analyses) {
  Positions Order;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!isPartOfSum(I))
      continue;
    if (Order.empty())
      for (Instruction &Each : instructions(F))
        Order.try_emplace(&Each, Order.size());
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    auto &Loops = Analyses.getResult<LoopAnalysis>(F);
    if (!Dominators.isReachableFromEntry(I.getParent()))
      continue;
    Instruction *Place =
        earliestPlaceFor(cast<GetElementPtrInst>(I), Order, Dominators);
    if (!Place || Place->getNextNode() == &I ||
        Loops.getLoopFor(Place->getParent()) != Loops.getLoopFor(I.getParent()))
      continue;
    I.moveAfter(Place);
    Order[&I] = Order.at(Place);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
