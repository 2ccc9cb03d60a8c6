// globalopt turns an internal variable of the generic space into an alloca if
// only one function uses it, and always writes it before reading. But many
// threads run that function, and may talk through the variable:
//
//   found = 0; barrier(); if (mine) found = 1; barrier(); use(found);
//
// It does so only in a `norecurse` function, and has no other use for that
// mark, which is therefore lifted while it runs.

#include "passes/workarounds/OptimizerGuards.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"

using namespace llvm;

namespace nvptxopt {

static bool mayBecomeAlloca(const GlobalVariable &Variable) {
  return Variable.hasLocalLinkage() && !Variable.isConstant() &&
         Variable.getAddressSpace() ==
             Variable.getDataLayout().getAllocaAddrSpace();
}

void guardGlobalOptimizer(PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options) {
  // The pass may delete functions.
  auto Lifted = std::make_shared<SmallVector<WeakVH>>();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Lifted, &Options](StringRef Pass, const Any &Unit) {
        if (Pass != GlobalOptPass::name() ||
            !isWorkaroundOn(Options, "localized-variables"))
          return;
        auto &M = const_cast<Module &>(*any_cast<const Module *>(Unit));
        if (none_of(M.globals(), mayBecomeAlloca))
          return;
        for (Function &F : M)
          if (F.doesNotRecurse()) {
            F.removeFnAttr(Attribute::NoRecurse);
            Lifted->emplace_back(&F);
          }
      });
  Callbacks.registerAfterPassCallback(
      [Lifted](StringRef Pass, const Any &, const PreservedAnalyses &) {
        if (Pass == GlobalOptPass::name())
          for (Value *Left : std::exchange(*Lifted, {}))
            if (auto *F = cast_or_null<Function>(Left))
              F->setDoesNotRecurse();
      });
}

} // namespace nvptxopt
