#include "passes/analysis/Addresses.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

bool isMatrixAccess(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.") &&
         Call->getArgOperand(0)->getType()->isPointerTy();
}

SmallVector<Use *, 2> addressesOf(Instruction &I) {
  if (isa<StoreInst>(I))
    return {&I.getOperandUse(StoreInst::getPointerOperandIndex())};
  if (isa<MemTransferInst>(I))
    return {&I.getOperandUse(0), &I.getOperandUse(1)};
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(I) ||
      isMatrixAccess(I))
    return {&I.getOperandUse(0)};
  return {};
}

void setAddress(Use &Operand, Value &Pointer) {
  bool SameType = Operand->getType() == Pointer.getType();
  Operand.set(&Pointer);
  auto *Call = dyn_cast<IntrinsicInst>(Operand.getUser());
  if (!Call || SameType)
    return;
  SmallVector<Type *> Types;
  for (Use *Address : addressesOf(*Call))
    Types.push_back(Address->get()->getType());
  if (auto *Block = dyn_cast<MemIntrinsic>(Call))
    Types.push_back(Block->getLength()->getType());
  Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call->getModule(), Call->getIntrinsicID(), Types));
  // Zero is a valid address in the other spaces.
  Call->removeParamAttr(Operand.getOperandNo(), Attribute::NonNull);
}

} // namespace nvptxopt
