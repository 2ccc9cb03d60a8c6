// The part of SpaceAnalysis that follows words through memory: stack slots,
// parameters, constants and a kernel's own shared variables. The order of
// writes is ignored. Any other memory may hold a pointer to any space.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/memory/ParamAccess.h"
#include "passes/memory/SpaceAnalysis.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Byval.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static constexpr int64_t MaxWordsOfValue = 256;
/// Each word that is read from a shared variable is compared with every store.
static constexpr size_t MaxSharedStores = 256;

const PointerUses &SpaceAnalysis::usesOf(Value &Object) {
  auto [Entry, IsNew] = Uses.try_emplace(&Object);
  if (IsNew)
    Entry->second = Walker.usesOf(Object);
  return Entry->second;
}

/// The one offset of `Pointer` from `Variable`, or all if it is not a constant.
static ByteRange offsetsFrom(const GlobalVariable &Variable,
                             const Value &Pointer, const DataLayout &Layout) {
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer.getType()), 0);
  return Pointer.stripAndAccumulateConstantOffsets(
             Layout, Offset, /*AllowNonInbounds=*/true) == &Variable
             ? ByteRange::at(Offset.getSExtValue())
             : ByteRange::all();
}

void SpaceAnalysis::addPointee(Node N, Value &Pointer, Words Read) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/32);
  for (const Value *Each : Objects) {
    auto &Object = const_cast<Value &>(*Each);
    auto *Table = dyn_cast<GlobalVariable>(&Object);
    if (Table && Table->isConstant() && Table->hasDefinitiveInitializer() &&
        Read.IsAligned && Table->getPointerAlignment(Layout) >= WordSize) {
      addWordsOf(N, *Table->getInitializer(), ByteRange::all());
      continue;
    }
    if (Table && Read.IsAligned && (isKernel(F) || isInConstantSpace(*Table))) {
      Words Within = Read;
      Within.Bytes = Read.Bytes + offsetsFrom(*Table, Pointer, Layout);
      Graph.connect(nodeOfContents(Object, Within), N);
      continue;
    }
    auto *Param = dyn_cast<Argument>(&Object);
    if (Param ? isKernel(F) && !Param->hasByValAttr()
              : !isa<AllocaInst>(Object))
      return Graph.markOverdefined(N);
    Words Within = Read;
    Within.Bytes =
        usesOf(Object).Pointers.lookup(&Pointer).Offsets + Read.Bytes;
    if (std::optional Size = sizeOfObject(Object))
      Within.Bytes = Within.Bytes & ByteRange::first(*Size);
    Graph.connect(nodeOfContents(Object, Within), N);
  }
}

SpaceAnalysis::Node SpaceAnalysis::nodeOfContents(Value &Object, Words Read) {
  auto [Entry, IsNew] = MemoryNodes.try_emplace({&Object, Read});
  if (!IsNew)
    return Entry->second;
  Node N = Entry->second = Graph.add(&Object);
  if (MemoryNodes.size() > MaxMemoryNodes)
    Graph.markOverdefined(N);
  else
    Pending.emplace_back(
        [this, N, &Object, Read] { expandContents(N, Object, Read); });
  return N;
}

/// Only the host can write to constant memory, so a word there is either from
/// the initialiser or, like a kernel's parameter, from the host.
void SpaceAnalysis::expandConstant(Node N, GlobalVariable &Variable,
                                   Words Read) {
  if (!usesCudaInterface(*F.getParent()) || !Variable.hasInitializer() ||
      Variable.isInterposable() ||
      Variable.getPointerAlignment(Layout) < WordSize)
    return Graph.markOverdefined(N);
  Graph.include(N, {SpaceFact::FromHost});
  Constant &Initial = *Variable.getInitializer();
  if (!Initial.isNullValue() && !isa<UndefValue>(Initial))
    addWordsOf(N, Initial, Read.Bytes);
}

/// A shared variable lives for one launch. If only this kernel uses it, and
/// only with loads and stores, those stores are all that it can hold. Returns
/// nothing otherwise.
static std::optional<SmallVector<Access, 0>> storesTo(GlobalVariable &Variable,
                                                      const Function &Kernel) {
  if (!Variable.hasLocalLinkage() ||
      Variable.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED ||
      !isa<UndefValue>(Variable.getInitializer()))
    return std::nullopt;
  UseWalk Walk = walkUses(&Variable, [](const Use &Operand) {
    return isUsedBy<GEPOperator, AddrSpaceCastOperator>(Operand) &&
           derivesPointer(Operand);
  });
  const DataLayout &Layout = Kernel.getDataLayout();
  SmallVector<Access, 0> Stores;
  for (Use *Address : Walk.Uses) {
    if (isUsedBy<LoadInst>(*Address))
      continue;
    auto *Store = dyn_cast<StoreInst>(Address->getUser());
    if (!Store || Store->getFunction() != &Kernel ||
        !isModSet(accessThrough(*Address)) ||
        Store->getAccessType()->isScalableTy() ||
        Stores.size() == MaxSharedStores)
      return std::nullopt;
    ByteRange Offsets = offsetsFrom(Variable, **Address, Layout);
    TypeSize Size = Layout.getTypeStoreSize(Store->getAccessType());
    Stores.push_back({.Kind = Access::Write,
                      .Operand = Address,
                      .Pointer = {Offsets},
                      .Alignment = Store->getAlign()});
    Stores.back().Bytes = Offsets + ByteRange::first(Size);
  }
  return Stores;
}

