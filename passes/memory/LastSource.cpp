// `T Copy = A; if (C) Copy = B;` becomes `const T *Copy = C ? &B : &A;`.

#include "passes/memory/LocalCopies.h"
#include "passes/memory/SlotOffsets.h"

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {
namespace {

struct SourceChoice {
  SmallVector<std::pair<Instruction *, Origin>> Writes;
  SmallVector<const Access *> Reads;
  /// What a read finds before any write. It is undefined, but must not fault.
  std::optional<Origin> Default;
  Align Alignment;
};

} // namespace

/// It applies if each write is a copy of all the bytes that are ever read.
static std::optional<SourceChoice> findChoice(LocalCopy &Copy,
                                              Origins &Sources) {
  SourceChoice Choice = {.Alignment = Copy.Slot.getAlign()};
  ByteRange Read, Written = Copy.Contents.bytes();
  for (const Access &Each : Copy.Uses.Accesses) {
    Instruction &I = Each.instruction();
    if (Each.Kind == Access::Hint)
      continue;
    if (Each.Kind == Access::Read && !Each.Pointer.Mixed &&
        isa<LoadInst, MemTransferInst>(I) && !I.isVolatile() && !I.isAtomic()) {
      Choice.Reads.push_back(&Each);
      Read = Read | (Each.Bytes & Copy.Contents.bytes());
      continue;
    }
    std::optional Source = Sources.ofWrite(Each, Copy.Slot);
    if (!Source || !Each.Exact || !Sources.hasAddress(*Source))
      return std::nullopt;
    Choice.Writes.push_back({&I, *Source});
    Choice.Alignment = std::min(Choice.Alignment, Source->Alignment);
    Written = Written & Each.Bytes;
    if (Source->readable(I.getDataLayout()).contains(Each.Bytes))
      Choice.Default = Source;
  }
  if (Choice.Reads.empty() || !Choice.Default || !Written.contains(Read))
    return std::nullopt;
  return Choice;
}

unsigned forwardThroughLastSource(LocalCopy &Copy, Origins &Sources) {
  std::optional Choice = findChoice(Copy, Sources);
  if (!Choice)
    return 0;
  Function &F = *Copy.Slot.getFunction();
  IRBuilder<> Builder(&F.front(), F.front().begin());
  AllocaInst *Last = Builder.CreateAlloca(Builder.getPtrTy());
  auto Remember = [&](const Origin &Source) {
    Builder.CreateStore(Source.emitGeneric(Builder), Last);
  };
  Remember(*Choice->Default);
  for (auto &[Write, Source] : Choice->Writes) {
    Builder.SetInsertPoint(Write);
    Remember(Source);
  }
  SlotOffsets Offsets(Copy.Uses);
  for (const Access *Read : Choice->Reads) {
    Builder.SetInsertPoint(&Read->instruction());
    Value *Source = Builder.CreateLoad(Builder.getPtrTy(), Last);
    readFrom(*Read->Operand,
             {addOffset(Builder, Source, Offsets.of(**Read->Operand)),
              std::min(Choice->Alignment, Read->Alignment)});
  }
  DominatorTree Dominators(F);
  PromoteMemToReg(Last, Dominators);
  return Choice->Reads.size();
}

} // namespace nvptxopt
