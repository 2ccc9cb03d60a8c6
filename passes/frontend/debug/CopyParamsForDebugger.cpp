// The back end describes a byval parameter as a register, which the debugger
// cannot read. In unoptimised code it gets a stack slot instead, like every
// other variable and as with nvcc -G.

#include "passes/frontend/debug/AddressClass.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

/// Whether code counts on the parameter's being in parameter memory.
static bool isPinnedToParamSpace(const Argument &Param) {
  SmallSetVector<const Value *, 16> Addresses;
  Addresses.insert(&Param);
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (const User *U : Addresses[Next]->users()) {
      if (!U->getType()->isPtrOrPtrVectorTy() || isa<LoadInst>(U))
        continue;
      if (U->getType()->getPointerAddressSpace() ==
          NVPTXAS::ADDRESS_SPACE_PARAM)
        return true;
      Addresses.insert(U);
    }
  return isGridConstant(Param);
}

static bool moveToStack(Argument &Param, PassContext &Context) {
  Function &F = *Param.getParent();
  const DataLayout &Layout = F.getDataLayout();
  if (!Param.hasByValAttr() ||
      !(F.hasOptNone() || Context.hasParameter("O0")) ||
      Param.getType() != Layout.getAllocaPtrType(F.getContext()) ||
      Param.getParamByValType()->isScalableTy())
    return false;
  if (isPinnedToParamSpace(Param)) {
    Context.missed(Param, "stays in parameter memory, which LLVM cannot "
                          "describe to the debugger");
    return false;
  }
  Type *Content = Param.getParamByValType();
  Align Given = Param.getParamAlign().value_or(Layout.getABITypeAlign(Content));
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  B.SetCurrentDebugLocation(DebugLoc());
  AllocaInst *Slot = B.CreateAlloca(Content);
  Slot->setAlignment(std::max(Given, Slot->getAlign()));
  Param.replaceAllUsesWith(Slot);
  B.CreateMemCpy(Slot, Slot->getAlign(), &Param, Given,
                 Layout.getTypeAllocSize(Content));
  Context.remark(Param, "copied to the stack, where the debugger can read it");
  return true;
}

bool copyParamsForDebugger(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M)
    for (DbgVariableRecord *Record : variableRecords(F))
      if (Record->isDbgDeclare() && !Record->hasArgList())
        if (auto *Param = dyn_cast_if_present<Argument>(Record->getAddress()))
          Changed |= moveToStack(*Param, Context);
  return Changed;
}

} // namespace nvptxopt
