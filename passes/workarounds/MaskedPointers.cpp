// Address-space inference gives the result of llvm.ptrmask the space of its
// operand, fails to rebuild it there, and leaves its users with an empty
// operand. As an offset from that operand, the mask keeps both its value and
// its space.

#include "passes/workarounds/InferenceFaults.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

bool expandPointerMasks(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "masked-pointers"))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::ptrmask ||
        Call->getType()->getPointerAddressSpace() != 0)
      continue;
    IRBuilder<> Builder(Call);
    Value *Pointer = Call->getArgOperand(0), *Mask = Call->getArgOperand(1);
    Value *Cleared =
        Builder.CreateAnd(Builder.CreatePtrToInt(Pointer, Mask->getType()),
                          Builder.CreateNot(Mask));
    Call->replaceAllUsesWith(
        Builder.CreatePtrAdd(Pointer, Builder.CreateNeg(Cleared)));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
