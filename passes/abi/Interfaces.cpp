// What cannot be repaired, because the other side of the call is out of reach.

#include "passes/utils/Interfaces.h"
#include "passes/abi/SmallIntegers.h"
#include "passes/support/PassContext.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Another compiler's code meets ours only in a later link, and by a plain
/// name. Mangled and reserved names belong to one language's own conventions.
static bool mayMeetOtherCompilers(const Function &F,
                                  const PassContext &Context) {
  return !Context.options().Link.RequireDefinitions && F.hasExternalLinkage() &&
         !F.getName().starts_with("__") && demangle(F.getName()) == F.getName();
}

static void warnOfUnknownSign(const Function &F, const std::string &What,
                              PassContext &Context) {
  Context.warning(F, What + " is an integer of under 32 bits and unknown sign, "
                            "so it is not extended as code from nvcc expects; "
                            "mark it signext or zeroext, or add debug info");
}

static void checkInterface(const Function &F, PassContext &Context) {
  if (F.hasKernelCallingConv()) {
    if (!F.getReturnType()->isVoidTy())
      Context.error(F,
                    "a kernel cannot return a value; make it void, and store "
                    "the result through a pointer parameter");
    return;
  }

  // Only the side that produces a value has to extend it.
  auto Unextended = find_if(F.args(), [&](const Argument &Param) {
    return F.isDeclaration() && lacksExtension(F, Param.getArgNo() + 1);
  });
  bool UnextendedResult = !F.isDeclaration() && lacksExtension(F, 0);
  if ((Unextended == F.arg_end() && !UnextendedResult &&
       !F.hasStructRetAttr()) ||
      !mayMeetOtherCompilers(F, Context))
    return;

  if (Unextended != F.arg_end())
    warnOfUnknownSign(F, describe(*Unextended), Context);
  if (UnextendedResult)
    warnOfUnknownSign(F, "the result", Context);
  if (F.hasStructRetAttr())
    Context.warning(F, "sret returns the result through an extra pointer, but "
                       "code from nvcc expects it as a value; return the "
                       "aggregate directly");
}

bool checkInterfaces(Module &M, PassContext &Context) {
  for (const Function &F : M)
    if (isPrinted(F))
      checkInterface(F, Context);
  return false;
}

} // namespace nvptxopt
