// PTX converts between floats and integers of up to 64 bits. For wider ones the
// back end wants a library call, and aborts. This pass expands them, at any
// width and without branches, around one conversion that the GPU has.
//
// Below sm_90 the back end also rounds twice on the way from an integer to
// bfloat, so those conversions are expanded too. So are those to i1, which it
// takes for a comparison with zero, and from i1 to bfloat, which lose the sign.

#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static Constant *like(const Value *Model, uint64_t Number) {
  return ConstantInt::get(Model->getType(), Number);
}

/// 2 to the power of `Exponent`, which stops at the type's largest.
static Value *powerOfTwo(IRBuilderBase &Builder, Value *Exponent, Type *Real) {
  const fltSemantics &Format = Real->getScalarType()->getFltSemantics();
  Constant *Bias = like(Exponent, APFloat::semanticsMaxExponent(Format));
  Value *Field = Builder.CreateAdd(
      Builder.CreateBinaryIntrinsic(Intrinsic::umin, Exponent, Bias), Bias);
  Field = Builder.CreateZExt(
      Field, Field->getType()->getWithNewBitWidth(Real->getScalarSizeInBits()));
  return Builder.CreateBitCast(
      Builder.CreateShl(Field, APFloat::semanticsPrecision(Format) - 1), Real);
}

/// Keeps the leading bits and sets the last of them if any other is lost, which
/// rounds as the whole number would. 16-bit floats keep what a float holds
/// exactly, so that they too are rounded only once.
static Value *unsignedToReal(IRBuilderBase &Builder, Value *Number,
                             Type *Real) {
  bool IsNarrow = Real->getScalarType()->is16bitFPTy();
  unsigned Kept = IsNarrow ? 24 : 64;
  Type *Integer = Number->getType();
  Value *Zeros = Builder.CreateZExtOrTrunc(
      Builder.CreateBinaryIntrinsic(Intrinsic::ctlz, Number,
                                    Builder.getFalse()),
      Integer->getWithNewBitWidth(32));
  Value *Dropped = Builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, like(Zeros, Integer->getScalarSizeInBits() - Kept),
      Zeros);
  Value *Shift = Builder.CreateZExtOrTrunc(Dropped, Integer);
  Value *Leading = Builder.CreateLShr(Number, Shift);
  Value *Lost = Builder.CreateICmpNE(Builder.CreateShl(Leading, Shift), Number);
  Type *Word = Integer->getWithNewBitWidth(IsNarrow ? 32 : 64);
  Leading = Builder.CreateZExtOrTrunc(Leading, Word);
  Leading = Builder.CreateOr(Leading, Builder.CreateZExt(Lost, Word));

  Type *Working = IsNarrow ? Real->getWithNewType(Builder.getFloatTy()) : Real;
  Value *Rounded = Builder.CreateUIToFP(Leading, Working);
  return Builder.CreateFPTrunc(
      Builder.CreateFMul(Rounded, powerOfTwo(Builder, Dropped, Working)), Real);
}

static Value *integerToReal(IRBuilderBase &Builder, Value *Number, Type *Real,
                            bool IsSigned) {
  Number = Builder.CreateFreeze(Number);
  if (!IsSigned)
    return unsignedToReal(Builder, Number, Real);
  Value *Magnitude = unsignedToReal(
      Builder,
      Builder.CreateBinaryIntrinsic(Intrinsic::abs, Number, Builder.getFalse()),
      Real);
  Value *Negated = Builder.CreateFNeg(Magnitude);
  return Builder.CreateSelect(Builder.CreateIsNeg(Number), Negated, Magnitude);
}

/// Scales the double down to at most 64 bits, converts that, and shifts it up.
static Value *truncateToInteger(IRBuilderBase &Builder, Value *Double,
                                Type *Integer, bool IsSigned) {
  constexpr unsigned FractionBits = 52, ExponentOf2To62 = 1023 + 62;
  Type *Word = Integer->getWithNewBitWidth(64);
  Value *Bits = Builder.CreateBitCast(Double, Word);
  Value *Exponent =
      Builder.CreateAnd(Builder.CreateLShr(Bits, FractionBits), 0x7ff);
  Value *Excess = Builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, Exponent, like(Exponent, ExponentOf2To62));
  Value *Scaled = Builder.CreateBitCast(
      Builder.CreateSub(Bits, Builder.CreateShl(Excess, FractionBits)),
      Double->getType());
  Value *Leading = Builder.CreateIntCast(Builder.CreateFPToSI(Scaled, Word),
                                         Integer, IsSigned);
  return Builder.CreateShl(Leading, Builder.CreateZExt(Excess, Integer));
}

