#ifndef NVPTX_OPT_PASSES_ANALYSIS_ADDRESSES_H
#define NVPTX_OPT_PASSES_ANALYSIS_ADDRESSES_H

#include "llvm/IR/Instruction.h"

namespace nvptxopt {

/// Whether `I` is a wmma load or store, for which PTX has only global and
/// shared forms, and the back end infers neither.
bool isMatrixAccess(const llvm::Instruction &I);

/// The addresses that `I` reads or writes, if it is an access.
llvm::SmallVector<llvm::Use *, 2> addressesOf(llvm::Instruction &I);

/// Sets an address of an access, which may be in another address space.
void setAddress(llvm::Use &Operand, llvm::Value &Pointer);

} // namespace nvptxopt

#endif
