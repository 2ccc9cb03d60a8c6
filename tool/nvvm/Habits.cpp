#include "tool/nvvm/Habits.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/Diagnostic.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

/// Callers look for the words of this warning.
static void overrideNoInline(Function &Kernel) {
  if (!Kernel.hasFnAttribute(Attribute::NoInline) || Kernel.hasOptNone())
    return;
  Kernel.removeFnAttr(Attribute::NoInline);
  Kernel.getContext().diagnose(SourceDiagnostic(
      DS_Warning, &Kernel,
      "overriding noinline attribute, which is for device functions"));
}

/// Numba declares libdevice's void functions, such as __nv_sincos, as returning
/// a pointer, which none of libdevice's does.
static void dropPointerResult(Function &Declared) {
  for (User *Each : SmallSetVector<User *, 8>(from_range, Declared.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call || !Call->use_empty() || Call->getCalledFunction() != &Declared)
      continue;
    IRBuilder<> Builder(Call);
    Builder.CreateCall(FunctionType::get(Builder.getVoidTy(),
                                         Declared.getFunctionType()->params(),
                                         /*isVarArg=*/false),
                       &Declared, SmallVector<Value *>(Call->args()));
    Call->eraseFromParent();
  }
}

void followLibNvvm(Module &M) {
  for (Function &F : M)
    if (isKernel(F))
      overrideNoInline(F);
    else if (F.isDeclaration() && F.getName().starts_with("__nv_") &&
             F.getReturnType()->isPointerTy() && !F.isVarArg())
      dropPointerResult(F);
}

} // namespace nvptxopt
