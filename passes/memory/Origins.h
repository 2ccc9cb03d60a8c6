// Memory that cannot change while a function runs, and values read from it.

#ifndef NVPTX_OPT_PASSES_MEMORY_ORIGINS_H
#define NVPTX_OPT_PASSES_MEMORY_ORIGINS_H

#include "passes/analysis/InstructionOrder.h"
#include "passes/analysis/PointerUses.h"

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// The address `Base + Delta` in immutable memory. Byte N of a copy of it
/// equals the byte at `Base + Delta + N`.
struct Origin {
  llvm::Value *Base;
  int64_t Delta;
  llvm::Align Alignment, BaseAlignment;

  bool operator==(const Origin &Other) const {
    return Base == Other.Base && Delta == Other.Delta;
  }
  /// Whether it is the same address throughout the function.
  bool isFixed() const { return !llvm::isa<llvm::Instruction>(Base); }
  Origin movedBy(int64_t Offset) const {
    return {Base, Delta + Offset,
            std::max(llvm::commonAlignment(Alignment, Offset),
                     llvm::commonAlignment(BaseAlignment, Delta + Offset)),
            BaseAlignment};
  }
  /// The bytes from here that may be read anywhere in the function.
  ByteRange readable(const llvm::DataLayout &Layout) const;
  /// The address in the space of `Base`. It is only fit for adding offsets to
  /// and accessing, since it may lie before its object.
  llvm::Value *emit(llvm::IRBuilderBase &Builder) const;
  /// The generic address, plus `Offset` if there is one.
  llvm::Value *emitGeneric(llvm::IRBuilderBase &Builder,
                           llvm::Value *Offset = nullptr) const;
};

class Origins {
public:
  Origins(llvm::Function &F, PointerWalker &Walker, PassContext &Context,
          bool ConstantsHaveAddress)
      : F(F), Walker(Walker), Context(Context),
        ConstantsHaveAddress(ConstantsHaveAddress) {}

  /// Where `Pointer` points, if that memory is immutable.
  std::optional<Origin> ofPointer(llvm::Value &Pointer, llvm::Align Known = {});
  /// Where the bytes of `V` were read from.
  std::optional<Origin> ofValue(llvm::Value &V);
  /// What `Object` is a copy of, as far as the bytes of `Write` go.
  std::optional<Origin> ofWrite(const Access &Write, llvm::AllocaInst &Object);

  /// Whether a generic pointer to it may be made and passed around.
  bool hasAddress(const Origin &Source) const;

  /// Shared by the analyses of all the function's slots.
  InstructionOrder Order;

private:
  bool isImmutable(llvm::Value &Object);
  std::optional<Origin> ofMembers(llvm::InsertValueInst &Last);
  std::optional<Origin> ofElementCopy(llvm::StoreInst &Store,
                                      llvm::AllocaInst &Object);

  llvm::Function &F;
  PointerWalker &Walker;
  PassContext &Context;
  const bool ConstantsHaveAddress;
  llvm::DenseMap<const llvm::Argument *, bool> ImmutableParams;
};

} // namespace nvptxopt

#endif