static Value *saturate(IRBuilderBase &Builder, Value *Double, Value *InRange,
                       bool IsSigned) {
  Type *Integer = InRange->getType();
  unsigned Width = Integer->getScalarSizeInBits();
  APFloat Limit = scalbn(APFloat(1.0), IsSigned ? Width - 1 : Width,
                         APFloat::rmNearestTiesToEven);
  auto Clamp = [&](CmpInst::Predicate Beyond, const APFloat &Bound,
                   const APInt &Result) {
    Value *IsBeyond = Builder.CreateFCmp(
        Beyond, Double, ConstantFP::get(Double->getType(), Bound));
    InRange = Builder.CreateSelect(IsBeyond, ConstantInt::get(Integer, Result),
                                   InRange);
  };
  Clamp(CmpInst::FCMP_OGE, Limit,
        IsSigned ? APInt::getSignedMaxValue(Width) : APInt::getMaxValue(Width));
  if (IsSigned)
    Clamp(CmpInst::FCMP_OLE, -Limit, APInt::getSignedMinValue(Width));
  Clamp(IsSigned ? CmpInst::FCMP_UNO : CmpInst::FCMP_ULE, APFloat(0.0),
        APInt::getZero(Width));
  return InRange;
}

static Value *realToInteger(IRBuilderBase &Builder, Instruction &Conversion,
                            bool IsSigned) {
  Value *Real = Builder.CreateFreeze(Conversion.getOperand(0));
  Value *Double = Builder.CreateFPExt(
      Real, Real->getType()->getWithNewType(Builder.getDoubleTy()));
  Value *InRange =
      truncateToInteger(Builder, Double, Conversion.getType(), IsSigned);
  return isa<CastInst>(Conversion)
             ? InRange
             : saturate(Builder, Double, InRange, IsSigned);
}

/// The cast that `I` is, or is the saturating form of, or 0.
static unsigned conversionOpcode(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(I)
               ? I.getOpcode()
               : 0;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::fptosi_sat:
    return Instruction::FPToSI;
  case Intrinsic::fptoui_sat:
    return Instruction::FPToUI;
  default:
    return 0;
  }
}

static bool needsExpansion(const Instruction &Conversion,
                           const PassOptions &Options) {
  Type *From = Conversion.getOperand(0)->getType()->getScalarType();
  Type *To = Conversion.getType()->getScalarType();
  auto [Integer, Real] =
      From->isIntegerTy() ? std::pair(From, To) : std::pair(To, From);
  if (Real->getScalarSizeInBits() > 64)
    return false;
  if (Integer->isIntegerTy(1))
    return (To == Integer ||
            (isa<SIToFPInst>(Conversion) && To->isBFloatTy())) &&
           isWorkaroundOn(Options, "bit-conversions");
  if (Integer->getIntegerBitWidth() > 64)
    return isWorkaroundOn(Options, "wide-conversions");
  return Integer->getIntegerBitWidth() > 24 && To->isBFloatTy() &&
         Options.Target.sm() < 90 &&
         isWorkaroundOn(Options, "bfloat-double-rounding");
}

static Value *expand(IRBuilderBase &Builder, Instruction &Conversion,
                     bool IsSigned) {
  Value *From = Conversion.getOperand(0);
  Type *To = Conversion.getType();
  double SetBit = IsSigned ? -1 : 1;
  if (To->isIntOrIntVectorTy(1))
    return Builder.CreateFCmp(IsSigned ? CmpInst::FCMP_OLE : CmpInst::FCMP_OGE,
                              From, ConstantFP::get(From->getType(), SetBit));
  if (From->getType()->isIntOrIntVectorTy(1))
    return Builder.CreateSelect(From, ConstantFP::get(To, SetBit),
                                ConstantFP::getZero(To));
  return To->isIntOrIntVectorTy() ? realToInteger(Builder, Conversion, IsSigned)
                                  : integerToReal(Builder, From, To, IsSigned);
}

bool lowerWideConversions(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      unsigned Opcode = conversionOpcode(I);
      if (!Opcode || !needsExpansion(I, Context.options()))
        continue;
      Context.remark(I, "expanded a conversion that the GPU lacks");
      IRBuilder<> Builder(&I);
      bool IsSigned =
          Opcode == Instruction::SIToFP || Opcode == Instruction::FPToSI;
      replaceWith(Builder, I, expand(Builder, I, IsSigned));
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
