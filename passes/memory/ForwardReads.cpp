// Forwards the reads of an alloca to the immutable memory that it is a copy of.
// All reads are planned before any is rewritten.
//
// A load at a run-time index may meet edited bytes. It then reads both places
// and selects; each edited range that it tests for is a "patch":
//
//   %copied = load i32, ptr %source.at.offset
//   %edited = load i32, ptr %slot.at.16      ; fixed, so SROA promotes it
//   %hit = icmp eq i64 %offset, 16
//   %v = select i1 %hit, i32 %edited, i32 %copied

#include "passes/memory/LocalCopies.h"

#include "passes/memory/SlotOffsets.h"
#include "passes/memory/Specialization.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct Forward {
  const Access *Read;
  CopyView View;
  /// For a load that may meet edited bytes: where those are, and an offset
  /// where there are none.
  SmallVector<ByteRange> Patches;
  int64_t CopiedOffset = 0;
};

class Forwarder {
public:
  Forwarder(LocalCopy &Copy, Origins &Sources) : Copy(Copy), Sources(Sources) {}

  void plan();
  void apply();

  SmallVector<Forward> Plan;
  /// Where a phi or select mixes the slot with other memory: its origin.
  std::optional<Origin> MixedSource;
  SmallVector<const Access *> MixedReads;

private:
  std::optional<CopyView> viewFor(const Access &Read);
  bool planPatches(Forward &Step) const;
  bool canMovePointer(const Access &Read, const CopyView &View) const;
  void planMixedReads();

  AlignedPointer sourceOf(IRBuilderBase &Builder, const Forward &Step,
                          Value *Offset) const;
  void forwardPatchedLoad(const Forward &Step, Value *Offset);
  void forwardPatchedTransfer(const Forward &Step, Value *Offset);

  LocalCopy &Copy;
  Origins &Sources;
};

} // namespace

/// The edited bytes, widened to whole loads of `Size` bytes.
static SmallVector<ByteRange> editedLoads(const CopyView &View, int64_t Size) {
  SmallVector<ByteRange> Ranges;
  for (ByteRange Bytes : View.Edited) {
    Bytes = {int64_t(alignDown(Bytes.Begin, Size)),
             int64_t(alignTo(Bytes.End, Size))};
    if (!Ranges.empty() && Bytes.Begin <= Ranges.back().End)
      Ranges.back().End = Bytes.End;
    else
      Ranges.push_back(Bytes);
  }
  return Ranges;
}

/// Plans a load whose index may reach both copied and edited bytes. With a
/// patch for each edited word, registers can hold the slot; with one for each
/// edited array, at least it shrinks to those.
bool Forwarder::planPatches(Forward &Step) const {
  constexpr size_t MaxArrays = 2;
  const Access &Read = *Step.Read;
  Instruction &Load = Read.instruction();
  int64_t Size =
      Load.getDataLayout().getTypeStoreSize(Load.getType()).getKnownMinValue();
  if (Read.Exact || Copy.Contents.escapes() || !isPowerOf2_64(Size) ||
      std::min(Read.Alignment, Copy.Slot.getAlign()) < Size ||
      Load.getType()->isScalableTy())
    return false;
  ByteRange Bytes = Read.Bytes & Copy.Contents.bytes();
  Bytes.Begin = alignTo(Bytes.Begin, Size);
  SmallVector<ByteRange> Edited = editedLoads(Step.View, Size);
  SmallVector<ByteRange> Copied = without(Bytes, Edited);
  if (Copied.empty() || Copied.front().size() < Size ||
      Edited.back().End > Copy.Contents.bytes().End)
    return false;
  Step.CopiedOffset = Copied.front().Begin;

  int64_t Total = 0;
  for (ByteRange Range : Edited)
    Total += Range.size();
  if (!Copy.Contents.hasOnlyFixedEdits() ||
      Total > Size * int64_t(MaxPatches)) {
    Step.Patches = Edited;
    return Edited.size() <= MaxArrays && 2 * Total <= Bytes.size();
  }
  for (ByteRange Range : Edited)
    for (int64_t At = Range.Begin; At != Range.End; At += Size)
      Step.Patches.push_back({At, At + Size});
  return true;
}

/// Whether code that we do not rewrite could use the source's address.
bool Forwarder::canMovePointer(const Access &Read, const CopyView &View) const {
  return View.Edited.empty() && !Read.NeedsOriginal && !Copy.Uses.Conversion &&
         Read.Operand->get()->getType()->getPointerAddressSpace() == 0 &&
         View.Source.Alignment >=
             std::min(Read.Alignment, Copy.Slot.getAlign()) &&
         Sources.hasAddress(View.Source);
}

std::optional<CopyView> Forwarder::viewFor(const Access &Read) {
  Instruction &I = Read.instruction();
  if (Read.Kind != Access::Read || I.isVolatile() || I.isAtomic())
    return std::nullopt;
  std::optional View = Copy.Contents.view(Read.Extent, I);
  // Edits do not matter in bytes that are only `dereferenceable`, and never
  // read.
  if (View && Read.InCallee &&
      View->Source.readable(I.getDataLayout())
          .contains(Read.Extent & Copy.Contents.bytes()))
    erase_if(View->Edited,
             [&](ByteRange Bytes) { return !Bytes.overlaps(Read.Bytes); });
  return View;
}

