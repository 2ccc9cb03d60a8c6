// PTX has no tail calls, so `...` cannot be handed on. This must be reported
// before any signature changes, because such a change drops `musttail`.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

bool checkForwardedVariadics(Module &M, PassContext &Context) {
  for (CallBase *Call : realCalls(M))
    if (Call->isMustTailCall() && Call->getFunctionType()->isVarArg())
      Context.error(*Call,
                    "a musttail call cannot forward variadic arguments in "
                    "PTX; pass a va_list instead");
  return false;
}

} // namespace nvptxopt
