// PTX's shifts give zero for a large amount, so instruction selection turns
// `n < 64 ? x >> n : 0` into the bare shift. But that sees only the low 32 bits
// of a 64-bit `n`. Given a copy of those bits, the shift no longer seems to
// have the amount that was tested, and the test stays. An arithmetic shift
// needs this too, since it becomes a logical one where only low bits are used.

#include "passes/utils/Lanes.h"
#include "passes/utils/Opaque.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

static bool mayComeFromOver32Bits(Value *Amount, const DataLayout &Layout) {
  while (isa<TruncInst, ZExtInst, SExtInst, FreezeInst>(Amount))
    Amount = cast<Instruction>(Amount)->getOperand(0);
  return !isa<Constant>(Amount) &&
         Amount->getType()->getScalarSizeInBits() > 32 &&
         computeKnownBits(Amount, Layout).countMaxActiveBits() > 32;
}

/// An amount that this changes would have made the shift poison.
static Value *copyLowWord(IRBuilderBase &Builder, Value *Amount) {
  return buildByLanes(
      Builder, Amount->getType(), Amount, [&](ArrayRef<Value *> Lane) {
        Value *Word = Builder.CreateZExtOrTrunc(Lane[0], Builder.getInt32Ty());
        return Builder.CreateZExtOrTrunc(createOpaqueCopy(Builder, Word),
                                         Lane[0]->getType());
      });
}

bool keepShiftGuards(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "wide-shift-guards"))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (I.isShift() &&
        mayComeFromOver32Bits(I.getOperand(1), F.getDataLayout())) {
      IRBuilder<> Builder(&I);
      I.setOperand(1, copyLowWord(Builder, I.getOperand(1)));
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
