#include "passes/optimizer/Periods.h"
#include "passes/optimizer/ArrayIndices.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"

#include <numeric>

using namespace llvm;

namespace nvptxopt {

constexpr unsigned LongestPeriod = 32;

std::optional<PeriodicValues::Remainder>
PeriodicValues::asRemainder(Instruction &V) const {
  using namespace PatternMatch;
  Value *Counter = nullptr;
  uint64_t Modulus = 0;
  if (!V.getType()->isIntegerTy() || V.getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  if (match(&V, m_And(m_Value(Counter), m_ConstantInt(Modulus))) &&
      isMask_64(Modulus))
    ++Modulus;
  else if (!match(&V, m_URem(m_Value(Counter), m_ConstantInt(Modulus))))
    return std::nullopt;
  if (!Modulus || Modulus > LongestPeriod)
    return std::nullopt;

  // A counter that wraps skips some remainders, unless the modulus is a power
  // of two. Its extension is a recurrence only if it does not wrap.
  const SCEV *Course = Scev->getSCEV(Counter);
  Type *Wide = Type::getInt128Ty(V.getContext());
  if (!isPowerOf2_64(Modulus))
    Course = Scev->isKnownPredicateAt(CmpInst::ICMP_SGE, Course,
                                      Scev->getZero(V.getType()), &V)
                 ? Scev->getSignExtendExpr(Course, Wide)
                 : Scev->getZeroExtendExpr(Course, Wide);
  using namespace SCEVPatternMatch;
  const APInt *Start = nullptr, *Step = nullptr;
  if (!match(Course,
             m_scev_AffineAddRec(m_scev_APInt(Start), m_scev_APInt(Step),
                                 m_SpecificLoop(L))))
    return std::nullopt;
  auto Reduced = [&](const APInt &Number) {
    return (Number.srem(static_cast<int64_t>(Modulus)) + Modulus) % Modulus;
  };
  return Remainder{Reduced(*Start), Reduced(*Step), Modulus};
}

/// What `V` is while `Phi` holds `Now`, or null if it depends on more.
static Constant *evaluate(Value *V, const PHINode &Phi, Constant *Now,
                          unsigned Depth) {
  if (V == &Phi)
    return Now;
  if (!Depth || !isFoldable(*V))
    return dyn_cast<Constant>(V);
  auto *I = cast<Instruction>(V);
  SmallVector<Constant *, 3> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(evaluate(Operand, Phi, Now, Depth - 1)))
      return nullptr;
  return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
}

/// 0 if there is none.
unsigned PeriodicValues::periodOf(PHINode &Phi) const {
  constexpr unsigned MostDepth = 4;
  if (Phi.getParent() != L->getHeader())
    return 0;
  Value *Next = Phi.getIncomingValueForBlock(L->getLoopLatch());
  auto *First = dyn_cast<ConstantInt>(
      Phi.getIncomingValueForBlock(L->getLoopPreheader()));
  ConstantInt *Now = First;
  for (unsigned Turns = 1; Now && Turns <= LongestPeriod; ++Turns) {
    Now = dyn_cast_or_null<ConstantInt>(evaluate(Next, Phi, Now, MostDepth));
    if (Now == First)
      return Turns;
  }
  return 0;
}

bool PeriodicValues::add(Instruction &V) {
  assert(L->contains(&V));
  auto *Phi = dyn_cast<PHINode>(&V);
  std::optional<Remainder> Rest = asRemainder(V);
  unsigned Own = Rest  ? Rest->Modulus / std::gcd(Rest->Modulus, Rest->Step)
                 : Phi ? periodOf(*Phi)
                       : 0;
  if (!Own || std::lcm(Period, Own) > LongestPeriod)
    return false;
  Period = std::lcm(Period, Own);
  if (Rest)
    Remainders.insert({&V, *Rest});
  else
    Variables.insert(Phi);
  return true;
}

SmallVector<WeakVH> PeriodicValues::restateAsPhis() {
  Scev->forgetTopmostLoop(L);
  IRBuilder<> Builder(L->getHeader(), L->getHeader()->begin());
  PHINode *Phase = Builder.CreatePHI(Builder.getInt32Ty(), 2, "phase");
  Builder.SetInsertPoint(L->getLoopLatch()->getTerminator());
  Phase->addIncoming(Builder.getInt32(0), L->getLoopPreheader());
  Phase->addIncoming(
      Builder.CreateURem(Builder.CreateAdd(Phase, Builder.getInt32(1)),
                         Builder.getInt32(Period)),
      L->getLoopLatch());
  for (auto [Old, Rest] : Remainders.takeVector()) {
    Builder.SetInsertPoint(Old);
    Value *Count =
        Builder.CreateAdd(Builder.CreateMul(Phase, Builder.getInt32(Rest.Step)),
                          Builder.getInt32(Rest.Start));
    Old->replaceAllUsesWith(Builder.CreateZExtOrTrunc(
        Builder.CreateURem(Count, Builder.getInt32(Rest.Modulus)),
        Old->getType()));
    Old->eraseFromParent();
  }
  Variables.insert(Phase);
  return to_vector_of<WeakVH>(Variables.takeVector());
}

} // namespace nvptxopt
