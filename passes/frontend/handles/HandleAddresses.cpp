#include "passes/frontend/handles/HandleAddresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/frontend/handles/Expose.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/nvvm/Variables.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

static constexpr uint64_t HandleBytes = 8;

static bool passesAddressOn(const Use &Address) {
  const User &U = *Address.getUser();
  if (!U.getType()->isPointerTy())
    return false;
  if (const auto *Step = dyn_cast<GEPOperator>(&U))
    return Step->hasAllZeroIndices();
  return isa<AddrSpaceCastOperator, BitCastOperator, FreezeInst, SelectInst,
             PHINode, GlobalAlias>(U);
}

static bool readsHandle(const Use &Address) {
  const auto *I = dyn_cast<Instruction>(Address.getUser());
  if (!I)
    return false;
  auto IsHandleSized = [&](Type *Ty) {
    return I->getDataLayout().getTypeSizeInBits(Ty) ==
           TypeSize::getFixed(HandleBytes * 8);
  };
  if (isa<LoadInst>(I))
    return IsHandleSized(I->getType());
  if (const auto *Copy = dyn_cast<MemTransferInst>(I))
    return &Address == &Copy->getRawSourceUse() &&
           Copy->getLengthInBytes() == HandleBytes;
  const auto *Call = dyn_cast<CallBase>(I);
  if (!Call || !Call->isArgOperand(&Address))
    return false;
  if (Type *Copied = Call->getParamByValType(Address.getOperandNo()))
    return IsHandleSized(Copied) &&
           Address->getType()->getPointerAddressSpace() == 0;
  return addressInHandleCall(*Call);
}

/// Whether a constant reaches no instruction, and no variable but LLVM's own
/// lists such as @llvm.used.
static bool isBookkeeping(const User &U) {
  SmallSetVector<const User *, 8> Holders;
  Holders.insert(&U);
  for (size_t I = 0; I != Holders.size(); ++I) {
    const User *Holder = Holders[I];
    if (!isa<Instruction, GlobalValue>(Holder))
      Holders.insert_range(Holder->users());
    else if (!isa<GlobalVariable>(Holder) ||
             !isCompilerMetadata(*cast<GlobalVariable>(Holder)))
      return false;
  }
  return true;
}

HandleAddresses traceAddresses(ArrayRef<GlobalVariable *> Variables) {
  HandleAddresses Found;
  UseWalk Walk =
      walkUses(SmallVector<const Value *>(Variables), passesAddressOn);
  for (auto [Pointer, Source] : Walk.Pointers)
    Found.Pointers.insert({Pointer, Source ? Found.Pointers.lookup(Source)
                                           : cast<GlobalVariable>(Pointer)});
  for (Use *Address : Walk.Uses)
    if (readsHandle(*Address))
      Found.Reads.push_back(Address);
    else if (!isBookkeeping(*Address->getUser()))
      Found.Others.push_back(Address);
  return Found;
}

bool exposeReads(const HandleAddresses &Addresses, PassContext &Context) {
  return exposeUses(Addresses.Others,
                    "the address of a texture, surface or sampler", Context);
}

} // namespace nvptxopt
