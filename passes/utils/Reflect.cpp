#include "passes/utils/Reflect.h"
#include "passes/nvvm/Marks.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

static bool setting(std::optional<bool> Option, const Module &M, StringRef Flag,
                    bool Default) {
  const auto *Stated =
      mdconst::dyn_extract_or_null<ConstantInt>(M.getModuleFlag(Flag));
  return Option.value_or(Stated ? !Stated->isZero() : Default);
}

bool flushesToZero(const Module &M, const MathOptions &Options) {
  return setting(Options.FlushToZero, M, FlushToZeroFlag, false);
}

static std::optional<unsigned> answer(StringRef Query, const Module &M,
                                      const PassOptions &Options) {
  const MathOptions &Math = Options.Math;
  if (Query == "__CUDA_FTZ")
    return flushesToZero(M, Math);
  if (Query == "__CUDA_PREC_SQRT")
    return setting(Math.PreciseSqrt, M, "nvvm-reflect-prec-sqrt", true);
  if (Query == "__CUDA_PREC_DIV")
    return setting(Math.PreciseDivision, M, "nvvm-reflect-prec-div", true);
  if (Query == "__CUDA_ARCH")
    return Options.Target.sm() * 10;
  return std::nullopt;
}

static bool foldQuery(CallInst &Call, const PassContext &Context) {
  StringRef Query;
  if (Call.arg_size() != 1 || !Call.getType()->isIntegerTy(32) ||
      !getConstantStringInfo(Call.getArgOperand(0)->stripPointerCasts(),
                             Query)) {
    Context.error(Call, "__nvvm_reflect takes one string literal and returns "
                        "an int; pass the name directly");
    return false;
  }
  std::optional<unsigned> Answer =
      answer(Query, *Call.getModule(), Context.options());
  if (Answer)
    replaceAndRecursivelySimplify(&Call,
                                  ConstantInt::get(Call.getType(), *Answer));
  return Answer.has_value();
}

bool foldReflection(Module &M, const PassContext &Context) {
  SmallSetVector<Function *, 8> Folded;
  bool Changed = false;
  for (StringRef Name :
       {"__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"}) {
    Function *Reflect = M.getFunction(Name);
    if (!Reflect || !isMissing(*Reflect))
      continue;
    for (CallBase *Call : directCallsTo(*Reflect))
      if (auto *Invoke = dyn_cast<InvokeInst>(Call))
        Folded.insert(changeToCall(Invoke)->getFunction());
    for (WeakVH &User : SmallVector<WeakVH>(Reflect->users())) {
      auto *Call = dyn_cast_or_null<CallInst>(User);
      if (!Call || Call->getCalledOperand() != Reflect)
        continue;
      Function *Caller = Call->getFunction();
      if (!foldQuery(*Call, Context))
        continue;
      Folded.insert(Caller);
      // Simplifying has erased the call unless it claims side effects.
      if (User)
        Call->eraseFromParent();
    }
    Reflect->removeDeadConstantUsers();
    if (Reflect->use_empty()) {
      Reflect->eraseFromParent();
    } else if (!all_of(Reflect->uses(), isCalleeOfCall)) {
      Context.error("the address of " + Name +
                    " is taken, but it can only be "
                    "called directly");
      // LLVM's own pass would end the process on finding it.
      Reflect->setName(Name + "_address");
      Reflect->addFnAttr(mark::ReportedMissing);
      Changed = true;
    }
  }
  for (Function *F : Folded)
    removeUnreachableBlocks(*F);
  return Changed || !Folded.empty();
}

} // namespace nvptxopt
