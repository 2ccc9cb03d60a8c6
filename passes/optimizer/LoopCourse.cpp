// Scalar evolution cannot count `for (i = a; i < n; i += blockDim.x)`, where
// the addition may wrap, and a count would take a division. Such a loop needs
// none: several turns are sure to run while the index is far enough from its
// bound.

#include "passes/optimizer/LoopCourse.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

static bool dividesAtRunTime(const SCEV *Expression) {
  return SCEVExprContains(Expression, [](const SCEV *Part) {
    const auto *Quotient = dyn_cast<SCEVUDivExpr>(Part);
    return Quotient && (!isa<SCEVConstant>(Quotient->getRHS()) ||
                        Quotient->getRHS()->isZero());
  });
}

static bool isWord(const Type &Integer) {
  return Integer.isIntegerTy(32) || Integer.isIntegerTy(64);
}

std::optional<LoopCourse> LoopCourse::of(Loop &L, ScalarEvolution &Scev) {
  assert(L.isLoopSimplifyForm());
  if (L.getExitingBlock() != L.getLoopLatch() ||
      !isa<BranchInst>(L.getLoopLatch()->getTerminator()))
    return std::nullopt;
  LoopCourse Course(L, Scev);
  const SCEV *Last = Scev.getBackedgeTakenCount(&L);
  bool IsStrided = Course.matchStride();
  if (!isa<SCEVCouldNotCompute>(Last) && isWord(*Last->getType()) &&
      !dividesAtRunTime(Last))
    Course.LastTurn = Last;
  else if (!IsStrided)
    return std::nullopt;
  return Course;
}

bool LoopCourse::matchStride() {
  auto &Branch = *cast<BranchInst>(L->getLoopLatch()->getTerminator());
  auto *Test = dyn_cast<ICmpInst>(Branch.getCondition());
  if (!Test)
    return false;
  CmpInst::Predicate GoesOn = Branch.getSuccessor(0) == L->getHeader()
                                  ? Test->getPredicate()
                                  : Test->getInversePredicate();
  Value *Tested = Test->getOperand(0);
  Bound = Test->getOperand(1);
  if (L->isLoopInvariant(Tested)) {
    std::swap(Tested, Bound);
    GoesOn = CmpInst::getSwappedPredicate(GoesOn);
  }
  IncludesBound = ICmpInst::isLE(GoesOn);
  if ((!IncludesBound && !ICmpInst::isLT(GoesOn)) || !L->isLoopInvariant(Bound))
    return false;
  // Signedness does not matter, because no value is negative.
  for (PHINode &Phi : L->getHeader()->phis()) {
    Value *Next = Phi.getIncomingValueForBlock(L->getLoopLatch()),
          *Step = nullptr;
    if (isWord(*Phi.getType()) &&
        match(Tested, m_ZExtOrSExtOrSelf(m_Specific(Next))) &&
        match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
        L->isLoopInvariant(Step)) {
      Index = &Phi;
      NextIndex = Next;
      Stride = Step;
      return true;
    }
  }
  return false;
}

Value *LoopCourse::limitFor(unsigned Turns, IRBuilderBase &Builder) const {
  assert(!isCounted() && Turns && Turns <= MostTurns);
  Type *Integer = Index->getType();
  Value *End = Builder.CreateAdd(Builder.CreateTrunc(Bound, Integer),
                                 ConstantInt::get(Integer, IncludesBound));
  return Builder.CreateSub(
      End, Builder.CreateMul(Stride, ConstantInt::get(Integer, Turns - 1)),
      "limit");
}

Value *LoopCourse::hasRoomFor(Value *Limit, IRBuilderBase &Builder) const {
  assert(!isCounted());
  // Both a group of strides and the step past the bound fit the signed range.
  APInt Most = APInt::getSignedMaxValue(Index->getType()->getIntegerBitWidth());
  APInt MostStride = Most.udiv(MostTurns);
  APInt MostBound =
      (Most - MostStride).zext(Bound->getType()->getIntegerBitWidth());
  Value *First = Index->getIncomingValueForBlock(L->getLoopPreheader());
  return Builder.CreateAnd(
      {Builder.CreateICmpULE(Stride, Builder.getInt(MostStride)),
       Builder.CreateICmpULT(Bound, Builder.getInt(MostBound)),
       Builder.CreateIsNotNeg(First), Builder.CreateICmpSLT(First, Limit)});
}

} // namespace nvptxopt
