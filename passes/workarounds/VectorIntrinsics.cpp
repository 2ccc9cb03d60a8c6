// Intrinsics on vectors that the back end gets wrong, or cannot split into the
// few vector types that PTX has.

#include "passes/support/PassOptions.h"
#include "passes/utils/Lanes.h"
#include "passes/workarounds/Operations.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

/// 0 for anything but a vector of fixed length.
static unsigned lanesOf(const Value *V) {
  const auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  return Vector ? Vector->getNumElements() : 0;
}

static Value *callByLanes(IRBuilderBase &Builder, Instruction &I) {
  auto &Call = cast<IntrinsicInst>(I);
  return buildByLanes(
      Builder, Call.getType(), SmallVector<Value *>(Call.args()),
      [&](ArrayRef<Value *> Arguments) {
        return Builder.CreateIntrinsic(Call.getType()->getScalarType(),
                                       Call.getIntrinsicID(), Arguments);
      });
}

static Value *loadByLanes(IRBuilderBase &Builder, Instruction &I) {
  auto &Load = cast<IntrinsicInst>(I);
  auto *Mask = cast<Constant>(Load.getArgOperand(1));
  Type *Scalar = Load.getType()->getScalarType();
  Value *Result = Load.getArgOperand(2);
  for (unsigned Lane = 0; Lane != lanesOf(&Load); ++Lane) {
    if (!Mask->getAggregateElement(Lane)->isOneValue())
      continue;
    uint64_t Offset = Load.getDataLayout().getTypeStoreSize(Scalar) * Lane;
    Value *Loaded = Builder.CreateAlignedLoad(
        Scalar,
        Builder.CreatePtrAdd(Load.getArgOperand(0), Builder.getInt64(Offset)),
        commonAlignment(Load.getParamAlign(0).valueOrOne(), Offset));
    Result = Builder.CreateInsertElement(Result, Loaded, Lane);
  }
  return Result;
}

static Value *selectPassThrough(IRBuilderBase &Builder, Instruction &Load) {
  Instruction *Bare = Builder.Insert(Load.clone());
  Bare->setOperand(2, PoisonValue::get(Load.getType()));
  Bare->dropUBImplyingAttrsAndMetadata();
  return Builder.CreateSelect(Load.getOperand(1), Bare, Load.getOperand(2));
}

/// With a constant mask and full alignment, the back end loads the whole vector
/// and forgets the pass-through. It scalarises any other masked load.
static std::optional<Repair> repairForMaskedLoad(const IntrinsicInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  const auto *Mask = dyn_cast<Constant>(Load.getArgOperand(1));
  uint64_t Bits = Layout.getTypeSizeInBits(Load.getType()->getScalarType());
  unsigned Lanes = lanesOf(&Load);
  if (!Mask || isa<ConstantExpr>(Mask) || Mask->containsConstantExpression() ||
      Bits % 8 != 0 || Load.getParamAlign(0).valueOrOne() < Lanes * Bits / 8)
    return std::nullopt;
  if (Lanes == 1 || Bits > 64 || !isPowerOf2_64(Lanes * Bits))
    return Repair{"masked-loads", loadByLanes,
                  "split the masked load into its lanes"};
  if (!isa<UndefValue>(Load.getArgOperand(2)))
    return Repair{"masked-loads", selectPassThrough,
                  "selected the pass-through separately"};
  return std::nullopt;
}

/// The back end would go through a stack slot that it aligns too little.
static Value *compress(IRBuilderBase &Builder, Instruction &Call) {
  unsigned Lanes = lanesOf(&Call);
  Value *Places = Builder.CreateStepVector(
      FixedVectorType::get(Builder.getInt32Ty(), Lanes));
  Value *Result = Call.getOperand(2), *Next = Builder.getInt32(0);
  for (unsigned Lane = 0; Lane != Lanes; ++Lane) {
    Value *IsKept = Builder.CreateFreeze(
        Builder.CreateExtractElement(Call.getOperand(1), Lane));
    Value *Place = Builder.CreateSelect(IsKept, Next, Builder.getInt32(Lanes));
    Value *IsHere =
        Builder.CreateICmpEQ(Places, Builder.CreateVectorSplat(Lanes, Place));
    Value *Data = Builder.CreateExtractElement(Call.getOperand(0), Lane);
    Result = Builder.CreateSelect(
        IsHere, Builder.CreateVectorSplat(Lanes, Data), Result);
    Next = Builder.CreateAdd(Next, Builder.CreateZExt(IsKept, Next->getType()));
  }
  return Result;
}

