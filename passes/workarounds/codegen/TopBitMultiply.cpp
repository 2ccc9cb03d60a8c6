// Instruction selection turns `sext (shl nsw x, N)` into mul.wide.s by 1 << N.
// When N is the sign bit's place, that instruction reads the factor as
// negative. Without `nsw` the shift stays a shift.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// A multiplication by the least signed number becomes such a shift too.
static bool mayShiftIntoTopBit(Instruction &I) {
  bool IsShift = I.getOpcode() == Instruction::Shl;
  if ((!IsShift && I.getOpcode() != Instruction::Mul) || !I.hasNoSignedWrap())
    return false;
  const APInt *Constant;
  if (!match(I.getOperand(1), m_APInt(Constant)))
    return IsShift && I.getType()->isVectorTy();
  return IsShift ? *Constant == Constant->getBitWidth() - 1
                 : Constant->isMinSignedValue();
}

bool forgetTopBitFlags(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "top-bit-multiply"))
    return false;
  bool Changed = false;
  for (Instruction &I :
       make_filter_range(instructions(F), mayShiftIntoTopBit)) {
    I.setHasNoSignedWrap(false);
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
