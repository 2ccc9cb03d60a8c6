#include "passes/workarounds/InlinerGuard.h"
#include "passes/workarounds/OptimizerGuards.h"

#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/IPO/Inliner.h"
#include "llvm/Transforms/IPO/ModuleInliner.h"

using namespace llvm;

namespace nvptxopt {

/// The inliner also honours an attribute that only the callee has.
static bool passesByval(const CallBase &Call) {
  return any_of(Call.args(), [&](const Use &Argument) {
    return Call.isByValArgument(Argument.getOperandNo());
  });
}

static void prepareCallsIn(Function &F, const PassOptions &Options) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !passesByval(*Call))
      continue;
    keepPaddingWhenInlined(*Call, Options);
    if (Function *Callee = Call->getCalledFunction())
      keepCopyWhenInlined(*Callee, Options);
  }
}

void guardInliners(PassInstrumentationCallbacks &Callbacks,
                   const PassOptions &Options) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [&Options](StringRef Pass, const Any &Unit) {
        if (Pass == InlinerPass::name())
          for (LazyCallGraph::Node &Node :
               *any_cast<const LazyCallGraph::SCC *>(Unit))
            prepareCallsIn(Node.getFunction(), Options);
        else if (Pass == AlwaysInlinerPass::name() ||
                 Pass == ModuleInlinerPass::name())
          for (const Function &F : *any_cast<const Module *>(Unit))
            prepareCallsIn(const_cast<Function &>(F), Options);
      });
}

} // namespace nvptxopt
