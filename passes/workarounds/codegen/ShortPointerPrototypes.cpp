// The prototype of an indirect call declares every pointer with 64 bits, and
// ptxas then rejects a 32-bit one. An integer of that size is the same in PTX,
// so the callee needs no change.

#include "passes/utils/Signature.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

bool passShortPointersAsIntegers(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "short-pointer-prototypes"))
    return false;
  const DataLayout &Layout = F.getDataLayout();
  auto Replace = [&](Type *&Ty) {
    if (Ty->isPointerTy() &&
        Layout.getPointerTypeSizeInBits(Ty) < Layout.getPointerSizeInBits())
      Ty = Layout.getIntPtrType(Ty);
  };
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || Call->isInlineAsm() || Call->getCalledFunction())
      continue;
    Signature New(*Call->getFunctionType());
    Replace(New.Result);
    for_each(New.Params, Replace);
    if (New == Signature(*Call->getFunctionType()))
      continue;
    changeCall(*Call, New, [](IRBuilderBase &Builder, Value *V, Type *To) {
      return Builder.CreateBitOrPointerCast(V, To);
    });
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
