#include "passes/utils/Interfaces.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

SmallVector<CallBase *> realCalls(Module &M) {
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm() &&
          !(Call->getCalledFunction() &&
            Call->getCalledFunction()->isIntrinsic()))
        Calls.push_back(Call);
  return Calls;
}

bool isPrinted(const Function &F) {
  return !F.isIntrinsic() && !(F.isDeclaration() && F.use_empty());
}

bool rewriteInterfaces(Module &M, function_ref<bool(CallBase &)> RewriteCall,
                       function_ref<bool(Function &)> RewriteFunction) {
  bool Changed = false;
  // Calls go first, while they can still read their callees' attributes.
  for (CallBase *Call : realCalls(M))
    Changed |= RewriteCall(*Call);
  for (Function &F : make_early_inc_range(M))
    if (isPrinted(F))
      Changed |= RewriteFunction(F);
  return Changed;
}

bool callsKernel(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->hasKernelCallingConv();
}

} // namespace nvptxopt
