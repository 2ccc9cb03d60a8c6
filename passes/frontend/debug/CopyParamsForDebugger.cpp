// The back end describes a byval parameter as a register, which the debugger
// cannot read. In unoptimised code it gets a stack slot instead, like every
// other variable and as with nvcc -G.

#include "passes/analysis/UseWalk.h"
#include "passes/frontend/debug/AddressClass.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Byval.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

/// Whether code counts on the parameter's being in parameter memory.
static bool isPinnedToParamSpace(const Argument &Param) {
  UseWalk Walk = walkUses(&Param, [](const Use &Operand) {
    return Operand.getUser()->getType()->isPtrOrPtrVectorTy() &&
           !isUsedBy<LoadInst>(Operand);
  });
  return isGridConstant(Param) ||
         any_of(make_first_range(Walk.Pointers), [](const Value *Pointer) {
           return addressSpaceOf(*Pointer) == NVPTXAS::ADDRESS_SPACE_PARAM;
         });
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
  copyByvalToStack(Param);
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
