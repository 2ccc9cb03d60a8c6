// Instruction selection turns `x < 0 ? x : 0` into a min. The two zeros compare
// equal, so the select gives +0 for -0, but PTX's min gives -0. A frozen
// condition hides the pattern where the two could differ.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownFPClass.h"

using namespace llvm;

namespace nvptxopt {

static bool mayChangeSignOfZero(SelectInst &Select) {
  auto *Test = dyn_cast<FCmpInst>(Select.getCondition());
  if (!Test || !Select.getType()->isFPOrFPVectorTy() ||
      Select.hasNoSignedZeros())
    return false;
  Value *Left = nullptr, *Right = nullptr;
  SelectPatternResult Pattern = matchSelectPattern(&Select, Left, Right);
  // A select that passes a NaN on stays a select.
  if ((Pattern.Flavor != SPF_FMINNUM && Pattern.Flavor != SPF_FMAXNUM) ||
      Pattern.NaNBehavior == SPNB_RETURNS_NAN)
    return false;

  Value *Chosen = Select.getFalseValue(), *Other = Select.getTrueValue();
  if (Test->getPredicate() & FCmpInst::FCMP_OEQ)
    std::swap(Chosen, Other);
  // A denormal may be flushed to the zero of its sign.
  auto MayBeZero = [&](Value *V, bool Negative) {
    FPClassTest Zeros =
        Negative ? fcNegZero | fcNegSubnormal : fcPosZero | fcPosSubnormal;
    return !computeKnownFPClass(V, Select.getDataLayout(), Zeros)
                .isKnownNever(Zeros);
  };
  bool NegativeWins = Pattern.Flavor == SPF_FMINNUM;
  return MayBeZero(Other, NegativeWins) && MayBeZero(Chosen, !NegativeWins);
}

bool keepSelectedZeros(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "selected-zeros"))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Select = dyn_cast<SelectInst>(&I);
        Select && mayChangeSignOfZero(*Select)) {
      Select->setCondition(
          IRBuilder<>(Select).CreateFreeze(Select->getCondition()));
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
