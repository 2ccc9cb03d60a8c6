#include "passes/optimizer/ShortDivisions.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

ShortDivisions::ShortDivisions(Loop &L, const LoopCourse &Course) {
  SmallPtrSet<Value *, 8> Short;
  // Says whether `V` can be known to be short, and notes what that takes.
  auto IsShort = [&](Value *V, SmallVectorImpl<Value *> &Tests) {
    if (Short.contains(V) || computeKnownBits(V, L.getHeader()->getDataLayout())
                                     .countMaxActiveBits() <= 32)
      return true;
    if (!Course.isCounted() &&
        match(V, m_ZExtOrSExtOrSelf(m_Specific(Course.index())))) {
      // A 32-bit index is not negative, and a wider one is within the bound.
      if (V == Course.index() && !Course.bound()->getType()->isIntegerTy(64))
        return false;
      if (V == Course.index())
        Tests.push_back(Course.bound());
      return true;
    }
    Tests.push_back(V);
    return !isa<Constant>(V) &&
           (L.isLoopInvariant(V) || (Course.isCounted() && walkOf(*V, Course)));
  };
  for (Instruction *I : instructionsOf(L)) {
    SmallVector<Value *, 2> Tests;
    if (!I->isIntDivRem() || !I->getType()->isIntegerTy(64) ||
        !IsShort(I->getOperand(0), Tests) || !IsShort(I->getOperand(1), Tests))
      continue;
    Divisions.push_back(cast<BinaryOperator>(I));
    Short.insert(I);
    Tested.insert_range(Tests);
  }
  // Division by a constant is a multiplication, and not worth a second loop.
  if (all_of(Divisions, [](BinaryOperator *I) {
        return isa<Constant>(I->getOperand(1));
      })) {
    Divisions.clear();
    Tested.clear();
  }
}

void ShortDivisions::requireShortOperands(LoopGuard &Guard,
                                          const LoopCourse &Course) const {
  for (Value *V : Tested) {
    std::optional<Walk> Values = walkOf(*V, Course);
    assert(Values && "an invariant is a progression too");
    Guard.requireNoWrap(*Values, Course);
    Value *Start = Guard.expand(Values->Start);
    Guard.requireFits(Start, 32);
    if (Values->Step->isZero())
      continue;
    // With three short operands, the last value cannot wrap.
    Value *Step = Guard.expand(Values->Step);
    Guard.requireFits(Step, 32);
    Guard.requireFits(
        Guard.CreateAdd(Start,
                        Guard.CreateMul(Step, Guard.shortLastTurn(Course))),
        32);
  }
}

void ShortDivisions::narrow(FastLoop &Fast) const {
  for (unsigned Turn = 0; Turn < Fast.turns(); ++Turn)
    for (BinaryOperator *Original : Divisions) {
      BinaryOperator &Wide = *Fast.copyOf(Turn, Original);
      IRBuilder<> Builder(&Wide);
      Value *Dividend =
          Builder.CreateTrunc(Wide.getOperand(0), Builder.getInt32Ty());
      Value *Divisor =
          Builder.CreateTrunc(Wide.getOperand(1), Builder.getInt32Ty());
      Value *Result = match(&Wide, m_IDiv(m_Value(), m_Value()))
                          ? Builder.CreateUDiv(Dividend, Divisor)
                          : Builder.CreateURem(Dividend, Divisor);
      Wide.replaceAllUsesWith(Builder.CreateZExt(Result, Wide.getType()));
      Wide.eraseFromParent();
    }
}

} // namespace nvptxopt