void Forwarder::plan() {
  for (const Access &Read : Copy.Uses.Accesses) {
    std::optional View = Read.Pointer.Mixed ? std::nullopt : viewFor(Read);
    if (!View)
      continue;
    Instruction &I = Read.instruction();
    Forward Step = {&Read, *View};
    bool IsPossible = View->Edited.empty();
    if (isa<LoadInst>(I))
      IsPossible = IsPossible || planPatches(Step);
    else if (isa<MemTransferInst>(I))
      IsPossible |= isa<MemCpyInst>(I) && Read.Exact &&
                    Copy.Contents.bytes().contains(Read.Bytes) &&
                    View->Edited.size() <= MaxPatches;
    else
      IsPossible = canMovePointer(Read, *View);
    if (IsPossible)
      Plan.push_back(std::move(Step));
  }
  planMixedReads();
}

/// A phi or select that mixes the slot with other memory is redirected as a
/// whole, so every read through it must be forwardable to the same source.
void Forwarder::planMixedReads() {
  // A phi may hold the slot that an earlier turn of a loop allocated.
  if (!Copy.Slot.isStaticAlloca())
    return;
  std::optional<Origin> Source;
  for (const Access &Each : Copy.Uses.Accesses) {
    if (!Each.Pointer.Mixed || Each.Kind == Access::Compare)
      continue;
    std::optional View = viewFor(Each);
    if (!View || !View->Source.isFixed() || !canMovePointer(Each, *View) ||
        (Source && *Source != View->Source)) {
      MixedReads.clear();
      return;
    }
    Source = View->Source;
    MixedReads.push_back(&Each);
  }
  MixedSource = Source;
}

AlignedPointer Forwarder::sourceOf(IRBuilderBase &Builder, const Forward &Step,
                                   Value *Offset) const {
  const Origin &Source = Step.View.Source;
  if (auto *Fixed = dyn_cast<ConstantInt>(Offset)) {
    Origin Moved = Source.movedBy(Fixed->getSExtValue());
    return {Moved.emit(Builder), Moved.Alignment};
  }
  return {
      addOffset(Builder, Source.emit(Builder), Offset),
      std::min({Step.Read->Alignment, Copy.Slot.getAlign(), Source.Alignment})};
}

/// Reads both the source and each patch of the slot, and then picks one.
void Forwarder::forwardPatchedLoad(const Forward &Step, Value *Offset) {
  auto &Load = cast<LoadInst>(Step.Read->instruction());
  const DataLayout &Layout = Load.getDataLayout();
  int64_t Size = Layout.getTypeStoreSize(Load.getType());
  IRBuilder<> Builder(&Load);
  auto Read = [&](AlignedPointer At) {
    return Builder.CreateAlignedLoad(Load.getType(), At.Pointer, At.Alignment);
  };

  SmallVector<std::pair<Value *, Value *>> Choices;
  Value *InSource = Offset;
  for (ByteRange Patch : Step.Patches) {
    AlignedPointer InSlot =
        AlignedPointer{&Copy.Slot, Copy.Slot.getAlign()}.movedBy(Builder,
                                                                 Patch.Begin);
    Value *Hit = nullptr;
    if (Patch.size() == Size) {
      Hit = Builder.CreateICmpEQ(Offset, Builder.getInt64(Patch.Begin));
    } else {
      Value *Within = Builder.CreateSub(Offset, Builder.getInt64(Patch.Begin));
      Value *Last = Builder.getInt64(Patch.size() - Size);
      Hit = Builder.CreateICmpULE(Within, Last);
      InSlot = {addOffset(Builder, InSlot.Pointer,
                          Builder.CreateBinaryIntrinsic(Intrinsic::umin, Within,
                                                        Last)),
                Align(Size)};
    }
    Choices.push_back({Hit, Read(InSlot)});
    if (!Step.View.Source.readable(Layout).contains(Patch))
      InSource = Builder.CreateSelect(Hit, Builder.getInt64(Step.CopiedOffset),
                                      InSource);
  }
  AlignedPointer From = sourceOf(Builder, Step, InSource);
  // The offset that stands in for an edited word is only aligned to its size.
  From.Alignment = std::min(From.Alignment, Align(Size));
  Value *Result = Read(From);
  for (auto [Hit, Edited] : Choices)
    Result = Builder.CreateSelect(Hit, Edited, Result);
  Load.replaceAllUsesWith(Result);
  Load.eraseFromParent();
}

