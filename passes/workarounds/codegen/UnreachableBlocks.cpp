// An instruction in an unreachable block may be its own operand, which crashes
// the back end.

#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptxopt {

void removeUnreachableCode(Module &M) {
  for (Function &F : M)
    if (!F.isDeclaration())
      EliminateUnreachableBlocks(F);
}

} // namespace nvptxopt
