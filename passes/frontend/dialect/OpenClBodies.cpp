// So that OpenCL kernels can call each other, clang 22 puts each one's body in
// a noinline function and leaves a stub that calls it. That costs a call, a
// copy of each struct parameter, and all that is known about a kernel's
// parameters. The body goes back into the stub; the function stays for other
// callers.

#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {

/// The inliner keeps the meaning of `byval` and `noalias` with a copy and with
/// metadata. Neither is needed for a parameter that the stub only passes on and
/// that has the attribute itself.
static void handOverParameters(CallBase &Call, Function &Body) {
  for (Argument &Inner : Body.args()) {
    unsigned Index = Inner.getArgNo();
    auto *Outer = dyn_cast<Argument>(Call.getArgOperand(Index));
    if (!Outer || !Outer->hasOneUse() || !Outer->getType()->isPointerTy())
      continue;
    if (Outer->hasNoAliasAttr())
      Inner.removeAttr(Attribute::NoAlias);
    if (!Outer->hasByValAttr() || !Inner.hasByValAttr() ||
        Outer->getParamByValType() != Inner.getParamByValType() ||
        Outer->getParamAlign() != Inner.getParamAlign() ||
        isGridConstant(*Outer))
      continue;
    Inner.removeAttr(Attribute::ByVal);
    Call.removeParamAttr(Index, Attribute::ByVal);
    // What the body does to its copy, the kernel now does to its parameter.
    for (auto Kind : {Attribute::ReadOnly, Attribute::ReadNone,
                      Attribute::WriteOnly, Attribute::Captures})
      if (Outer->getAttribute(Kind) != Inner.getAttribute(Kind))
        Outer->removeAttr(Kind);
  }
}

static bool inlineBody(Function &Stub, Function &Body) {
  SmallVector<CallBase *> Calls = directCallsTo(Body);
  auto Own = find_if(Calls, [&](CallBase *Call) {
    return Call->getFunction() == &Stub && Call->getParent()->isEntryBlock() &&
           Call->getCalledFunction();
  });
  InlineFunctionInfo Info;
  if (Own == Calls.end() || !isInlineViable(Body).isSuccess() ||
      !CanInlineCallSite(**Own, Info).isSuccess())
    return false;

  AttributeList Attributes = Body.getAttributes();
  handOverParameters(**Own, Body);
  InlineFunctionImpl(**Own, Info);
  Body.setAttributes(Attributes);
  Body.removeFnAttr(Attribute::NoInline);
  if (Stub.hasFnAttribute(Attribute::Memory))
    Stub.setMemoryEffects(Stub.getMemoryEffects() | Body.getMemoryEffects());
  return true;
}

bool inlineOpenClBodies(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &Body : M) {
    StringRef Name = Body.getName();
    if (!Name.consume_front("__clang_ocl_kern_imp_") || Body.isDeclaration() ||
        Body.isInterposable() || Body.hasOptNone() ||
        !Body.hasFnAttribute(Attribute::NoInline))
      continue;
    Function *Stub = M.getFunction(Name);
    if (!Stub || !Stub->hasKernelCallingConv() || !inlineBody(*Stub, Body))
      continue;
    Context.remark(*Stub, describe(Body) + " is inlined into its kernel");
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
