#ifndef NVPTX_OPT_PASSES_ANALYSIS_ATOMICS_H
#define NVPTX_OPT_PASSES_ANALYSIS_ATOMICS_H

#include "passes/nvvm/ScopedAtomics.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace nvptxopt {

/// The module's atomic accesses, scoped intrinsics and fences, as a list that
/// survives editing.
inline llvm::SmallVector<llvm::Instruction *> atomicsOf(llvm::Module &M) {
  llvm::SmallVector<llvm::Instruction *> Atomics;
  for (llvm::Function &F : M)
    for (llvm::Instruction &I : instructions(F))
      if (I.isAtomic() || isScopedAtomic(I))
        Atomics.push_back(&I);
  return Atomics;
}

} // namespace nvptxopt

#endif
