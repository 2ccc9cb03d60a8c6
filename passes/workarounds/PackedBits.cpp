// The lanes of <4 x i1> or <3 x i4> share bytes. When the back end packs and
// unpacks them, for a load, a store or a bitcast, it lets bits of one lane into
// the next, or does not pack at all. So that is spelled out here, and memory is
// accessed as an integer of whole bytes:
//
//   store <2 x i1> %v, ptr %p   ->   store i8 (lane 0 | lane 1 << 1), ptr %p
//
// The same serves for an i129, which the back end cannot store, and for the odd
// vectors that it cannot load from sm_100 on.

#include "passes/support/PassOptions.h"
#include "passes/workarounds/LoneBits.h"
#include "passes/workarounds/Operations.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

static unsigned bitsIn(const Type *Ty) {
  return Ty->getPrimitiveSizeInBits().getKnownMinValue();
}

static bool sharesBytes(const Type *Ty) {
  return isa<FixedVectorType>(Ty) && Ty->getScalarSizeInBits() % 8 != 0;
}

/// The back end loads five to seven bytes into a <2 x i32>. From sm_100 on that
/// is one register, and it has no instruction to fill half of it.
static bool partlyFillsPair(const Type *Ty) {
  return isa<FixedVectorType>(Ty) && bitsIn(Ty) > 32 && bitsIn(Ty) < 64;
}

static bool isBit(const Type *Ty) { return Ty->isIntegerTy(1); }

static bool holds(const Type *Ty, bool (*Matches)(const Type *)) {
  if (!Ty->isAggregateType())
    return Matches(Ty);
  return !Ty->isScalableTy() && any_of(Ty->subtypes(), [&](const Type *Field) {
    return holds(Field, Matches);
  });
}

/// The bits of `V` as an integer, extended with zeros.
static Value *pack(IRBuilderBase &Builder, Value *V, Type *Integer) {
  auto Extend = [&](Value *Scalar) {
    return Builder.CreateZExt(
        Builder.CreateBitCast(Scalar,
                              Builder.getIntNTy(bitsIn(Scalar->getType()))),
        Integer);
  };
  auto *Vector = dyn_cast<FixedVectorType>(V->getType());
  if (!Vector)
    return Extend(V);
  Value *Bits = nullptr;
  for (uint64_t I = 0; I != Vector->getNumElements(); ++I) {
    Value *Lane = Builder.CreateExtractElement(V, I);
    // A poison lane must not spoil the others.
    if (!isGuaranteedNotToBeUndefOrPoison(Lane))
      Lane = Builder.CreateFreeze(Lane);
    Lane = Extend(Lane);
    Bits = I == 0 ? Lane
                  : Builder.CreateOr(
                        Bits, Builder.CreateShl(
                                  Lane, I * Vector->getScalarSizeInBits()));
  }
  return Bits;
}

/// The value of type `Ty` in the low bits of an integer.
static Value *unpack(IRBuilderBase &Builder, Value *Bits, Type *Ty) {
  Type *Scalar = Ty->getScalarType();
  auto LaneAt = [&](uint64_t I) {
    Value *Low = I == 0 ? Bits : Builder.CreateLShr(Bits, I * bitsIn(Scalar));
    return Builder.CreateBitCast(
        Builder.CreateTrunc(Low, Builder.getIntNTy(bitsIn(Scalar))), Scalar);
  };
  auto *Vector = dyn_cast<FixedVectorType>(Ty);
  if (!Vector)
    return LaneAt(0);
  Value *Lanes = PoisonValue::get(Vector);
  for (uint64_t I = 0; I != Vector->getNumElements(); ++I)
    Lanes = Builder.CreateInsertElement(Lanes, LaneAt(I), I);
  return Lanes;
}

static Value *castByLanes(IRBuilderBase &Builder, Instruction &Cast) {
  Type *Integer = Builder.getIntNTy(bitsIn(Cast.getType()));
  return unpack(Builder, pack(Builder, Cast.getOperand(0), Integer),
                Cast.getType());
}

namespace {

/// A part of what a load or a store accesses.
struct Field {
  Type *Ty;
  uint64_t Offset = 0;
  /// The indices for extractvalue; none if this is the whole.
  SmallVector<unsigned, 4> Path;
};

} // namespace

static void forEachLeaf(const Field &Whole, const DataLayout &Layout,
                        function_ref<void(const Field &)> Visit) {
  if (!Whole.Ty->isAggregateType())
    return Visit(Whole);
  auto *Struct = dyn_cast<StructType>(Whole.Ty);
  for (unsigned I = 0; Type *Ty = ExtractValueInst::getIndexedType(Whole.Ty, I);
       ++I) {
    Field Part = {Ty, Whole.Offset, Whole.Path};
    Part.Offset += Struct ? Layout.getStructLayout(Struct)->getElementOffset(I)
                          : Layout.getTypeAllocSize(Ty) * I;
    Part.Path.push_back(I);
    forEachLeaf(Part, Layout, Visit);
  }
}

