#include "passes/link/KeepAlive.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

bool keepAlive(Module &M, ArrayRef<GlobalValue *> Symbols,
               const PassContext &Context) {
  SmallVector<GlobalValue *> Listed, ToList;
  collectUsedGlobalVariables(M, Listed, /*CompilerUsed=*/false);
  collectUsedGlobalVariables(M, Listed, /*CompilerUsed=*/true);
  SmallPtrSet<GlobalValue *, 16> Safe(from_range, Listed);
  bool Changed = false;
  for (GlobalValue *Symbol : Symbols) {
    if (Symbol->isDeclarationForLinker() || !Symbol->isDiscardableIfUnused() ||
        !Safe.insert(Symbol).second)
      continue;
    if (Symbol->hasLocalLinkage())
      ToList.push_back(Symbol);
    else
      Symbol->setLinkage(
          GlobalValue::getWeakLinkage(Symbol->hasLinkOnceODRLinkage()));
    Context.remark(*Symbol, "kept " + describe(*Symbol) +
                                " for users outside the module");
    Changed = true;
  }
  if (!ToList.empty())
    appendToCompilerUsed(M, ToList);
  return Changed;
}

} // namespace nvptxopt
