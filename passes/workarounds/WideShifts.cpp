// The back end splits the shift of an i128 into 64-bit shifts that rely on PTX
// giving zero for a large amount. The DAG combiner takes such an amount for
// impossible, and folds the result. So the split is made here, with amounts
// that are in range:
//
//   x << n   ->   n & 64 ? (low << n % 64, 0) : (fshl(high, low, n), low << n %
//   64)

#include "passes/workarounds/Operations.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

static Value *shiftByHalves(IRBuilderBase &Builder, Instruction &Shift) {
  unsigned HalfWidth = PowerOf2Ceil(Shift.getType()->getScalarSizeInBits()) / 2;
  Type *Half = Shift.getType()->getWithNewBitWidth(HalfWidth);
  Type *Whole = Half->getWithNewBitWidth(2 * HalfWidth);
  bool IsLeft = Shift.getOpcode() == Instruction::Shl;
  Value *Bits = Builder.CreateIntCast(Builder.CreateFreeze(Shift.getOperand(0)),
                                      Whole, Shift.isArithmeticShift());
  Value *Low = Builder.CreateTrunc(Bits, Half);
  Value *High = Builder.CreateTrunc(Builder.CreateLShr(Bits, HalfWidth), Half);
  Value *Amount =
      Builder.CreateTrunc(Builder.CreateFreeze(Shift.getOperand(1)), Half);
  Value *IsFar = Builder.CreateIsNotNull(Builder.CreateAnd(Amount, HalfWidth));
  Amount = Builder.CreateAnd(Amount, HalfWidth - 1);

  // One half only loses bits, and the other also gains them.
  Value *Losing = Builder.CreateBinOp(cast<BinaryOperator>(Shift).getOpcode(),
                                      IsLeft ? Low : High, Amount);
  Value *Gaining = Builder.CreateIntrinsic(
      IsLeft ? Intrinsic::fshl : Intrinsic::fshr, {Half}, {High, Low, Amount});
  Value *Filler = Shift.isArithmeticShift()
                      ? Builder.CreateAShr(High, HalfWidth - 1)
                      : Constant::getNullValue(Half);
  Gaining =
      Builder.CreateZExt(Builder.CreateSelect(IsFar, Losing, Gaining), Whole);
  Losing =
      Builder.CreateZExt(Builder.CreateSelect(IsFar, Filler, Losing), Whole);
  Value *Upper = Builder.CreateShl(IsLeft ? Gaining : Losing, HalfWidth);
  return Builder.CreateTrunc(Builder.CreateOr(Upper, IsLeft ? Losing : Gaining),
                             Shift.getType());
}

std::optional<Repair> repairForWideShift(const Instruction &I) {
  // Each halving triples the shifts, so anything wider is left to the back end,
  // which moves its bytes through the stack.
  unsigned Width = I.getType()->getScalarSizeInBits();
  if (!I.isShift() || Width <= 64 || Width > 256 ||
      isa<Constant>(I.getOperand(1)))
    return std::nullopt;
  return Repair{"wide-shifts", shiftByHalves,
                "split the shift into its halves"};
}

} // namespace nvptxopt
