#include "passes/memory/Origins.h"
#include "passes/analysis/OffsetRanges.h"
#include "passes/memory/ParamAccess.h"
#include "passes/memory/PointerRebuilder.h"
#include "passes/memory/SlotOffsets.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/utils/Byval.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

ByteRange Origin::readable(const DataLayout &Layout) const {
  bool MayBeNull = false, MayBeFreed = false;
  uint64_t Size =
      Base->getPointerDereferenceableBytes(Layout, MayBeNull, MayBeFreed);
  if (std::optional Whole = sizeOfObject(*Base))
    Size = *Whole;
  if (!isFixed() || MayBeNull)
    return {};
  return ByteRange::first(Size) + ByteRange::at(-Delta);
}

Value *Origin::emit(IRBuilderBase &Builder) const {
  return Delta ? Builder.CreatePtrAdd(Base, Builder.getInt64(Delta)) : Base;
}

Value *Origin::emitGeneric(IRBuilderBase &Builder, Value *Offset) const {
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  Origin Start = *this;
  // A short pointer before the start of the constant bank wraps around, and its
  // generic address is then 4 GiB too high. So the sum is made on a generic
  // pointer that the back end cannot shorten.
  if (Delta < 0 && Layout.getPointerSize(NVPTXAS::ADDRESS_SPACE_CONST) <
                       Layout.getPointerSize())
    Start.Base = hideOrigin(
        Builder, *Builder.CreateAddrSpaceCast(Base, Builder.getPtrTy()));
  Value *Address = Start.emit(Builder);
  return Builder.CreateAddrSpaceCast(
      Offset ? addOffset(Builder, Address, Offset) : Address,
      Builder.getPtrTy());
}

bool Origins::isImmutable(Value &Object) {
  // A variable of the constant space can only be set by the host.
  if (auto *Variable = dyn_cast<GlobalVariable>(&Object))
    return isInConstantSpace(Object) ||
           (Variable->isConstant() && !Variable->isThreadLocal() &&
            Variable->getAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL);
  auto *Param = dyn_cast<Argument>(&Object);
  if (!Param)
    return false;
  if (!isPlainByval(*Param))
    return isInConstantSpace(Object) ||
           F.getAttributes().hasParamAttr(Param->getArgNo(),
                                          mark::ImmutableParam);
  auto [Entry, IsNew] = ImmutableParams.try_emplace(Param);
  if (IsNew) {
    PointerUses Uses = Walker.usesOf(*Param);
    Entry->second = isKernel(*Param->getParent())
                        ? !reasonToCopy(*Param, Uses, Context.target())
                        : !Uses.firstWrite();
  }
  return Entry->second;
}

static SmallVector<Value *, 2> objectsOf(Value &Pointer) {
  SmallVector<const Value *, 2> Objects;
  getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/32);
  return SmallVector<Value *, 2>(map_range(
      Objects, [](const Value *V) { return const_cast<Value *>(V); }));
}

bool Origins::hasAddress(const Origin &Source) const {
  return all_of(objectsOf(*Source.Base), [&](Value *Object) {
    if (auto *Param = dyn_cast<Argument>(Object);
        Param && Param->hasByValAttr() && isKernel(*Param->getParent()))
      return canAddressParams(Context.target());
    return ConstantsHaveAddress || !isInConstantSpace(*Object);
  });
}

std::optional<Origin> Origins::ofPointer(Value &Pointer, Align Known) {
  SmallVector<Value *, 2> Objects = objectsOf(Pointer);
  if (Objects.empty() ||
      !all_of(Objects, [&](Value *Object) { return isImmutable(*Object); }))
    return std::nullopt;
  const DataLayout &Layout = F.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer.getType()), 0);
  Value *Base = Pointer.stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  if (Offset.getSignificantBits() > 32 ||
      Base->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_PARAM)
    return std::nullopt;
  auto *Param = dyn_cast<Argument>(Base);
  Align OfBase = Param && Param->hasByValAttr()
                     ? alignmentOf(*Param)
                     : Base->getPointerAlignment(Layout);
  Origin Start = {Base, 0, OfBase, OfBase};
  Origin Found = Start.movedBy(Offset.getSExtValue());
  // A fixed origin is also trusted where this access has not run.
  if (!Found.isFixed() || Found.readable(Layout).empty())
    Found.Alignment = std::max(Found.Alignment, Known);
  return Found;
}

/// Whether memory holds a `T` bit for bit, with nothing around it.
static bool fillsBytes(Type *T, const DataLayout &Layout) {
  return !T->isScalableTy() &&
         Layout.typeSizeEqualsStoreSize(T->getScalarType());
}

