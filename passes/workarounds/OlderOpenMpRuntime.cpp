// openmp-opt knows a parallel region only by LLVM 22's entry point. In an older
// run time it finds none, and removes the threads that would run them. It
// leaves a module without the flag "openmp" alone, so that flag is removed.

#include "passes/workarounds/OlderOpenMpRuntime.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

bool hideOlderOpenMpRuntime(Module &M, const PassOptions &Options) {
  constexpr StringLiteral OpenMpFlag = "openmp";
  const Function *Start = M.getFunction("__kmpc_target_init");
  if (!Start || Start->isDeclaration() || !M.getModuleFlag(OpenMpFlag) ||
      M.getFunction("__kmpc_parallel_60") ||
      !isWorkaroundOn(Options, "older-openmp-runtime"))
    return false;
  NamedMDNode &Flags = *M.getModuleFlagsMetadata();
  SmallVector<MDNode *> All(Flags.operands());
  Flags.clearOperands();
  for (MDNode *Flag : All)
    if (cast<MDString>(Flag->getOperand(1))->getString() != OpenMpFlag)
      Flags.addOperand(Flag);
  return true;
}

} // namespace nvptxopt
