#include "passes/lower/MathFormulas.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

bool allowsApproximatePower(FastMathFlags Flags) {
  return Flags.approxFunc() && Flags.noNaNs() && Flags.noInfs() &&
         Flags.noSignedZeros();
}

Value *buildApproximatePower(IRBuilderBase &Builder, Value *Base,
                             Value *Exponent) {
  assert(Base->getType()->isFloatTy() &&
         allowsApproximatePower(Builder.getFastMathFlags()));
  IRBuilderBase::FastMathFlagGuard Restore(Builder);
  // The logarithm of zero is infinite.
  Builder.clearFastMathFlags();
  Type *Float = Builder.getFloatTy(), *Word = Builder.getInt32Ty();
  auto Magnitude = [&](Value *V) {
    return Builder.CreateUnaryIntrinsic(Intrinsic::fabs, V);
  };
  // With a finite logarithm, pow(0, 0) is 1.
  Value *Logarithm = Builder.CreateMaxNum(
      callLibrary(Builder, "__nv_fast_log2f", Float, Magnitude(Base)),
      ConstantFP::get(Float, APFloat::getLargest(APFloat::IEEEsingle(), true)));
  Value *Result = Builder.CreateUnaryIntrinsic(
      Intrinsic::exp2, Builder.CreateFMul(Exponent, Logarithm));
  // The conversion saturates at -2^31, which is even, like all floats beyond.
  Value *Whole = Builder.CreateIntrinsic(
      Intrinsic::nvvm_f2i_rz, Builder.CreateFNeg(Magnitude(Exponent)));
  Value *Sign = Builder.CreateAnd(Builder.CreateShl(Whole, 31),
                                  Builder.CreateBitCast(Base, Word));
  return Builder.CreateBitCast(
      Builder.CreateOr(Builder.CreateBitCast(Result, Word), Sign), Float);
}

Value *buildBessel(IRBuilderBase &Builder, bool IsFirstKind, Value *Order,
                   Value *X, function_ref<Value *(Value *)> CallLibdevice) {
  // libdevice's NaNs have to be seen, whatever the call promises.
  Builder.clearFastMathFlags();
  Order = coerce(Builder, Order, Builder.getInt64Ty());
  Value *Result = CallLibdevice(
      Builder.CreateBinaryIntrinsic(Intrinsic::abs, Order, Builder.getFalse()));
  // Its recurrences overflow into NaN near zero, where jn is 0 and yn is -inf.
  Type *Real = X->getType();
  Constant *Zero = ConstantFP::getZero(Real);
  Value *IsInDomain = Builder.CreateFCmp(
      IsFirstKind ? CmpInst::FCMP_ORD : CmpInst::FCMP_OGE, X, Zero);
  Result = Builder.CreateSelect(
      Builder.CreateAnd(IsInDomain, Builder.CreateFCmpUNO(Result, Zero)),
      IsFirstKind ? Zero : ConstantFP::getInfinity(Real, /*Negative=*/true),
      Result);
  // C defines jn(-n, x) as (-1)^n jn(n, x), and yn alike.
  Value *IsOdd = Builder.CreateTrunc(Order, Builder.getInt1Ty());
  return Builder.CreateSelect(
      Builder.CreateAnd(IsOdd, Builder.CreateIsNeg(Order)),
      Builder.CreateFNeg(Result), Result);
}

} // namespace nvptxopt
