#include "passes/analysis/Addresses.h"
#include "passes/nvvm/ScopedAtomics.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

bool isMatrixAccess(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.") &&
         Call->getArgOperand(0)->getType()->isPointerTy();
}

static SmallVector<MemoryOperand, 2>
memoryOperandsOfIntrinsic(const IntrinsicInst &Call) {
  using enum ModRefInfo;
  if (isa<AnyMemTransferInst>(Call))
    return {{0, Mod, isa<MemIntrinsic>(Call)},
            {1, Ref, isa<MemIntrinsic>(Call)}};
  if (isa<AnyMemIntrinsic>(Call))
    return {{0, Mod, isa<MemIntrinsic>(Call)}};
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_expandload:
  case Intrinsic::masked_gather:
  case Intrinsic::masked_load:
  case Intrinsic::vp_gather:
  case Intrinsic::vp_load:
    return {{0, Ref, /*IsRetargetable=*/false}};
  case Intrinsic::masked_compressstore:
  case Intrinsic::masked_scatter:
  case Intrinsic::masked_store:
  case Intrinsic::vp_scatter:
  case Intrinsic::vp_store:
    return {{1, Mod, /*IsRetargetable=*/false}};
  default:
    break;
  }
  if (isMatrixAccess(Call))
    return {{0, Call.getType()->isVoidTy() ? Mod : Ref}};
  if (isScopedAtomic(Call))
    return {{0, ModRef, /*IsRetargetable=*/false}};
  return {};
}

SmallVector<MemoryOperand, 2> memoryOperandsOf(const Instruction &I) {
  if (isa<LoadInst>(I))
    return {{0, ModRefInfo::Ref}};
  if (isa<StoreInst>(I))
    return {{StoreInst::getPointerOperandIndex(), ModRefInfo::Mod}};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return {{0, ModRefInfo::ModRef}};
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && !Call->arg_empty())
    return memoryOperandsOfIntrinsic(*Call);
  return {};
}

ModRefInfo accessThrough(const Use &Operand) {
  if (const auto *I = dyn_cast<Instruction>(Operand.getUser()))
    for (MemoryOperand Address : memoryOperandsOf(*I))
      if (Address.Index == Operand.getOperandNo())
        return Address.Effect;
  return ModRefInfo::NoModRef;
}

const Value *writtenPointer(const Instruction &I) {
  for (MemoryOperand Address : memoryOperandsOf(I))
    if (isModSet(Address.Effect))
      return I.getOperand(Address.Index);
  return nullptr;
}

bool isLoadOrCopySource(const Use &Operand) {
  return isa<LoadInst, MemTransferInst>(Operand.getUser()) &&
         accessThrough(Operand) == ModRefInfo::Ref;
}

SmallVector<Use *, 2> addressesOf(Instruction &I) {
  SmallVector<Use *, 2> Addresses;
  for (MemoryOperand Address : memoryOperandsOf(I))
    if (Address.IsRetargetable)
      Addresses.push_back(&I.getOperandUse(Address.Index));
  return Addresses;
}

void setAddress(Use &Operand, Value &Pointer) {
  assert(is_contained(addressesOf(*cast<Instruction>(Operand.getUser())),
                      &Operand) &&
         "the operand is not a retargetable address");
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
