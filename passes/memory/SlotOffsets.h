#ifndef NVPTX_OPT_PASSES_MEMORY_SLOTOFFSETS_H
#define NVPTX_OPT_PASSES_MEMORY_SLOTOFFSETS_H

#include "passes/analysis/PointerUses.h"

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Computes, as 64-bit integers, how far the pointers into a stack slot are
/// from its start, so that accesses can be moved to another base.
class SlotOffsets {
public:
  explicit SlotOffsets(const PointerUses &Uses);
  SlotOffsets(const SlotOffsets &) = delete;
  /// Deletes the pointers and the offsets that are no longer used.
  ~SlotOffsets();

  /// `Pointer` must not be mixed.
  llvm::Value *of(llvm::Value &Pointer) const {
    assert(Offsets.contains(&Pointer) && "a mixed pointer has no offset");
    return Offsets.at(&Pointer);
  }

private:
  llvm::Value *emit(llvm::IRBuilderBase &Builder, llvm::Instruction &Step);

  llvm::DenseMap<llvm::Value *, llvm::Value *> Offsets;
  llvm::SmallVector<llvm::Instruction *> Steps;
};

/// `Base + Offset`, without promises about bounds.
llvm::Value *addOffset(llvm::IRBuilderBase &Builder, llvm::Value *Base,
                       llvm::Value *Offset);

/// An address with what is known of its alignment.
struct AlignedPointer {
  llvm::Value *Pointer;
  llvm::Align Alignment;

  AlignedPointer movedBy(llvm::IRBuilderBase &Builder, int64_t Offset) const {
    return {addOffset(Builder, Pointer, Builder.getInt64(Offset)),
            llvm::commonAlignment(Alignment, Offset)};
  }
};

/// Makes a load, memcpy or memmove read from another address.
void readFrom(llvm::Use &Address, AlignedPointer From);

/// Copies `Bytes`, counted from both `To` and `From`.
void copyBytes(llvm::IRBuilderBase &Builder, AlignedPointer To,
               AlignedPointer From, ByteRange Bytes);

} // namespace nvptxopt

#endif
