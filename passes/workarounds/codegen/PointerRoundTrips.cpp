// Address-space inference looks through an inttoptr of a ptrtoint, but does not
// visit the pair again when it learns more about the pointer. In a loop, the
// result then keeps the space of the first turn. The pair changes nothing, so
// its users get the pointer itself, as they do after InstCombine.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

bool foldPointerRoundTrips(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "pointer-round-trips"))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    Value *Pointer;
    if (!match(&I, m_IntToPtr(m_PtrToIntSameSize(F.getDataLayout(),
                                                 m_Value(Pointer)))) ||
        Pointer->getType() != I.getType() || Pointer == &I)
      continue;
    I.replaceAllUsesWith(Pointer);
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
