// LLVM drops an unused linkonce or internal definition, trusting that whoever
// needs one has a copy. But the host finds kernels and variables by name, and
// Numba hands over function bodies as linkonce_odr. This pass pins those, and
// lets inline functions that the module itself uses go as usual.

#include "passes/link/HostSymbols.h"
#include "passes/link/KeepAlive.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

using namespace llvm;

namespace nvptxopt {

bool keepVisibleSymbols(Module &M, PassContext &Context) {
  auto Wanted = to_vector_of<GlobalValue *>(kernelsOf(M));
  // Without an entry point of any kind, the module is a set of bodies.
  bool KeepAll = Wanted.empty() && none_of(M, [](const Function &F) {
                   return !F.isDeclaration() && !F.isDiscardableIfUnused();
                 });
  SetVector<GlobalValue *> OfHost = symbolsOfHost(M);
  // A C++ frontend emits an inline function only where it is used.
  for (GlobalValue &Symbol : M.global_values())
    if (Symbol.hasLinkOnceLinkage() &&
        (KeepAll || Symbol.hasZeroLiveUses() || OfHost.contains(&Symbol)))
      Wanted.push_back(&Symbol);
  return keepAlive(M, Wanted, Context);
}

} // namespace nvptxopt
