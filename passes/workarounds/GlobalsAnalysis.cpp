// GlobalsAA sums up what a call may do to memory from the loads and stores in
// the callee. That goes wrong in two ways:
//
// - In a cycle of calls, it asks only of one function whether the body is
//   `optnone` or may be replaced in the link.
// - It overlooks that an acquire or a release stands for the accesses of other
//   threads, to variables that the callee never names.
//
// It does give up on a cycle whose functions are all `optnone` and promise
// nothing about memory. Such functions are dressed like that while it runs.

#include "passes/workarounds/Locks.h"
#include "passes/workarounds/OptimizerGuards.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace nvptxopt {

using SavedAttributes = SmallVector<std::pair<Function *, AttributeList>>;

static bool isMisjudged(const Function &F, bool IsInCycle,
                        const PassOptions &Options) {
  return (IsInCycle && F.hasOptNone() &&
          isWorkaroundOn(Options, "optnone-in-cycles")) ||
         (IsInCycle && !F.isDefinitionExact() &&
          isWorkaroundOn(Options, "weak-in-cycles")) ||
         (acquiresOrReleases(F) &&
          isWorkaroundOn(Options, "globals-across-locks"));
}

static SavedAttributes hideMisjudgedFunctions(Module &M,
                                              const PassOptions &Options) {
  SavedAttributes Saved;
  CallGraph Calls(M);
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle) {
    if (none_of(*Cycle, [&](const CallGraphNode *Node) {
          const Function *F = Node->getFunction();
          return F && isMisjudged(*F, Cycle->size() > 1, Options);
        }))
      continue;
    for (const CallGraphNode *Node : *Cycle) {
      Function *F = Node->getFunction();
      assert(F && "the nodes for unknown code are in no cycle");
      Saved.emplace_back(F, F->getAttributes());
      F->addFnAttr(Attribute::OptimizeNone);
      F->removeFnAttr(Attribute::Memory);
    }
  }
  return Saved;
}

void guardGlobalsAnalysis(PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options) {
  auto Saved = std::make_shared<SavedAttributes>();
  auto Computes = [](StringRef Name) {
    return Name == GlobalsAA::name() || Name == RecomputeGlobalsAAPass::name();
  };
  auto Hide = [=, &Options](StringRef Name, const Any &Unit) {
    if (Computes(Name))
      *Saved = hideMisjudgedFunctions(
          const_cast<Module &>(*any_cast<const Module *>(Unit)), Options);
  };
  auto Restore = [=](StringRef Name, const auto &...) {
    if (Computes(Name))
      for (auto [F, Attributes] : std::exchange(*Saved, {}))
        F->setAttributes(Attributes);
  };
  Callbacks.registerBeforeAnalysisCallback(Hide);
  Callbacks.registerAfterAnalysisCallback(Restore);
  Callbacks.registerBeforeNonSkippedPassCallback(Hide);
  Callbacks.registerAfterPassCallback(Restore);
}

} // namespace nvptxopt
