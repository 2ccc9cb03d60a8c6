// LLVM unrolls a loop of unknown length by splitting off a remainder, which
// would send the threads of a block to different copies of a barrier. So it
// ignores `#pragma unroll N` on a loop with a convergent operation. Here each
// copy keeps its exit test instead: turn k runs in copy k % N for every thread,
// so the threads that met before still meet.

#include "passes/optimizer/LoopFacts.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace nvptxopt {

/// LLVM's own limit for what a pragma may make.
constexpr uint64_t MostUnrolledInstructions = 16384;

static bool isLeftToUs(const Loop &L, const TargetTransformInfo &Costs) {
  if (hasUnrollTransformation(&L) != TM_ForcedByUser ||
      requestedUnrolling(L) < 2 || !L.isLoopSimplifyForm() ||
      requestedUnrolling(L) * sizeOf(L) > MostUnrolledInstructions)
    return false;
  UnrollCostEstimator Body(&L, Costs, SmallPtrSet<const Value *, 1>(), 0);
  return Body.canUnroll() && Body.Convergence == ConvergenceKind::Uncontrolled;
}

PreservedAnalyses unrollConvergentLoops(Function &F,
                                        FunctionAnalysisManager &Analyses) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  const TargetTransformInfo &Costs = Analyses.getResult<TargetIRAnalysis>(F);
  bool Changed = false;
  // Inner loops go first, since unrolling may copy or delete them.
  SmallVector<Loop *, 4> OuterFirst = Loops.getLoopsInPreorder();
  for (Loop *L : reverse(OuterFirst)) {
    if (!isLeftToUs(*L, Costs))
      continue;
    auto &Scev = Analyses.getResult<ScalarEvolutionAnalysis>(F);
    auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
    Changed |=
        formLCSSARecursively(*L->getOutermostLoop(), Dominators, &Loops, &Scev);
    UnrollLoopOptions Options{};
    Options.Count = requestedUnrolling(*L);
    LoopUnrollResult Result =
        UnrollLoop(L, Options, &Loops, &Scev, &Dominators,
                   &Analyses.getResult<AssumptionAnalysis>(F), &Costs,
                   /*ORE=*/nullptr, /*PreserveLCSSA=*/true);
    if (Result == LoopUnrollResult::PartiallyUnrolled)
      L->setLoopAlreadyUnrolled();
    Changed |= Result != LoopUnrollResult::Unmodified;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace nvptxopt
