#ifndef NVPTX_OPT_PASSES_ANALYSIS_ADDRESSES_H
#define NVPTX_OPT_PASSES_ANALYSIS_ADDRESSES_H

#include "llvm/IR/Instruction.h"
#include "llvm/Support/ModRef.h"

namespace nvptxopt {

/// An operand that holds an address which its instruction reads or writes.
struct MemoryOperand {
  unsigned Index;
  llvm::ModRefInfo Effect;
  /// Whether setAddress can give it a pointer in another address space.
  bool IsRetargetable = true;
};

/// The addresses that `I` accesses by itself, the destination first. This is
/// the one definition of an access: a load, a store, an atomic, or a memory,
/// masked or matrix intrinsic. Other calls have none.
llvm::SmallVector<MemoryOperand, 2>
memoryOperandsOf(const llvm::Instruction &I);

/// What the user of `Operand` does at that address, if it is a memory operand.
llvm::ModRefInfo accessThrough(const llvm::Use &Operand);

/// The address that `I` writes to, or null.
const llvm::Value *writtenPointer(const llvm::Instruction &I);

/// Whether `Operand` is the address of a load, or the source of a memcpy or
/// memmove.
bool isLoadOrCopySource(const llvm::Use &Operand);

/// Whether `I` is a wmma load or store, for which PTX has only global and
/// shared forms, and the back end infers neither.
bool isMatrixAccess(const llvm::Instruction &I);

/// The retargetable memory operands of `I`.
llvm::SmallVector<llvm::Use *, 2> addressesOf(llvm::Instruction &I);

/// Points `Operand`, which must be retargetable, to `Pointer`.
void setAddress(llvm::Use &Operand, llvm::Value &Pointer);

} // namespace nvptxopt

#endif
