// GlobalsAA skips the body of an `optnone` function, and goes by its attributes
// instead. But in a cycle of calls it reads the attributes of only one
// function, so the stores of another are lost. The mark is lifted while that
// analysis runs.

#include "passes/workarounds/OptNoneCycles.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace nvptxopt {

static SmallVector<Function *> optNoneFunctionsInCycles(Module &M) {
  SmallVector<Function *> Found;
  if (none_of(M, std::mem_fn(&Function::hasOptNone)))
    return Found;
  CallGraph Calls(M);
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
    for (CallGraphNode *Node : *Cycle)
      if (Function *F = Node->getFunction();
          F && F->hasOptNone() && Cycle->size() > 1)
        Found.push_back(F);
  return Found;
}

void guardGlobalsAnalysis(PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options) {
  auto Lifted = std::make_shared<SmallVector<Function *>>();
  auto Computes = [](StringRef Name) {
    return Name == GlobalsAA::name() || Name == RecomputeGlobalsAAPass::name();
  };
  auto Lift = [=, &Options](StringRef Name, const Any &Unit) {
    if (!Computes(Name) || !isWorkaroundOn(Options, "optnone-in-cycles"))
      return;
    *Lifted = optNoneFunctionsInCycles(
        const_cast<Module &>(*any_cast<const Module *>(Unit)));
    for (Function *F : *Lifted)
      F->removeFnAttr(Attribute::OptimizeNone);
  };
  auto Restore = [=](StringRef Name, const auto &...) {
    if (Computes(Name))
      for (Function *F : std::exchange(*Lifted, {}))
        F->addFnAttr(Attribute::OptimizeNone);
  };
  Callbacks.registerBeforeAnalysisCallback(Lift);
  Callbacks.registerAfterAnalysisCallback(Restore);
  Callbacks.registerBeforeNonSkippedPassCallback(Lift);
  Callbacks.registerAfterPassCallback(Restore);
}

} // namespace nvptxopt
