#ifndef NVPTX_OPT_PASSES_ABI_NULLTESTS_H
#define NVPTX_OPT_PASSES_ABI_NULLTESTS_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

namespace nvptxopt {

/// The pointer into this address space that the instruction compares with plain
/// null, which is offset 0 there. Returns null for any other instruction.
inline llvm::Value *pointerTestedForNull(llvm::Instruction &I, unsigned Space) {
  using namespace llvm;
  auto IsOffsetZero = [&](const Value *V) {
    const auto *Known = dyn_cast<Constant>(V);
    return Known && V->getType()->isPtrOrPtrVectorTy() &&
           V->getType()->getPointerAddressSpace() == Space &&
           Known->isNullValue();
  };
  if (!isa<ICmpInst>(I))
    return nullptr;
  if (IsOffsetZero(I.getOperand(1)))
    return I.getOperand(0);
  return IsOffsetZero(I.getOperand(0)) ? I.getOperand(1) : nullptr;
}

} // namespace nvptxopt

#endif
