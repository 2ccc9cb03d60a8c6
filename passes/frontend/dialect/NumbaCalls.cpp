#include "passes/frontend/dialect/NumbaCalls.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool dropPointerResult(CallBase &Call) {
  FunctionType *Stated = Call.getFunctionType();
  // No function of libdevice returns a pointer.
  if (!isa<CallInst>(Call) || !Call.use_empty() ||
      !Call.getType()->isPointerTy() || Stated->isVarArg())
    return false;
  IRBuilder<> Builder(&Call);
  Builder.CreateCall(FunctionType::get(Builder.getVoidTy(), Stated->params(),
                                       /*isVarArg=*/false),
                     Call.getCalledOperand(),
                     SmallVector<Value *>(Call.args()));
  Call.eraseFromParent();
  return true;
}

bool dropLibdevicePointerResults(Module &M) {
  bool Changed = false;
  for (Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with("__nv_"))
      for (CallBase *Call : directCallsTo(F))
        Changed |= dropPointerResult(*Call);
  return Changed;
}

} // namespace nvptxopt
