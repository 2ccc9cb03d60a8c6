// The back end declares a kernel's i24 as `.u24`, which does not exist, and a
// device function's i65 as `.b128`, which is recent. Such integers are widened.
//
// A vector of odd lanes, such as <8 x i1>, is declared with its packed size but
// accessed a whole byte or more for each lane, past its end. It is passed as
// the bytes that it has in memory, which have the declared size and alignment.
// Likewise a field of i2 to i7 has one byte, but is accessed as two.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"
#include "passes/utils/Words.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

static constexpr unsigned FirstWidthPassedAsBytes = 128;

static bool isNarrowField(const Type *Ty) {
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 1 &&
         Ty->getIntegerBitWidth() < 8;
}

static Type *withoutOddParts(Type *Ty, const DataLayout &Layout) {
  if (isa<FixedVectorType>(Ty) && Ty->isIntOrIntVectorTy() &&
      isOddWidth(Ty->getScalarSizeInBits()))
    return FixedVectorType::get(Type::getInt8Ty(Ty->getContext()),
                                Layout.getTypeAllocSize(Ty));
  if (!Ty->isAggregateType())
    return Ty;
  SmallVector<Type *> Parts;
  for (Type *Part : Ty->subtypes())
    Parts.push_back(isNarrowField(Part) ? Type::getInt8Ty(Ty->getContext())
                                        : withoutOddParts(Part, Layout));
  if (equal(Parts, Ty->subtypes()))
    return Ty;
  if (auto *Record = dyn_cast<StructType>(Ty))
    return StructType::get(Ty->getContext(), Parts, Record->isPacked());
  return ArrayType::get(Parts[0], Ty->getArrayNumElements());
}

static Type *legalType(Type *Ty, bool InKernel, const DataLayout &Layout) {
  if (!Ty->isIntegerTy())
    return withoutOddParts(Ty, Layout);
  // Device functions get at least 32 bits for an integer, and a kernel's i1 a
  // byte, without help.
  unsigned Bits = Ty->getIntegerBitWidth();
  if (!isOddWidth(Bits) || Bits > FirstWidthPassedAsBytes ||
      Bits <= (InKernel ? 1 : 64))
    return Ty;
  return Type::getIntNTy(Ty->getContext(), PowerOf2Ceil(std::max(Bits, 8U)));
}

static Signature legalSignature(const FunctionType &Present, bool InKernel,
                                const DataLayout &Layout) {
  Signature New(Present);
  New.Result = legalType(New.Result, /*InKernel=*/false, Layout);
  for (Type *&Param : New.Params)
    Param = legalType(Param, InKernel, Layout);
  return New;
}

/// Keeps the low bits, lane 0 first.
static Value *resize(IRBuilderBase &Builder, Value *V, Type *To) {
  if (V->getType() == To)
    return V;
  if (!To->isAggregateType()) {
    auto AsInteger = [&](Type *Ty) {
      return Builder.getIntNTy(Ty->getPrimitiveSizeInBits());
    };
    Value *Bits = Builder.CreateBitCast(V, AsInteger(V->getType()));
    return Builder.CreateBitCast(Builder.CreateZExtOrTrunc(Bits, AsInteger(To)),
                                 To);
  }
  Value *Result = PoisonValue::get(To);
  unsigned Count =
      To->isArrayTy() ? To->getArrayNumElements() : To->getStructNumElements();
  for (unsigned I = 0; I != Count; ++I) {
    Value *Part = resize(Builder, Builder.CreateExtractValue(V, I),
                         ExtractValueInst::getIndexedType(To, I));
    Result = Builder.CreateInsertValue(Result, Part, I);
  }
  return Result;
}

static bool widenParameters(Function &F, PassContext &Context) {
  FunctionType &Present = *F.getFunctionType();
  Signature New =
      legalSignature(Present, F.hasKernelCallingConv(), F.getDataLayout());
  if (New == Signature(Present))
    return false;
  for (auto [Param, Legal] : zip(F.args(), New.Params))
    if (Param.getType() != Legal)
      Context.remark(Param, describe(Param) + " has an odd width, and is "
                                              "passed in its storage size");
  if (New.Result != F.getReturnType())
    Context.remark(F, "the result has an odd width, and is passed in its "
                      "storage size");
  changeSignature(F, New, resize);
  return true;
}

static bool widenArguments(CallBase &Call) {
  FunctionType &Present = *Call.getFunctionType();
  Signature New =
      legalSignature(Present, callsKernel(Call), Call.getDataLayout());
  if (New == Signature(Present))
    return false;
  changeCall(Call, New, resize);
  return true;
}

bool widenOddParameters(Module &M, PassContext &Context) {
  return rewriteInterfaces(M, widenArguments, [&](Function &F) {
    return widenParameters(F, Context);
  });
}

} // namespace nvptxopt
