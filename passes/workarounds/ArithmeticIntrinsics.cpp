// Arithmetic for which the back end wants a library call, or has no expansion.
// Each form here works on scalars and vectors alike.

#include "passes/support/PassOptions.h"
#include "passes/workarounds/Operations.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

static Value *shiftPair(IRBuilderBase &Builder, Instruction &I) {
  Type *Ty = I.getType();
  unsigned Width = Ty->getScalarSizeInBits();
  Value *Count = Builder.CreateFreeze(I.getOperand(2));
  Count = isPowerOf2_32(Width)
              ? Builder.CreateAnd(Count, Width - 1)
              : Builder.CreateURem(Count, ConstantInt::get(Ty, Width));
  // The other half moves in two steps, as a shift by the width is poison.
  Value *Rest = Builder.CreateSub(ConstantInt::get(Ty, Width - 1), Count);
  bool IsLeft = cast<IntrinsicInst>(I).getIntrinsicID() == Intrinsic::fshl;
  Value *High = Builder.CreateShl(I.getOperand(0), IsLeft ? Count : Rest);
  Value *Low = Builder.CreateLShr(I.getOperand(1), IsLeft ? Rest : Count);
  return IsLeft ? Builder.CreateOr(High, Builder.CreateLShr(Low, 1))
                : Builder.CreateOr(Builder.CreateShl(High, 1), Low);
}

/// Rounds down, as LLVM's other targets do.
static Value *divideSigned(IRBuilderBase &Builder, Value *Dividend,
                           Value *Divisor) {
  Value *Quotient = Builder.CreateSDiv(Dividend, Divisor);
  Value *IsInexact =
      Builder.CreateICmpNE(Builder.CreateMul(Quotient, Divisor), Dividend);
  Value *IsNegative = Builder.CreateIsNeg(Builder.CreateXor(Dividend, Divisor));
  return Builder.CreateSub(
      Quotient, Builder.CreateZExt(Builder.CreateAnd(IsInexact, IsNegative),
                                   Quotient->getType()));
}

static Value *divideFixedPoint(IRBuilderBase &Builder, Instruction &I) {
  Intrinsic::ID ID = cast<IntrinsicInst>(I).getIntrinsicID();
  bool IsSigned = ID == Intrinsic::sdiv_fix || ID == Intrinsic::sdiv_fix_sat;
  unsigned Width = I.getType()->getScalarSizeInBits();
  uint64_t Scale = cast<ConstantInt>(I.getOperand(2))->getZExtValue();
  // With a sign, one more bit holds the least number divided by -1.
  unsigned WideWidth = PowerOf2Ceil(Width + Scale + IsSigned);
  Type *Wide = I.getType()->getWithNewBitWidth(WideWidth);
  auto Widen = [&](Value *V) {
    return Builder.CreateIntCast(Builder.CreateFreeze(V), Wide, IsSigned);
  };
  Value *Dividend = Builder.CreateShl(Widen(I.getOperand(0)), Scale);
  Value *Divisor = Widen(I.getOperand(1));
  Value *Quotient = IsSigned ? divideSigned(Builder, Dividend, Divisor)
                             : Builder.CreateUDiv(Dividend, Divisor);
  auto Clamp = [&](Intrinsic::ID Choose, const APInt &Bound) {
    Quotient = Builder.CreateBinaryIntrinsic(Choose, Quotient,
                                             ConstantInt::get(Wide, Bound));
  };
  if (ID == Intrinsic::udiv_fix_sat)
    Clamp(Intrinsic::umin, APInt::getMaxValue(Width).zext(WideWidth));
  if (ID == Intrinsic::sdiv_fix_sat) {
    Clamp(Intrinsic::smin, APInt::getSignedMaxValue(Width).sext(WideWidth));
    Clamp(Intrinsic::smax, APInt::getSignedMinValue(Width).sext(WideWidth));
  }
  return Builder.CreateTrunc(Quotient, I.getType());
}

