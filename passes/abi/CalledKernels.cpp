// PTX cannot call an entry. Calls go to a device function with the kernel's
// body instead, and the kernel itself stays as it is.

#include "passes/abi/Copies.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// The caller's launch decides the thread indices, not the kernel's own bounds.
static void forgetLaunchBounds(Function &Body) {
  for (const Bound &Which : AllBounds)
    setBound(Body, Which, {});
  for (Instruction &I : instructions(Body))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getCalledFunction()->getName().starts_with(
                    "llvm.nvvm.read.ptx.sreg.")) {
      Call->removeRetAttr(Attribute::Range);
      Call->setMetadata(LLVMContext::MD_range, nullptr);
    }
}

static void makeDeviceFunction(Function &Body) {
  Body.setCallingConv(CallingConv::C);
  Body.setLinkage(GlobalValue::InternalLinkage);
  Body.setDLLStorageClass(GlobalValue::DefaultStorageClass);
  Body.removeFnAttr("kernel");
  // clang marks every kernel noinline.
  if (!Body.hasOptNone())
    Body.removeFnAttr(Attribute::NoInline);
  for (Argument &Param : Body.args())
    Body.removeParamAttr(Param.getArgNo(), "nvvm.grid_constant");
  relaxMustTailCallsIn(Body);
  forgetLaunchBounds(Body);
}

bool redirectKernelCalls(Module &M, PassContext &Context) {
  // Bodies are copied first, since the copies may call kernels too.
  SmallVector<std::pair<Function *, Function *>> Bodies;
  for (Function &Kernel : M) {
    SmallVector<CallBase *> Calls;
    if (Kernel.hasKernelCallingConv())
      Calls = directCallsTo(Kernel);
    if (Calls.empty())
      continue;
    if (Kernel.isDeclaration()) {
      if (!Context.hasParameter("quiet"))
        Context.error(
            *Calls.front(),
            "the kernel " + describe(Kernel) +
                " is called, which needs its body; add the input that "
                "defines it");
    } else if (Function *Body =
                   copyOf(Kernel, "it is a kernel that is called", Context)) {
      Body->setName(Kernel.getName() + "$body");
      makeDeviceFunction(*Body);
      Bodies.emplace_back(&Kernel, Body);
    }
  }

  for (auto [Kernel, Body] : Bodies)
    for (CallBase *Call : directCallsTo(*Kernel)) {
      Context.remark(*Call, "the call to the kernel " + describe(*Kernel) +
                                " goes to a device function with its body");
      Call->setCalledOperand(Body);
      Call->setCallingConv(Body->getCallingConv());
      relaxMustTail(*Call);
    }
  return !Bodies.empty();
}

} // namespace nvptxopt