void SpaceAnalysis::expandShared(Node N, GlobalVariable &Variable, Words Read) {
  auto [Entry, IsNew] = SharedStores.try_emplace(&Variable);
  if (IsNew)
    Entry->second = storesTo(Variable, F);
  if (!Entry->second)
    return Graph.markOverdefined(N);
  for (const Access &Store : *Entry->second)
    if (Store.Bytes.overlaps(Read.Bytes))
      addWrite(N, Store, Read);
}

void SpaceAnalysis::expandContents(Node N, Value &Object, Words Read) {
  if (auto *Variable = dyn_cast<GlobalVariable>(&Object))
    return isInConstantSpace(*Variable) ? expandConstant(N, *Variable, Read)
                                        : expandShared(N, *Variable, Read);
  auto *Param = dyn_cast<Argument>(&Object);
  if (Param && isKernel(F)) {
    Graph.include(N,
                  {IsLaunched ? SpaceFact::FromHost : SpaceFact::Overdefined});
    if (isGridConstant(*Param))
      return;
  } else if (Param) {
    bool KeepsAlignment =
        !Param->hasByValAttr() || alignmentOf(*Param) >= WordSize;
    Graph.connect(
        nodeOfInput({Param->getArgNo(), /*InMemory=*/true, Read.Bytes,
                     Read.IsAligned && KeepsAlignment, Read.IsPointer}),
        N);
  }
  for (const Access &Each : usesOf(Object).Accesses)
    if (Each.mayWrite() && Each.Bytes.overlaps(Read.Bytes))
      addWrite(N, Each, Read);
}

void SpaceAnalysis::addWrite(Node N, const Access &Write, Words Read) {
  Instruction &I = Write.instruction();
  if (Write.Kind == Access::Escape || !isa<StoreInst, MemIntrinsic>(I) ||
      !Read.IsAligned || Write.Alignment < WordSize)
    return Graph.markOverdefined(N, I);

  // From here on, bytes are counted from the start of the write.
  ByteRange Starts = Write.Pointer.Offsets;
  Read.Bytes = Read.Bytes + ByteRange{1 - Starts.End, 1 - Starts.Begin};
  if (Starts.Begin == -ByteRange::Far || Starts.End == ByteRange::Far)
    Read.Bytes = ByteRange::all();
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return addWordsOf(N, *Store->getValueOperand(), Read.Bytes);

  auto *Length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(I).getLength());
  if (!Length)
    return Graph.markOverdefined(N, I);
  ByteRange Written = ByteRange::first(Length->getLimitedValue());
  Read.Bytes = Read.Bytes & Written;
  if (Read.Bytes.End > Written.End / WordSize * WordSize)
    return Graph.markOverdefined(N, I);
  if (auto *Copy = dyn_cast<MemTransferInst>(&I)) {
    Read.IsAligned = Copy->getSourceAlign().valueOrOne() >= WordSize;
    return addPointee(N, *Copy->getRawSource(), Read);
  }
  auto *Filler = dyn_cast<ConstantInt>(cast<MemSetInst>(I).getValue());
  if (!Filler || !Filler->isZero())
    Graph.markOverdefined(N, I);
}

/// Includes the aligned words of `V` that overlap `Bytes`.
void SpaceAnalysis::addWordsOf(Node N, Value &V, ByteRange Bytes) {
  TypeSize Size = Layout.getTypeStoreSize(V.getType());
  Bytes = Bytes & ByteRange::first(Size.getKnownMinValue());
  if (Size.isScalable() || Bytes.size() > MaxWordsOfValue * WordSize)
    return Graph.markOverdefined(N);
  for (int64_t Offset = Bytes.Begin / WordSize * WordSize; Offset < Bytes.End;
       Offset += WordSize) {
    if (uint64_t(Offset + WordSize) > Size.getFixedValue())
      return Graph.markOverdefined(N);
    Graph.connect(nodeOf(V, Offset), N);
  }
}

} // namespace nvptxopt
