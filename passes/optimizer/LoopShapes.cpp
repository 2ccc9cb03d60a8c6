#include "passes/optimizer/LoopShapes.h"
#include "passes/optimizer/LoopFacts.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

static SmallVector<std::pair<BasicBlock *, BasicBlock *>>
backEdgesOf(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Found;
  FindFunctionBackedges(F, Found);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Edges;
  for (auto [Latch, Header] : Found)
    Edges.emplace_back(const_cast<BasicBlock *>(Latch),
                       const_cast<BasicBlock *>(Header));
  return Edges;
}

bool branchBackOnTrue(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
    if (!Branch || !Branch->isConditional() ||
        Branch->getSuccessor(0) == Header)
      continue;
    auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
    if (!Test || !Test->hasOneUse())
      continue;
    Test->setPredicate(Test->getInversePredicate());
    Branch->swapSuccessors();
    Changed = true;
  }
  return Changed;
}

static bool advancesTwiceByAStride(Value *Next) {
  Value *Stride = nullptr, *Before = nullptr;
  return match(Next, m_PtrAdd(m_Value(Before), m_Value(Stride))) &&
         !isa<Constant>(Stride) &&
         match(Before, m_PtrAdd(m_Value(), m_Specific(Stride)));
}

/// ptxas adds a stride in one instruction only if it is a `mul.wide` that
/// serves nothing else. The back end makes that of `zext (shl x, c)` too, but
/// then takes its low word for the index's own stride.
static void widenBeforeScaling(Value *Stride) {
  Value *Unscaled = nullptr;
  uint64_t Shift = 0;
  if (!match(Stride,
             m_ZExt(m_NUWShl(m_Value(Unscaled), m_ConstantInt(Shift)))) ||
      !isa<Instruction>(Stride))
    return;
  IRBuilder<> Builder(cast<Instruction>(Stride));
  Stride->replaceAllUsesWith(Builder.CreateShl(
      Builder.CreateZExt(Unscaled, Stride->getType()), Shift));
}

bool StrengthReductionShield::raise(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    if (!closesRemainder(*Latch->getTerminator()) &&
        none_of(Header->phis(), [Latch](PHINode &Phi) {
          return advancesTwiceByAStride(Phi.getIncomingValueForBlock(Latch));
        }))
      continue;
    for (PHINode &Phi : Header->phis()) {
      if (!Phi.getType()->isIntOrPtrTy())
        continue;
      if (Value *Next = Phi.getIncomingValueForBlock(Latch);
          advancesTwiceByAStride(Next))
        widenBeforeScaling(cast<User>(Next)->getOperand(1));
      auto *Hidden = new FreezeInst(&Phi, "", Header->getFirstInsertionPt());
      Phi.replaceUsesWithIf(
          Hidden, [&](Use &Each) { return Each.getUser() != Hidden; });
      Freezes.emplace_back(Hidden);
      Changed = true;
    }
  }
  return Changed;
}

bool StrengthReductionShield::lower([[maybe_unused]] Function &F) {
  bool Changed = !Freezes.empty();
  for (Value *Left : std::exchange(Freezes, {}))
    if (auto *Hidden = cast_or_null<FreezeInst>(Left)) {
      assert(Hidden->getFunction() == &F &&
             "functions pass through one by one");
      Hidden->replaceAllUsesWith(Hidden->getOperand(0));
      Hidden->eraseFromParent();
    }
  return Changed;
}

} // namespace nvptxopt
