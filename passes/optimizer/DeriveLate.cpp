// Two values need only one register if one follows from the other:
//
//   y = x ^ c; use(y)                  y = x ^ c; use(y)
//   (other blocks)             =>      (other blocks); y2 = x ^ c
//   if (...) use(x) else use(y)        if (...) use(x) else use(y2)
//
// CUB's one-sweep sort holds twenty keys both as read and with the sign
// flipped.

#include "passes/optimizer/DeriveLate.h"
#include "passes/analysis/RegisterPressure.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

/// How far above a use the source may end.
constexpr unsigned MostDominatorsSearched = 4;

/// The instruction that `I` follows from in one step, or null.
static Instruction *sourceOf(const Instruction &I) {
  bool IsOneStep = isa<BinaryOperator>(I) && I.getType()->isIntegerTy() &&
                   !I.isIntDivRem() && isa<ConstantInt>(I.getOperand(1));
  return IsOneStep ? dyn_cast<Instruction>(I.getOperand(0)) : nullptr;
}

/// The last block on the way to `Operand` at whose end the source is still
/// live, unless that is where the value is made.
static BasicBlock *latestPlaceFor(const Use &Operand,
                                  const RegisterPressure &Pressure,
                                  const DominatorTree &Dominators) {
  auto &Derived = *cast<Instruction>(Operand);
  auto &User = *cast<Instruction>(Operand.getUser());
  if (!Dominators.isReachableFromEntry(Operand) ||
      (!isa<PHINode>(User) && User.getParent() == Derived.getParent()))
    return nullptr;
  DomTreeNode *Node =
      isa<PHINode>(User)
          ? Dominators.getNode(cast<PHINode>(User).getIncomingBlock(Operand))
          : Dominators.getNode(User.getParent())->getIDom();
  for (unsigned Step = 0;
       Step < MostDominatorsSearched && Node->getBlock() != Derived.getParent();
       ++Step, Node = Node->getIDom())
    if (Pressure.isLiveAtEnd(*sourceOf(Derived), *Node->getBlock()))
      return Node->getBlock();
  return nullptr;
}

bool deriveValuesLate(Function &F, const RegisterPressure &Pressure) {
  auto Costly = Pressure.liveNearPeak();
  SmallVector<Instruction *> Candidates;
  for (Instruction &I : instructions(F))
    if (sourceOf(I) && Costly.contains(&I) && Costly.contains(sourceOf(I)))
      Candidates.push_back(&I);
  if (Candidates.empty())
    return false;
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  bool Changed = false;
  // Last first, so that a candidate's source is still the one that was
  // measured.
  for (Instruction *Derived : reverse(Candidates)) {
    SmallVector<std::pair<Use *, BasicBlock *>> Late;
    for (Use &Operand : Derived->uses())
      Late.emplace_back(&Operand,
                        latestPlaceFor(Operand, Pressure, Dominators));
    SmallDenseMap<BasicBlock *, Instruction *> Copies;
    for (auto [Operand, Block] : Late) {
      // In a loop, the copy would run in each turn.
      if (!Block || Loops.getLoopFor(Block) ||
          !isa<BranchInst>(Block->getTerminator()))
        continue;
      Instruction *&Copy = Copies[Block];
      if (!Copy) {
        Copy = Derived->clone();
        Copy->insertBefore(Block->getTerminator()->getIterator());
      }
      Operand->set(Copy);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace nvptxopt
