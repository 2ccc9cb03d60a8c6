#include "passes/frontend/annotations/Sources.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

void markKernel(Function &F, StringRef Source, PassContext &Context) {
  if (F.isVarArg() || F.isIntrinsic())
    return Context.error(F, Source + " makes this a kernel, but a kernel needs "
                                     "a body and a fixed parameter list");
  if (!isKernel(F)) {
    Context.remark(F, describe(F) + " is a kernel because of " + Source);
    F.setCallingConv(CallingConv::PTX_Kernel);
    relaxMustTailCallsIn(F);
  }
  // The optimiser takes a call with the wrong convention for unreachable.
  for (CallBase *Call : directCallsTo(F))
    if (Call->getCallingConv() != F.getCallingConv() &&
        !Call->getFunctionType()->isVarArg()) {
      Call->setCallingConv(F.getCallingConv());
      relaxMustTail(*Call);
    }
}

void markVariable(GlobalVariable &Variable, Role R, Annotations &Known,
                  StringRef Source, PassContext &Context) {
  Role Present = Known.roleOf(Variable);
  if (!Known.assign(Variable, R))
    Context.error(Variable, describe(Variable) + " is a " + keyOf(Present) +
                                " variable, but " + Source + " makes it a " +
                                keyOf(R) + " variable; it can be only one");
  else if (Present == Role::None)
    Context.remark(Variable, describe(Variable) + " is a " + keyOf(R) +
                                 " variable because of " + Source);
}

} // namespace nvptxopt
