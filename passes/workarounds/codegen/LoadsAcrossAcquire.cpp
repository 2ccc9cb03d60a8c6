// The vectoriser lets one load pass any other, even an acquire load that guards
// it. An empty piece of assembly that may write memory stops it.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

bool fenceAcquireLoads(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "loads-across-acquire"))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && isAcquireOrStronger(Load->getOrdering())) {
      IRBuilder<> Builder(Load->getNextNode());
      Builder.CreateCall(InlineAsm::get(
          FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/false), "",
          "~{memory}", /*hasSideEffects=*/true));
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
