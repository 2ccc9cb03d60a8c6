#include "passes/utils/AliasChains.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

bool shortenAliasChains(Module &M) {
  bool Changed = false;
  for (GlobalAlias &Alias : M.aliases()) {
    SmallSetVector<GlobalAlias *, 4> Chain;
    Chain.insert(&Alias);
    while (auto *Next =
               dyn_cast_if_present<GlobalAlias>(Chain.back()->getAliasee()))
      if (Next->isInterposable() || !Chain.insert(Next))
        return Changed;
    for (GlobalAlias *Link : drop_end(Chain))
      Link->setAliasee(Chain.back()->getAliasee());
    Changed |= Chain.size() > 1;
  }
  return Changed;
}

} // namespace nvptxopt