void Forwarder::forwardPatchedTransfer(const Forward &Step, Value *Offset) {
  auto &Transfer = cast<MemTransferInst>(Step.Read->instruction());
  IRBuilder<> Builder(&Transfer);
  AlignedPointer From = sourceOf(Builder, Step, Offset);
  AlignedPointer To = {Transfer.getRawDest(),
                       Transfer.getDestAlign().valueOrOne()};
  AlignedPointer Old = {Transfer.getRawSource(), Step.Read->Alignment};
  ByteRange ToStart = ByteRange::at(-Step.Read->Bytes.Begin);
  for (ByteRange Bytes : without(Step.Read->Bytes, Step.View.Edited))
    copyBytes(Builder, To, From, Bytes + ToStart);
  for (ByteRange Bytes : Step.View.Edited)
    copyBytes(Builder, To, Old, Bytes + ToStart);
  Transfer.eraseFromParent();
}

static Value *genericPointer(Instruction &At, const Origin &Source,
                             Value *Offset) {
  IRBuilder<> Builder(&At);
  return Source.emitGeneric(Builder, Offset);
}

static void moveMixedPointers(const PointerUses &Uses, const Origin &Source,
                              const SlotOffsets &Offsets) {
  for (auto &[Pointer, Derived] : Uses.Pointers) {
    if (!Derived.Mixed || !isa<PHINode, SelectInst>(Pointer))
      continue;
    auto *Phi = dyn_cast<PHINode>(Pointer);
    for (Use &Input : cast<User>(Pointer)->operands()) {
      auto *Found = Uses.Pointers.find(Input);
      if (Found == Uses.Pointers.end() || Found->second.Mixed)
        continue;
      if (!Phi) {
        Input.set(genericPointer(*cast<Instruction>(Pointer), Source,
                                 Offsets.of(*Input)));
        continue;
      }
      BasicBlock *From = Phi->getIncomingBlock(Input);
      Phi->setIncomingValueForBlock(
          From,
          genericPointer(*From->getTerminator(), Source, Offsets.of(*Input)));
    }
  }
}

static void subtractOffsets(PtrToIntInst &Address, const SlotOffsets &Offsets) {
  while (!Address.use_empty()) {
    auto &Difference = *cast<Instruction>(Address.user_back());
    IRBuilder<> Builder(&Difference);
    Difference.dropPoisonGeneratingFlags();
    for (Use &Side : Difference.operands())
      Side.set(Builder.CreateTrunc(
          Offsets.of(*cast<PtrToIntInst>(Side)->getPointerOperand()),
          Difference.getType()));
  }
  Address.eraseFromParent();
}

/// Rewrites comparisons and differences of pointers into the slot to use their
/// offsets, which gives the same results and frees the slot.
static void compareOffsets(const PointerUses &Uses,
                           const SlotOffsets &Offsets) {
  for (const Access &Each : Uses.Accesses) {
    if (Each.Kind != Access::Compare || Each.Pointer.Mixed ||
        Each.Operand->getOperandNo() != 0)
      continue;
    if (auto *Address = dyn_cast<PtrToIntInst>(&Each.instruction())) {
      subtractOffsets(*Address, Offsets);
      continue;
    }
    auto &Compare = cast<ICmpInst>(Each.instruction());
    if (isa<ConstantPointerNull>(Compare.getOperand(1)))
      continue;
    Compare.setPredicate(Compare.getSignedPredicate());
    Compare.setSameSign(false);
    for (Use &Side : Compare.operands())
      Side.set(Offsets.of(*Side));
  }
}

void Forwarder::apply() {
  SlotOffsets Offsets(Copy.Uses);
  compareOffsets(Copy.Uses, Offsets);
  if (MixedSource)
    moveMixedPointers(Copy.Uses, *MixedSource, Offsets);
  // A call that may return its argument is another way into the mixed pointers.
  for (const Access *Read : MixedReads)
    if (!Copy.Uses.Pointers.lookup(*Read->Operand).Mixed)
      Read->Operand->set(genericPointer(Read->instruction(), *MixedSource,
                                        Offsets.of(**Read->Operand)));
  // An offset may be a load that gets patched, so all are looked up first.
  SmallVector<WeakTrackingVH> ReadOffsets;
  for (const Forward &Step : Plan)
    ReadOffsets.push_back(Offsets.of(**Step.Read->Operand));
  for (auto [Step, Offset] : zip(Plan, ReadOffsets)) {
    Instruction &I = Step.Read->instruction();
    IRBuilder<> Builder(&I);
    if (!isa<LoadInst, MemTransferInst>(I))
      Step.Read->Operand->set(genericPointer(I, Step.View.Source, Offset));
    else if (Step.View.Edited.empty())
      readFrom(*Step.Read->Operand, sourceOf(Builder, Step, Offset));
    else if (isa<LoadInst>(I))
      forwardPatchedLoad(Step, Offset);
    else
      forwardPatchedTransfer(Step, Offset);
  }
}

unsigned forwardReads(LocalCopy &Copy, Origins &Sources,
                      PointerWalker &Walker) {
  Forwarder Work(Copy, Sources);
  Work.plan();
  unsigned Count = Work.Plan.size() + Work.MixedReads.size();
  for (const Forward &Step : Work.Plan)
    pinCallees(Walker, *Step.Read);
  for (const Access *Read : Work.MixedReads)
    pinCallees(Walker, *Read);
  if (Count)
    Work.apply();
  return Count;
}

} // namespace nvptxopt
