#ifndef NVPTX_OPT_PASSES_VERIFY_ACCESSES_H
#define NVPTX_OPT_PASSES_VERIFY_ACCESSES_H

#include "passes/analysis/Addresses.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace nvptxopt {

/// The address spaces that the instruction's PTX would have to name.
inline llvm::SmallVector<unsigned, 2>
spacesAddressedBy(const llvm::Instruction &I) {
  llvm::SmallVector<unsigned, 2> Spaces;
  auto Add = [&](const llvm::Value *Pointer) {
    Spaces.push_back(Pointer->getType()->getPointerAddressSpace());
  };
  for (MemoryOperand Address : memoryOperandsOf(I))
    Add(I.getOperand(Address.Index));
  if (llvm::isa<llvm::AddrSpaceCastInst>(I)) {
    Add(I.getOperand(0));
    Add(&I);
  }
  for (const llvm::Value *Operand : I.operands())
    if (const auto *Cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(Operand);
        Cast && llvm::isa<llvm::Constant>(Cast))
      Spaces.append({Cast->getSrcAddressSpace(), Cast->getDestAddressSpace()});
  return Spaces;
}

} // namespace nvptxopt

#endif
