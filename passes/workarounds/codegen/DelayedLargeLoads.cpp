// The back end's own clean-up can leave a large load with a store as its only
// user, and it then delays the load until the store. It does not look through
// `freeze`, which costs nothing.

#include "passes/workarounds/LargeValues.h"
#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool isOnlyTakenApart(const LoadInst &Load) {
  return all_of(Load.users(), IsaPred<ExtractValueInst, ExtractElementInst>);
}

void pinLargeLoads(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && isCopiedByLoop(Load->getType(), F.getDataLayout()) &&
          !isOnlyTakenApart(*Load)) {
        Load->setMetadata(LLVMContext::MD_noundef, nullptr);
        auto *Pinned = new FreezeInst(Load, "", std::next(Load->getIterator()));
        Load->replaceUsesWithIf(
            Pinned, [&](const Use &U) { return U.getUser() != Pinned; });
      }
}

} // namespace nvptxopt
