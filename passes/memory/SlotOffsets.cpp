#include "passes/memory/SlotOffsets.h"
#include "passes/analysis/Addresses.h"
#include "passes/utils/DeleteUnused.h"
#include "passes/utils/Mirror.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

Value *addOffset(IRBuilderBase &Builder, Value *Base, Value *Offset) {
  auto *Fixed = dyn_cast<ConstantInt>(Offset);
  return Fixed && Fixed->isZero() ? Base : Builder.CreatePtrAdd(Base, Offset);
}

void readFrom(Use &Address, AlignedPointer From) {
  setAddress(Address, *From.Pointer);
  if (auto *Load = dyn_cast<LoadInst>(Address.getUser()))
    Load->setAlignment(From.Alignment);
  else
    cast<MemTransferInst>(Address.getUser())
        ->setSourceAlignment(From.Alignment);
}

void copyBytes(IRBuilderBase &Builder, AlignedPointer To, AlignedPointer From,
               ByteRange Bytes) {
  To = To.movedBy(Builder, Bytes.Begin);
  From = From.movedBy(Builder, Bytes.Begin);
  Builder.CreateMemCpy(To.Pointer, To.Alignment, From.Pointer, From.Alignment,
                       Bytes.size());
}

Value *SlotOffsets::emit(IRBuilderBase &Builder, Instruction &Step) {
  Value *Start = of(*Step.getOperand(0));
  if (isa<FreezeInst>(Step))
    return Builder.CreateFreeze(Start);
  if (!isa<GetElementPtrInst>(Step))
    return Start;
  // In the width of the pointer, where the sum may wrap around.
  Value *Sum = emitGEPOffset(&Builder, Step.getDataLayout(), &Step,
                             /*NoAssumptions=*/true);
  if (auto *Fixed = dyn_cast<ConstantInt>(Start); !Fixed || !Fixed->isZero())
    Sum = Builder.CreateAdd(Sum, Builder.CreateTrunc(Start, Sum->getType()));
  return Builder.CreateSExt(Sum, Builder.getInt64Ty());
}

SlotOffsets::SlotOffsets(const PointerUses &Uses) {
  auto &Slot = *cast<Instruction>(Uses.Pointers.front().first);
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder(
      Slot.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter([&](Instruction *I) { Steps.push_back(I); }));
  Mirror Choices(Builder.getInt64Ty(), [this](IRBuilderBase &, Value *Pointer) {
    return of(*Pointer);
  });
  for (auto &[Pointer, Derived] : Uses.Pointers) {
    auto &Step = *cast<Instruction>(Pointer);
    if (&Step != &Slot && (!isa<CallInst>(Step) || isa<IntrinsicInst>(Step)))
      Steps.push_back(&Step);
    if (Derived.Mixed)
      continue;
    Builder.SetInsertPoint(&Step);
    Value *Offset = nullptr;
    if (Derived.Offsets.size() == 1)
      Offset = Builder.getInt64(Derived.Offsets.Begin);
    else if (isa<PHINode, SelectInst>(Step))
      Offset = Steps.emplace_back(Choices.start(Step));
    else
      Offset = emit(Builder, Step);
    Offsets[Pointer] = Offset;
  }
  Choices.finish();
}

SlotOffsets::~SlotOffsets() { deleteUnused(Steps); }

} // namespace nvptxopt
