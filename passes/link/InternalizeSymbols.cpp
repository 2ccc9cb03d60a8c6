// Every visible device function costs the driver time to compile, and keeps the
// optimiser from specialising it. With --internalize, only kernels, --export
// names and the variables that the host reaches stay visible; what they do not
// use is dropped.

#include "passes/link/HostSymbols.h"
#include "passes/link/KeepAlive.h"
#include "passes/link/library/AllocationOperators.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace nvptxopt {

using Symbols = SetVector<GlobalValue *>;

static void addExports(Module &M, Symbols &Visible, PassContext &Context) {
  for (const std::string &Name : Context.options().Link.Exports) {
    GlobalValue *Symbol = M.getNamedValue(Name);
    if (Symbol && !Symbol->isDeclarationForLinker())
      Visible.insert(Symbol);
    else
      Context.error("--export names '" + Name +
                    "', which the module does not define; give the name as "
                    "the IR spells it");
  }
}

bool internalizeSymbols(Module &M, PassContext &Context) {
  Symbols Visible(from_range, kernelsOf(M));
  Visible.insert_range(symbolsOfHost(M));
  // All modules of a program must agree on these.
  if (!Context.options().Link.RequireDefinitions)
    for (Function &F : M)
      if (isAllocationOperator(F.getName()))
        Visible.insert(&F);
  addExports(M, Visible, Context);
  bool Changed = keepAlive(M, Visible.getArrayRef(), Context);

  // A group would keep all its members visible, and PTX has no use for it.
  for (GlobalObject &Object : M.global_objects()) {
    Changed |= Object.hasComdat();
    Object.setComdat(nullptr);
  }
  Changed |= internalizeModule(M, [&](const GlobalValue &Symbol) {
    return Visible.contains(const_cast<GlobalValue *>(&Symbol));
  });
  ModuleAnalysisManager Unused;
  Changed |= !GlobalDCEPass().run(M, Unused).areAllPreserved();
  return Changed;
}

} // namespace nvptxopt
