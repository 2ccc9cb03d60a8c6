// The back end takes any load through a read-only, unaliased parameter for
// invariant, and selects ld.global.nc for it. A volatile load then reads a
// stale cache, or is hoisted out of its loop, and an atomic one crashes.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

bool keepOrderedLoadsCoherent(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "invariant-ordered-loads"))
    return false;
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && !Load->isSimple() &&
        I.hasMetadata(LLVMContext::MD_invariant_load)) {
      I.setMetadata(LLVMContext::MD_invariant_load, nullptr);
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