static Value *extractLastActive(IRBuilderBase &Builder, Instruction &Call) {
  Value *Data = Call.getOperand(0), *Last = Call.getOperand(2);
  for (unsigned Lane = 0; Lane != lanesOf(Data); ++Lane) {
    Value *IsActive = Builder.CreateExtractElement(Call.getOperand(1), Lane);
    Last = Builder.CreateSelect(IsActive,
                                Builder.CreateExtractElement(Data, Lane), Last);
  }
  return Last;
}

static Value *matchAny(IRBuilderBase &Builder, Instruction &Call) {
  Value *Data = Call.getOperand(0), *Needles = Call.getOperand(1);
  Value *Found = Constant::getNullValue(Call.getType());
  for (unsigned Lane = 0; Lane != lanesOf(Needles); ++Lane) {
    Value *Needle = Builder.CreateVectorSplat(
        lanesOf(Data), Builder.CreateExtractElement(Needles, Lane));
    Found = Builder.CreateOr(Builder.CreateICmpEQ(Data, Needle), Found);
  }
  return Builder.CreateLogicalAnd(Call.getOperand(2), Found);
}

static Value *addSlices(IRBuilderBase &Builder, Instruction &Call) {
  Value *Sum = Call.getOperand(0), *Terms = Call.getOperand(1);
  for (unsigned First = 0; First < lanesOf(Terms); First += lanesOf(Sum)) {
    Value *Slice = Builder.CreateShuffleVector(
        Terms, createSequentialMask(First, lanesOf(Sum), 0));
    Sum = Sum->getType()->isFPOrFPVectorTy() ? Builder.CreateFAdd(Sum, Slice)
                                             : Builder.CreateAdd(Sum, Slice);
  }
  return Sum;
}

static Value *interleave(IRBuilderBase &Builder, Instruction &Call) {
  SmallVector<Value *> Parts(cast<CallBase>(Call).args());
  return Builder.CreateShuffleVector(
      concatenateVectors(Builder, Parts),
      createInterleaveMask(lanesOf(Parts[0]), Parts.size()));
}

static Value *deinterleave(IRBuilderBase &Builder, Instruction &Call) {
  Value *Whole = Call.getOperand(0), *Parts = PoisonValue::get(Call.getType());
  unsigned Count = Call.getType()->getStructNumElements();
  for (unsigned I = 0; I != Count; ++I)
    Parts = Builder.CreateInsertValue(
        Parts,
        Builder.CreateShuffleVector(
            Whole, createStrideMask(I, Count, lanesOf(Whole) / Count)),
        I);
  return Parts;
}

std::optional<Repair> repairForVectors(const IntrinsicInst &Call,
                                       const PassOptions &Options) {
  if (none_of(Call.args(), lanesOf) || any_of(Call.args(), [](const Value *V) {
        return V->getType()->isScalableTy();
      }))
    return std::nullopt;
  constexpr Repair ByLanes = {"vector-intrinsics", callByLanes,
                              "split the call into its lanes"};
  const char *Expanded = "expanded a vector operation that the GPU lacks";
  Intrinsic::ID ID = Call.getIntrinsicID();
  switch (ID) {
  case Intrinsic::masked_load:
    return repairForMaskedLoad(Call);
  case Intrinsic::bswap:
  case Intrinsic::canonicalize:
    // From sm_100 on, a pair of words is a type with few instructions.
    if (Call.getType()->getScalarSizeInBits() == 32 &&
        Options.Target.sm() >= 100)
      return ByLanes;
    break;
  case Intrinsic::clmul:
  case Intrinsic::smul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix:
  case Intrinsic::umul_fix_sat:
    return ByLanes;
  case Intrinsic::experimental_vector_compress:
    return Repair{"vector-intrinsics", compress, Expanded};
  case Intrinsic::experimental_vector_extract_last_active:
    return Repair{"vector-intrinsics", extractLastActive, Expanded};
  case Intrinsic::experimental_vector_match:
    return Repair{"vector-intrinsics", matchAny, Expanded};
  case Intrinsic::vector_partial_reduce_add:
  case Intrinsic::vector_partial_reduce_fadd:
    return Repair{"vector-intrinsics", addSlices, Expanded};
  default:
    if (getInterleaveIntrinsicFactor(ID) > 2)
      return Repair{"vector-intrinsics", interleave, Expanded};
    if (getDeinterleaveIntrinsicFactor(ID) > 2)
      return Repair{"vector-intrinsics", deinterleave, Expanded};
  }
  return std::nullopt;
}

} // namespace nvptxopt
