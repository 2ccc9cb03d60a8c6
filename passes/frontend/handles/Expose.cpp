#include "passes/frontend/handles/Expose.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {

static bool mayCallItself(Function &F) {
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&F);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (Instruction &I : instructions(*Reached[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee == &F)
        return true;
      if (Callee)
        Reached.insert(Callee);
    }
  return false;
}

static bool canInline(Function *Callee) {
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
         isInlineViable(*Callee).isSuccess() && !mayCallItself(*Callee);
}

/// What is left of an inlined helper may not be legal on its own.
static bool eraseIfDead(Function &Helper) {
  if (isKernel(Helper) || !Helper.isDefTriviallyDead())
    return false;
  Helper.eraseFromParent();
  return true;
}

bool inlineCalls(ArrayRef<CallBase *> Calls, StringRef What,
                 PassContext &Context) {
  SmallSetVector<Function *, 8> Callees;
  for (CallBase *Call : SmallSetVector<CallBase *, 8>(from_range, Calls)) {
    Function *Caller = Call->getFunction(), *Callee = Call->getCalledFunction();
    InlineFunctionInfo Unused;
    if (!canInline(Callee) || !InlineFunction(*Call, Unused).isSuccess())
      continue;
    Context.remark(*Caller, describe(*Callee) + " is inlined, because " + What +
                                " passes through it");
    Callees.insert(Callee);
  }
  for (Function *Callee : Callees)
    eraseIfDead(*Callee);
  return !Callees.empty();
}

bool exposeUses(ArrayRef<Use *> Uses, StringRef What, PassContext &Context) {
  SmallVector<AllocaInst *> Slots;
  SmallVector<CallBase *> Calls;
  SmallSetVector<Function *, 4> Returning;
  for (Use *Each : Uses) {
    if (auto *Store = dyn_cast<StoreInst>(Each->getUser()))
      if (auto *Slot = dyn_cast<AllocaInst>(Store->getPointerOperand());
          Slot && Slot->isStaticAlloca() && isAllocaPromotable(Slot))
        Slots.push_back(Slot);
    if (auto *Call = dyn_cast<CallBase>(Each->getUser()))
      Calls.push_back(Call);
    if (auto *Return = dyn_cast<ReturnInst>(Each->getUser()))
      Returning.insert(Return->getFunction());
  }
  if (!Slots.empty()) {
    promoteSlots(Slots);
    return true;
  }
  for (Function *F : Returning)
    append_range(Calls, directCallsTo(*F));
  if (inlineCalls(Calls, What, Context))
    return true;
  return count_if(Returning, [](Function *F) { return eraseIfDead(*F); }) != 0;
}

} // namespace nvptxopt
