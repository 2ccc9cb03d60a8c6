// LLVM's SROA gives up on an alloca that has one run-time index. The ranges of
// indices are known here, so the alloca is split into partitions that no access
// crosses, and the arrays that are indexed part from the fields that SROA can
// promote. A memcpy or memset into the alloca is split along with it, and a
// partition that nothing reads is deleted.

#include "passes/analysis/Addresses.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/SlotOffsets.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Bytes that no access shares with another partition.
struct Partition {
  ByteRange Bytes;
  Align Alignment;
  bool IsRead = false;
  SmallVector<const Access *> Accesses;
  AllocaInst *Slot = nullptr;

  /// Where its own slot starts, so that its accesses stay aligned.
  int64_t start() const { return alignDown(Bytes.Begin, Alignment.value()); }
};

} // namespace

/// Whether `Each` does nothing but write the slot.
static bool isPureWrite(const Access &Each) {
  Instruction &I = Each.instruction();
  return Each.Kind == Access::Write && isa<StoreInst, MemIntrinsic>(I) &&
         !I.isVolatile() && !I.isAtomic();
}

static bool canBeCut(const Access &Each) {
  return Each.Exact && isPureWrite(Each) &&
         isa<MemIntrinsic>(Each.instruction());
}

static bool canBeSplit(const LocalCopy &Copy) {
  SmallPtrSet<Instruction *, 8> Transfers;
  auto IsMovable = [&](const Access &Each) {
    Instruction &I = Each.instruction();
    if (Each.Kind == Access::Hint)
      return !Each.Pointer.Mixed;
    // A copy within the slot would have to be cut at both ends.
    if (isa<MemTransferInst>(I) && !Transfers.insert(&I).second)
      return false;
    return (Each.Kind == Access::Read || Each.Kind == Access::Write) &&
           !Each.Pointer.Mixed && Each.Bytes.overlaps(Copy.Contents.bytes()) &&
           is_contained(addressesOf(I), Each.Operand);
  };
  return !Copy.Uses.Conversion && all_of(Copy.Uses.Accesses, IsMovable);
}

static SmallVector<Partition> findPartitions(const LocalCopy &Copy) {
  std::multimap<int64_t, const Access *> Sorted;
  for (const Access &Each : Copy.Uses.Accesses)
    if (Each.Kind != Access::Hint && !canBeCut(Each))
      Sorted.insert({Each.Bytes.Begin, &Each});
  SmallVector<Partition> Partitions;
  for (const Access *Each : make_second_range(Sorted)) {
    ByteRange Bytes = Each->Bytes & Copy.Contents.bytes();
    if (Partitions.empty() || !Partitions.back().Bytes.overlaps(Bytes))
      Partitions.emplace_back();
    Partition &Last = Partitions.back();
    Last.Bytes = Last.Bytes | Bytes;
    Last.Alignment = std::max(Last.Alignment,
                              std::min(Each->Alignment, Copy.Slot.getAlign()));
    Last.IsRead |= !isPureWrite(*Each);
    Last.Accesses.push_back(Each);
  }
  return Partitions;
}

static void moveAccesses(Partition &Part, AllocaInst &Old,
                         const SlotOffsets &Offsets) {
  IRBuilder<> Builder(&Old);
  Part.Slot = Builder.CreateAlloca(
      ArrayType::get(Builder.getInt8Ty(), Part.Bytes.End - Part.start()),
      Old.getAddressSpace(), nullptr, Old.getName());
  Part.Slot->setAlignment(commonAlignment(Old.getAlign(), Part.start()));
  for (const Access *Each : Part.Accesses) {
    Builder.SetInsertPoint(&Each->instruction());
    Value *Offset = Offsets.of(**Each->Operand);
    if (Part.start())
      Offset = Builder.CreateSub(Offset, Builder.getInt64(Part.start()));
    setAddress(*Each->Operand, *addOffset(Builder, Part.Slot, Offset));
    Each->instruction().setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  }
}

/// Repeats a memcpy or memset for the partitions that it reaches.
static void cutWrite(const Access &Write, ArrayRef<Partition> Partitions) {
  auto &Block = cast<MemIntrinsic>(Write.instruction());
  IRBuilder<> Builder(&Block);
  const Partition *Part =
      partition_point(Partitions, [&](const Partition &Each) {
        return Each.Bytes.End <= Write.Bytes.Begin;
      });
  for (; Part != Partitions.end() && Part->Bytes.overlaps(Write.Bytes);
       ++Part) {
    if (!Part->IsRead)
      continue;
    ByteRange Bytes = Part->Bytes & Write.Bytes;
    AlignedPointer To =
        AlignedPointer{Part->Slot, Part->Slot->getAlign()}.movedBy(
            Builder, Bytes.Begin - Part->start());
    if (auto *Fill = dyn_cast<MemSetInst>(&Block)) {
      Builder.CreateMemSet(To.Pointer, Fill->getValue(), Bytes.size(),
                           To.Alignment);
      continue;
    }
    auto &Transfer = cast<MemTransferInst>(Block);
    AlignedPointer From = {Transfer.getRawSource(),
                           Transfer.getSourceAlign().valueOrOne()};
    copyBytes(Builder, To,
              From.movedBy(Builder, Bytes.Begin - Write.Bytes.Begin),
              ByteRange::first(Bytes.size()));
  }
}

static bool isWorthSplitting(ArrayRef<Partition> Partitions, int64_t Size) {
  if (Partitions.size() != 1 || !Partitions[0].IsRead)
    return true;
  // SROA would pad a slot with fixed accesses to the size of a type again, so a
  // small gain would be lost and found for ever.
  const Partition &Only = Partitions[0];
  int64_t Padding = all_of(Only.Accesses, std::mem_fn(&Access::Exact)) ? 2 : 1;
  return (Only.Bytes.End - Only.start()) * Padding < Size;
}

bool splitSlot(LocalCopy &Copy) {
  if (!canBeSplit(Copy))
    return false;
  SmallVector<Partition> Partitions = findPartitions(Copy);
  if (!isWorthSplitting(Partitions, Copy.Contents.bytes().End))
    return false;

  SmallVector<WeakTrackingVH> Inputs;
  {
    SlotOffsets Offsets(Copy.Uses);
    SmallSetVector<Instruction *, 16> Dead;
    for (Partition &Part : Partitions) {
      if (Part.IsRead)
        moveAccesses(Part, Copy.Slot, Offsets);
      else
        for (const Access *Each : Part.Accesses)
          Dead.insert(&Each->instruction());
    }
    for (const Access &Each : Copy.Uses.Accesses) {
      if (canBeCut(Each))
        cutWrite(Each, Partitions);
      if (Each.Kind == Access::Hint || canBeCut(Each))
        Dead.insert(&Each.instruction());
    }
    for (Instruction *I : Dead) {
      append_range(
          Inputs, make_filter_range(I->operand_values(), IsaPred<Instruction>));
      I->eraseFromParent();
    }
  }
  at::deleteAssignmentMarkers(&Copy.Slot);
  for (DbgVariableRecord *Record : findDVRDeclares(&Copy.Slot))
    Record->eraseFromParent();
  Copy.Slot.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Inputs);
  return true;
}

} // namespace nvptxopt