static Value *addressOf(IRBuilderBase &Builder, Instruction &Access,
                        uint64_t Offset) {
  Value *Start = getLoadStorePointerOperand(&Access);
  return Offset == 0 ? Start
                     : Builder.CreatePtrAdd(Start, Builder.getInt64(Offset));
}

static Type *wholeBytesFor(Type *Ty) {
  return IntegerType::get(Ty->getContext(), alignTo(bitsIn(Ty), 8));
}

static Value *loadLeaf(IRBuilderBase &Builder, Instruction &Load,
                       const Field &Leaf) {
  auto Read = [&](Type *Ty, uint64_t Skipped = 0) {
    uint64_t Offset = Leaf.Offset + Skipped;
    LoadInst *Part = Builder.CreateAlignedLoad(
        Ty, addressOf(Builder, Load, Offset),
        commonAlignment(getLoadStoreAlignment(&Load), Offset),
        Load.isVolatile());
    Part->copyMetadata(Load, LLVMContext::MD_invariant_load);
    return Part;
  };
  if (partlyFillsPair(Leaf.Ty)) {
    // The back end would make the vector's load again out of a single one.
    Type *Pair = Builder.getInt64Ty();
    Value *Low = Builder.CreateZExt(Read(Builder.getInt32Ty()), Pair);
    Value *High = Builder.CreateZExt(
        Read(Builder.getIntNTy(alignTo(bitsIn(Leaf.Ty), 8) - 32), 4), Pair);
    return unpack(Builder, Builder.CreateOr(Low, Builder.CreateShl(High, 32)),
                  Leaf.Ty);
  }
  if (isBit(Leaf.Ty) || sharesBytes(Leaf.Ty))
    return unpack(Builder, Read(wholeBytesFor(Leaf.Ty)), Leaf.Ty);
  return Read(Leaf.Ty);
}

static Value *loadWholeBytes(IRBuilderBase &Builder, Instruction &Load) {
  Value *Result = PoisonValue::get(Load.getType());
  forEachLeaf({Load.getType()}, Load.getDataLayout(), [&](const Field &Leaf) {
    Value *Part = loadLeaf(Builder, Load, Leaf);
    Result = Leaf.Path.empty()
                 ? Part
                 : Builder.CreateInsertValue(Result, Part, Leaf.Path);
  });
  return Result;
}

static bool isStoredPacked(const Type *Ty) {
  return sharesBytes(Ty) || holdsLoneBit(Ty);
}

static Value *storeWholeBytes(IRBuilderBase &Builder, Instruction &Store) {
  Value *Whole = Store.getOperand(0);
  forEachLeaf(
      {Whole->getType()}, Store.getDataLayout(), [&](const Field &Leaf) {
        Value *Part = Leaf.Path.empty()
                          ? Whole
                          : Builder.CreateExtractValue(Whole, Leaf.Path);
        if (isStoredPacked(Leaf.Ty))
          Part = pack(Builder, Part, wholeBytesFor(Leaf.Ty));
        Builder.CreateAlignedStore(
            Part, addressOf(Builder, Store, Leaf.Offset),
            commonAlignment(getLoadStoreAlignment(&Store), Leaf.Offset),
            Store.isVolatile());
      });
  return nullptr;
}

std::optional<Repair> repairForPackedBits(const Instruction &I,
                                          const PassOptions &Options) {
  if (isa<BitCastInst>(I) &&
      (sharesBytes(I.getType()) || sharesBytes(I.getOperand(0)->getType())))
    return Repair{"packed-lanes", castByLanes, "cast the vector lane by lane"};
  if (!isa<LoadInst, StoreInst>(I) || I.isAtomic())
    return std::nullopt;
  const Type *Ty = getLoadStoreType(&I);
  if (isa<StoreInst>(I) && holds(Ty, isStoredPacked))
    return Repair{holds(Ty, sharesBytes) ? "packed-lanes" : "lone-bit-stores",
                  storeWholeBytes, "stored the value as whole bytes"};
  if (isa<LoadInst>(I) &&
      (holds(Ty, sharesBytes) ||
       (holds(Ty, partlyFillsPair) && Options.Target.sm() >= 100)))
    return Repair{holds(Ty, sharesBytes) ? "packed-lanes"
                                         : "partial-pair-loads",
                  loadWholeBytes, "loaded the vector as an integer"};
  return std::nullopt;
}

std::optional<Repair> repairForBitLoad(const Instruction &I) {
  if (!isa<LoadInst>(I) || !holds(I.getType(), isBit))
    return std::nullopt;
  // These two become one extending load, which keeps its place.
  if (I.hasOneUse() && isa<ZExtInst>(I.user_back()) && !I.isVolatile() &&
      I.user_back()->getParent() == I.getParent())
    return std::nullopt;
  return Repair{"bit-loads", loadWholeBytes, "loaded the bit as a byte"};
}

} // namespace nvptxopt