/// Only a NaN changes. A way through floats would flush where those do.
static Value *quietNan(IRBuilderBase &Builder, Instruction &I) {
  Value *Real = Builder.CreateFreeze(I.getOperand(0));
  return Builder.CreateSelect(Builder.createIsFPClass(Real, fcNan),
                              ConstantFP::getQNaN(I.getType()), Real);
}

static std::optional<RoundingMode> roundingOf(const Instruction &Truncation) {
  const Metadata *Mode =
      cast<MetadataAsValue>(Truncation.getOperand(1))->getMetadata();
  return convertStrToRoundingMode(cast<MDString>(Mode)->getString());
}

/// Rounds to nearest, and steps to the neighbour if that went the wrong way.
static Value *truncateWithRounding(IRBuilderBase &Builder, Instruction &I) {
  Value *Exact = Builder.CreateFreeze(I.getOperand(0));
  Value *Nearest = Builder.CreateFPTrunc(Exact, I.getType());
  std::optional<RoundingMode> Mode = roundingOf(I);
  if (Mode == RoundingMode::NearestTiesToEven)
    return Nearest;
  Value *Rounded = Builder.CreateFPExt(Nearest, Exact->getType());
  Type *Integer = I.getType()->getWithNewType(
      Builder.getIntNTy(I.getType()->getScalarSizeInBits()));
  Value *Bits = Builder.CreateBitCast(Nearest, Integer);
  Value *IsNegative = Builder.CreateIsNeg(Bits);
  Value *GoesDown =
      Mode == RoundingMode::TowardZero
          ? Builder.CreateNot(IsNegative)
          : ConstantInt::getBool(IsNegative->getType(),
                                 Mode == RoundingMode::TowardNegative);
  Value *TooHigh = Builder.CreateFCmpOGT(Rounded, Exact);
  Value *TooLow = Builder.CreateFCmpOLT(Rounded, Exact);
  Value *IsWrong = Builder.CreateSelect(GoesDown, TooHigh, TooLow);
  // The bits count away from zero.
  Value *Step = Builder.CreateSelect(Builder.CreateICmpEQ(GoesDown, IsNegative),
                                     ConstantInt::get(Integer, 1),
                                     Constant::getAllOnesValue(Integer));
  return Builder.CreateBitCast(
      Builder.CreateSelect(IsWrong, Builder.CreateAdd(Bits, Step), Bits),
      I.getType());
}

std::optional<Repair> repairForArithmetic(const IntrinsicInst &Call,
                                          const PassOptions &Options) {
  const char *Expanded = "expanded arithmetic that the GPU lacks";
  const Type *Ty = Call.getType();
  unsigned Width = Ty->getScalarSizeInBits();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    // The back end would take the count's remainder with a library call, or
    // make the shifts that WideShifts.cpp is about.
    if (Width > 64 && (Width <= 256 || !isPowerOf2_32(Width)) &&
        !isa<ConstantInt, ConstantVector>(Call.getArgOperand(2)))
      return Repair{"arithmetic-intrinsics", shiftPair, Expanded};
    break;
  case Intrinsic::udiv_fix:
  case Intrinsic::udiv_fix_sat:
    if (Ty->isVectorTy() || Width > 32)
      return Repair{"arithmetic-intrinsics", divideFixedPoint, Expanded};
    break;
  case Intrinsic::sdiv_fix:
  case Intrinsic::sdiv_fix_sat:
    return Repair{"arithmetic-intrinsics", divideFixedPoint, Expanded};
  case Intrinsic::canonicalize:
    if (Width == 16 && (!Ty->isHalfTy() || Options.Target.sm() < 53))
      return Repair{"arithmetic-intrinsics", quietNan, Expanded};
    break;
  case Intrinsic::fptrunc_round:
    if (roundingOf(Call) != RoundingMode::NearestTiesToAway)
      return Repair{"arithmetic-intrinsics", truncateWithRounding, Expanded};
    break;
  default:
    break;
  }
  return std::nullopt;
}

} // namespace nvptxopt
