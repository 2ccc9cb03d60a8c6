#include "tool/nvvm/Habits.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/Diagnostic.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Callers look for the words of this warning.
static void overrideNoInline(Function &Kernel) {
  if (!Kernel.hasFnAttribute(Attribute::NoInline) || Kernel.hasOptNone())
    return;
  Kernel.removeFnAttr(Attribute::NoInline);
  Kernel.getContext().diagnose(SourceDiagnostic(
      DS_Warning, &Kernel,
      "overriding noinline attribute, which is for device functions"));
}

void followLibNvvm(Module &M) {
  for (Function &F : M)
    if (isKernel(F))
      overrideNoInline(F);
}

} // namespace nvptxopt
