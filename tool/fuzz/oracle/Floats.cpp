// The part of the translator that models what a CPU lacks of floating point:
// half, bfloat, and modes that flush denormals. Such an operation is done on
// doubles, which have enough bits that rounding twice changes nothing. That
// does not hold for `fma` and for conversions from integers, so APFloat does
// those.

#include "tool/fuzz/oracle/Translator.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt::oracle {

using Format = APFloat::Semantics;
constexpr auto ToNearest = APFloat::rmNearestTiesToEven;

static APFloat decode(uint64_t Bits, uint64_t Kind) {
  const fltSemantics &Of = APFloat::EnumToSemantics(static_cast<Format>(Kind));
  return {Of, APInt(APFloat::getSizeInBits(Of), Bits)};
}

static uint64_t encode(const APFloat &X) {
  return X.bitcastToAPInt().getZExtValue();
}

static uint64_t convert(uint64_t Bits, uint64_t From, uint64_t To) {
  APFloat X = decode(Bits, From);
  bool Inexact = false;
  X.convert(decode(0, To).getSemantics(), ToNearest, &Inexact);
  return encode(X);
}

static uint64_t flush(uint64_t Bits, uint64_t Kind) {
  APFloat X = decode(Bits, Kind);
  return X.isDenormal()
             ? encode(APFloat::getZero(X.getSemantics(), X.isNegative()))
             : Bits;
}

static uint64_t fuse(uint64_t A, uint64_t B, uint64_t C, uint64_t Kind) {
  APFloat X = decode(A, Kind);
  X.fusedMultiplyAdd(decode(B, Kind), decode(C, Kind), ToNearest);
  return encode(X);
}

static uint64_t fromInteger(uint64_t Value, uint64_t IsSigned, uint64_t Kind) {
  APFloat X = decode(0, Kind);
  X.convertFromAPInt(APInt(64, Value), IsSigned, ToNearest);
  return encode(X);
}

static Intrinsic::ID intrinsicOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

static DenormalMode modeOf(const Instruction &I, const Type *T) {
  return intrinsicOf(I) == Intrinsic::nvvm_fma_rn_ftz_f16
             ? DenormalMode::getPreserveSign()
             : I.getFunction()->getDenormalMode(T->getFltSemantics());
}

static bool needsEmulation(const Instruction &I) {
  Intrinsic::ID Callee = intrinsicOf(I);
  if (!isa<BinaryOperator, UnaryOperator, FCmpInst, CastInst>(I) &&
      !isTriviallyVectorizable(Callee) &&
      Callee != Intrinsic::nvvm_fma_rn_ftz_f16)
    return false;
  if (isa<BitCastInst>(I) || Callee == Intrinsic::is_fpclass ||
      I.getType()->isStructTy())
    return false;
  Type *Types[] = {I.getType()->getScalarType(),
                   I.getOperand(0)->getType()->getScalarType()};
  // LLVM 22's back end for x86 loses a NaN beside a converted integer.
  bool LosesNaN = Callee == Intrinsic::minimum || Callee == Intrinsic::maximum;
  return all_of(Types,
                [](Type *T) { return T->getScalarSizeInBits() <= 64; }) &&
         any_of(Types, [&](Type *T) {
           return T->isFloatingPointTy() &&
                  (LosesNaN || T->is16bitFPTy() ||
                   modeOf(I, T) != DenormalMode::getIEEE());
         });
}

