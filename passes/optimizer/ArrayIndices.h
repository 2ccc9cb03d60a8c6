// An array lives in registers only if every index into it is a constant.

#ifndef NVPTX_OPT_PASSES_OPTIMIZER_ARRAYINDICES_H
#define NVPTX_OPT_PASSES_OPTIMIZER_ARRAYINDICES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AllocaInst;
class Function;
class PHINode;
class Value;
} // namespace llvm

namespace nvptxopt {

/// The stack slots of `F` that are small enough to live in registers.
llvm::SmallVector<llvm::AllocaInst *> smallArraysOf(llvm::Function &F);

/// Whether `Array` is only read and written, at places that some unrolling
/// would make constant. `IsKnown` accepts a value that it makes constant, and
/// `IsUnrolled` a phi that it replaces by its operands.
bool hasFoldableIndices(llvm::AllocaInst &Array,
                        llvm::function_ref<bool(llvm::Value &)> IsKnown,
                        llvm::function_ref<bool(llvm::PHINode &)> IsUnrolled);

/// Whether `V` is an instruction that folds once its operands are constant.
bool isFoldable(const llvm::Value &V);

} // namespace nvptxopt

#endif
