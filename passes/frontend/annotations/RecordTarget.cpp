// The target comes from flags as often as from the module. Written into the
// functions' attributes, it reaches whoever reads the IR next.

#include "passes/support/PassContext.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

bool recordTarget(Module &M, PassContext &Context) {
  const GpuTarget &Target = Context.target();
  std::string Features =
      "+ptx" + utostr(Target.minimumPtx()) + ",+" + Target.Cpu;
  bool Changed = false;
  for (Function &F : M) {
    if (F.isDeclaration() && !F.hasFnAttribute("target-cpu"))
      continue;
    if (F.getFnAttribute("target-cpu").getValueAsString() == Target.Cpu &&
        !Target.PtxIsFixed)
      continue;
    AttributeList Before = F.getAttributes();
    F.addFnAttr("target-cpu", Target.Cpu);
    F.addFnAttr("target-features", Features);
    Changed |= F.getAttributes() != Before;
  }
  return Changed;
}

} // namespace nvptxopt