/// Floats come and go as their bits, in an i64.
Value *Translator::emulateLane(Instruction &I,
                               MutableArrayRef<Value *> Operands) {
  Type *Result = I.getType()->getScalarType(), *Double = B.getDoubleTy();
  Type *Source = I.getOperand(0)->getType()->getScalarType();
  Intrinsic::ID Callee = intrinsicOf(I);
  auto Call = [&](auto *Function, std::initializer_list<Value *> Values) {
    return call(Function, B.getInt64Ty(), Values);
  };
  auto Kind = [&](Type *T) {
    return number(APFloat::SemanticsToEnum(T->getFltSemantics()));
  };
  auto Finish = [&](Value *Bits) {
    return modeOf(I, Result).Output == DenormalMode::PreserveSign
               ? Call(flush, {Bits, Kind(Result)})
               : Bits;
  };

  if (isa<SIToFPInst, UIToFPInst>(I))
    return Call(fromInteger, {B.CreateIntCast(Operands[0], B.getInt64Ty(),
                                              isa<SIToFPInst>(I)),
                              number(isa<SIToFPInst>(I)), Kind(Result)});
  uint64_t Sign = uint64_t(1) << (Source->getScalarSizeInBits() - 1);
  if (isa<UnaryOperator>(I))
    return B.CreateXor(Operands[0], Sign);
  if (Callee == Intrinsic::fabs)
    return B.CreateAnd(Operands[0], ~Sign);
  if (Callee == Intrinsic::copysign)
    return B.CreateOr(B.CreateAnd(Operands[0], ~Sign),
                      B.CreateAnd(Operands[1], Sign));

  bool Fuses = is_contained({Intrinsic::ID(Intrinsic::fma),
                             Intrinsic::ID(Intrinsic::nvvm_fma_rn_ftz_f16)},
                            Callee);
  for (auto [Position, Operand] : enumerate(Operands)) {
    if (!I.getOperand(Position)->getType()->isFPOrFPVectorTy())
      continue;
    if (modeOf(I, Source).Input == DenormalMode::PreserveSign)
      Operand = Call(flush, {Operand, Kind(Source)});
    if (!Fuses)
      Operand = B.CreateBitCast(
          Call(convert, {Operand, Kind(Source), Kind(Double)}), Double);
  }
  if (Fuses)
    return Finish(
        Call(fuse, {Operands[0], Operands[1], Operands[2], Kind(Result)}));

  Type *Wide = Result->isFloatingPointTy() ? Double : Result;
  Value *Exact = nullptr;
  if (auto *Compare = dyn_cast<FCmpInst>(&I))
    Exact = B.CreateFCmp(Compare->getPredicate(), Operands[0], Operands[1]);
  else if (auto *Cast = dyn_cast<CastInst>(&I))
    Exact = B.CreateCast(Cast->getOpcode(), Operands[0], Wide);
  else if (Callee)
    Exact = B.CreateIntrinsic(Wide, Callee, Operands);
  else
    Exact = B.CreateNAryOp(I.getOpcode(), Operands);
  if (Wide != Double)
    return Exact;
  return Finish(Call(convert, {B.CreateBitCast(Exact, B.getInt64Ty()),
                               Kind(Double), Kind(Result)}));
}

static Type *integersFor(Type *T) {
  return T->getWithNewType(
      Type::getIntNTy(T->getContext(), T->getScalarSizeInBits()));
}

Value *Translator::bitsOf(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return B.CreateBitCast(Cast ? Cast->getOperand(0) : V,
                         integersFor(V->getType()));
}

/// LLVM 22's back end for x86 can lose the bits of a bfloat that it only moves,
/// so they move as integers.
void Translator::moveBfloatAsBits(Instruction &I) {
  auto IsBfloat = [](Value *V) {
    return V->getType()->getScalarType()->isBFloatTy();
  };
  if (isa<LoadInst, SelectInst>(I) && IsBfloat(&I)) {
    for (llvm::Use &Operand : drop_begin(I.operands()))
      Operand = bitsOf(Operand);
    Type *T = I.getType();
    auto *Cast = new BitCastInst(PoisonValue::get(integersFor(T)), T, "",
                                 std::next(I.getIterator()));
    I.replaceAllUsesWith(Cast);
    I.mutateType(Cast->getSrcTy());
    I.clearSubclassOptionalData();
    Cast->setOperand(0, &I);
  } else if (isa<StoreInst, BitCastInst>(I) && IsBfloat(I.getOperand(0))) {
    I.setOperand(0, bitsOf(I.getOperand(0)));
  }
}

bool Translator::emulateFloats(Instruction &I) {
  if (!needsEmulation(I))
    return false;
  auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  Type *Bits = integersFor(I.getType());
  Value *Whole = PoisonValue::get(Bits);
  for (unsigned Lane : seq(Vector ? Vector->getNumElements() : 1)) {
    SmallVector<Value *> Operands;
    for (Value *Operand : drop_end(I.operands(), isa<CallInst>(I))) {
      Value *Part = bitsOf(Operand);
      if (Part->getType()->isVectorTy())
        Part = B.CreateExtractElement(Part, Lane);
      Operands.push_back(Operand->getType()->isFPOrFPVectorTy() ? widen(Part)
                                                                : Part);
    }
    Value *Part =
        B.CreateTrunc(emulateLane(I, Operands), Bits->getScalarType());
    Whole = Vector ? B.CreateInsertElement(Whole, Part, Lane) : Part;
  }
  replace(I, B.CreateBitCast(Whole, I.getType()));
  return true;
}

} // namespace nvptxopt::oracle
