// function-attrs counts an atomic access as one to its own address only,
// whatever its ordering. So a `lock(ptr)` that is not inlined becomes
// `memory(argmem: readwrite)`, and the accesses that it guards move across the
// call. Such an attribute is dropped.

#include "passes/workarounds/Locks.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/OptimizerGuards.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/IPO/Attributor.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"

using namespace llvm;

namespace nvptxopt {

bool acquiresOrReleases(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return AANoSync::isNonRelaxedAtomic(&I);
  });
}

static bool letsAccessesPass(const Function &F) {
  return !isModAndRefSet(F.getMemoryEffects().getModRef(IRMemLocation::Other));
}

bool widenEffectsOfLock(Function &F, const PassOptions &Options) {
  if (!letsAccessesPass(F) || !acquiresOrReleases(F) ||
      !isWorkaroundOn(Options, "argument-only-locks"))
    return false;
  SmallVector<Function *> Pending = {&F};
  while (!Pending.empty()) {
    Function *Next = Pending.pop_back_val();
    if (!letsAccessesPass(*Next))
      continue;
    Next->removeFnAttr(Attribute::Memory);
    for (CallBase *Call : directCallsTo(*Next))
      Pending.push_back(Call->getCaller());
  }
  return true;
}

void guardInferredEffects(PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options) {
  Callbacks.registerAfterPassCallback(
      [&Options](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (Pass == PostOrderFunctionAttrsPass::name())
          for (LazyCallGraph::Node &Node :
               *any_cast<const LazyCallGraph::SCC *>(Unit))
            widenEffectsOfLock(Node.getFunction(), Options);
      });
}

} // namespace nvptxopt
