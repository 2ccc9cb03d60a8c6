// In NVVM IR a shared variable's initial value means nothing, and frontends
// write zero for none. This pass says so while the input is still on its own,
// so that no kernel spends time on clearing the variable.

#include "passes/frontend/dialect/Producer.h"
#include "passes/nvvm/SharedVariables.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

bool forgetNvvmSharedZeros(Module &M, PassContext &Context) {
  if (producerOf(M) != Producer::Nvvm)
    return false;
  bool Changed = false;
  for (GlobalVariable &Variable : M.globals())
    if (sharedStartOf(Variable) == SharedStart::Zero) {
      Context.remark(Variable, "in NVVM IR, the initial value of " +
                                   describe(Variable) + " means nothing");
      forgetInitialValue(Variable);
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
