// Every visible device function costs the driver time to compile, and keeps the
// optimiser from specialising it. With --internalize, only kernels, --export
// names and the variables that the host reaches stay visible; what they do not
// use is dropped.

#include "passes/nvvm/Annotations.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/KeepAlive.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace nvptxopt {

using Symbols = SetVector<GlobalValue *>;

/// Textures, surfaces and managed variables are bound by name.
static void addHostVariables(Module &M, Symbols &Visible) {
  for (GlobalVariable &Variable : M.globals())
    if (Variable.isExternallyInitialized() && !Variable.hasLocalLinkage())
      Visible.insert(&Variable);
  if (const NamedMDNode *List = M.getNamedMetadata(AnnotationList))
    for (const MDNode *Entry : List->operands())
      if (Entry->getNumOperands() != 0)
        if (auto *Variable = mdconst::dyn_extract_or_null<GlobalVariable>(
                Entry->getOperand(0)))
          Visible.insert(Variable);
}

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
  addHostVariables(M, Visible);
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