std::optional<Origin> Origins::ofValue(Value &V) {
  using namespace PatternMatch;
  const DataLayout &Layout = F.getDataLayout();
  constexpr unsigned MaxSteps = 16;
  int64_t Offset = 0;
  Value *Part = &V;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    if (auto *Load = dyn_cast<LoadInst>(Part)) {
      std::optional Found =
          Load->isSimple() && !Load->getType()->isScalableTy()
              ? ofPointer(*Load->getPointerOperand(), Load->getAlign())
              : std::nullopt;
      return Found ? std::optional(Found->movedBy(Offset)) : std::nullopt;
    }
    auto *I = dyn_cast<Instruction>(Part);
    if (!I || !I->getNumOperands() || !fillsBytes(I->getType(), Layout) ||
        isa<PHINode, CallBase>(I) ||
        !fillsBytes(I->getOperand(0)->getType(), Layout))
      break;
    if (auto *Insert = dyn_cast<InsertValueInst>(I))
      return Part == &V ? ofMembers(*Insert) : std::nullopt;
    Part = I->getOperand(0);
    uint64_t Number = 0;
    Value *Wide = nullptr;
    if (auto *Extract = dyn_cast<ExtractValueInst>(I)) {
      Offset += offsetOfMember(Part->getType(), Extract->getIndices(), Layout);
    } else if (match(I, m_ExtractElt(m_Value(), m_ConstantInt(Number))) &&
               Number <
                   cast<FixedVectorType>(Part->getType())->getNumElements()) {
      Offset += Number * Layout.getTypeStoreSize(I->getType());
    } else if (isa<TruncInst>(I) && I->getType()->isIntegerTy()) {
      if (match(Part, m_LShr(m_Value(Wide), m_ConstantInt(Number))) &&
          Number % 8 == 0 &&
          Number <= Part->getType()->getIntegerBitWidth() -
                        I->getType()->getIntegerBitWidth()) {
        Offset += Number / 8;
        Part = Wide;
      }
    } else if (!isa<CastInst>(I) || !cast<CastInst>(I)->isNoopCast(Layout)) {
      break;
    }
  }
  return std::nullopt;
}

/// The optimiser splits the load of an aggregate, and puts it together again.
std::optional<Origin> Origins::ofMembers(InsertValueInst &Last) {
  const DataLayout &Layout = F.getDataLayout();
  std::optional<Origin> Whole;
  SmallVector<std::pair<Value *, int64_t>> Pending = {{&Last, 0}};
  DenseSet<Value *> Seen;
  while (!Pending.empty()) {
    auto [Part, Offset] = Pending.pop_back_val();
    if (auto *Insert = dyn_cast<InsertValueInst>(Part)) {
      if (!Seen.insert(Insert).second)
        return std::nullopt;
      Pending.push_back({Insert->getAggregateOperand(), Offset});
      Pending.push_back(
          {Insert->getInsertedValueOperand(),
           Offset + offsetOfMember(Insert->getType(), Insert->getIndices(),
                                   Layout)});
    } else if (!isa<UndefValue>(Part)) {
      std::optional Member = ofValue(*Part);
      if (!Member || (Whole && *Whole != Member->movedBy(-Offset)))
        return std::nullopt;
      Whole = Member->movedBy(-Offset);
    }
  }
  ByteRange Bytes = ByteRange::first(Layout.getTypeStoreSize(Last.getType()));
  return Whole && Whole->readable(Layout).contains(Bytes) ? Whole
                                                          : std::nullopt;
}

/// `Object[I] = Source[I]`, as in a loop that copies.
std::optional<Origin> Origins::ofElementCopy(StoreInst &Store,
                                             AllocaInst &Object) {
  auto *Load = dyn_cast<LoadInst>(Store.getValueOperand());
  if (!Load || !Load->isSimple() || Load->getParent() != Store.getParent())
    return std::nullopt;
  Value *From = Load->getPointerOperand(), *To = Store.getPointerOperand();
  SmallVector<Value *, 2> Sources = objectsOf(*From);
  std::optional Source =
      Sources.size() == 1 ? ofPointer(*Sources[0]) : std::nullopt;
  if (!Source)
    return std::nullopt;

  auto &Evolution = Context.analyses().getResult<ScalarEvolutionAnalysis>(F);
  auto OffsetFrom = [&](Value *Pointer, Value &Start) -> const SCEV * {
    const SCEV *Address = Evolution.getSCEV(Pointer);
    auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Address));
    return Base && Base->getValue()->stripPointerCasts() == &Start
               ? Evolution.removePointerBase(Address)
               : nullptr;
  };
  const SCEV *Read = OffsetFrom(From, *Sources[0]);
  const SCEV *Written = OffsetFrom(To, Object);
  if (!Read || !Written || Read->getType() != Written->getType())
    return std::nullopt;
  auto *Distance =
      dyn_cast<SCEVConstant>(Evolution.getMinusSCEV(Read, Written));
  if (!Distance || Distance->getAPInt().getSignificantBits() > 32)
    return std::nullopt;
  return Source->movedBy(Distance->getAPInt().getSExtValue());
}

std::optional<Origin> Origins::ofWrite(const Access &Write,
                                       AllocaInst &Object) {
  Instruction &I = Write.instruction();
  if (Write.Kind != Access::Write || I.isVolatile() || I.isAtomic())
    return std::nullopt;
  auto *Store = dyn_cast<StoreInst>(&I);
  if (!Write.Exact)
    return Store && !Write.Pointer.Mixed ? ofElementCopy(*Store, Object)
                                         : std::nullopt;
  std::optional<Origin> Source;
  if (Store)
    Source = ofValue(*Store->getValueOperand());
  else if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Source =
        ofPointer(*Copy->getRawSource(), Copy->getSourceAlign().valueOrOne());
  return Source ? std::optional(Source->movedBy(-Write.Bytes.Begin))
                : std::nullopt;
}

} // namespace nvptxopt
