// A ring buffer or a pair of buffers has indices that repeat after a few turns
// of a loop, however long that is. With that many turns in one, each index is a
// constant, and the array can live in registers:
//
//   for (i = 0; i < n; ++i) {          for (i = 0; i + 3 <= n; i += 3) {
//     last[i % 3] = x[i];        =>      last[0] = x[i];     ...
//     ...                                last[1] = x[i + 1]; ...
//   }                                    last[2] = x[i + 2]; ...
//                                      }
//                                      up to two more turns, unrolled too
//
// As in mark-array-loops, nothing is done if another index would keep the array
// in memory.

#include "passes/optimizer/ArrayIndices.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/Periods.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace nvptxopt {

/// For one period, before the indices fold away.
constexpr uint64_t MostUnrolledInstructions = 2048;
/// For each loop, scalar evolution reads the tests of all the loops before it.
constexpr unsigned MostLoopsInFunction = 32;

namespace {

using Rings = SmallMapVector<Loop *, PeriodicValues, 2>;

} // namespace

static UnrollCostEstimator costOf(const Loop &L,
                                  FunctionAnalysisManager &Analyses) {
  return {&L, Analyses.getResult<TargetIRAnalysis>(*L.getHeader()->getParent()),
          SmallPtrSet<const Value *, 1>(), 0};
}

/// Adds the loops that free `Array` to `Found`, if there are any that do.
static void addRingsOf(AllocaInst &Array, Rings &Found,
                       FunctionAnalysisManager &Analyses) {
  Function &F = *Array.getFunction();
  Rings With;
  size_t LoopsInAll = Found.size();
  auto IsPeriodic = [&](Value &V) {
    auto *I = dyn_cast<Instruction>(&V);
    Loop *L = I ? Analyses.getResult<LoopAnalysis>(F).getLoopFor(I->getParent())
                : nullptr;
    if (!L || !L->isInnermost() || !L->isLoopSimplifyForm() ||
        hasUnrollTransformation(L) != TM_Unspecified)
      return false;
    auto *Earlier = Found.find(L);
    if (Earlier == Found.end() && !With.contains(L) &&
        ++LoopsInAll > MostLoopsInFunction)
      return false;
    PeriodicValues SoFar =
        Earlier != Found.end()
            ? Earlier->second
            : PeriodicValues(*L,
                             Analyses.getResult<ScalarEvolutionAnalysis>(F));
    return With.try_emplace(L, SoFar).first->second.add(*I);
  };
  if (!hasFoldableIndices(Array, IsPeriodic, [](PHINode &) { return false; }))
    return;
  for (const auto &[L, Values] : With)
    if (Values.period() * sizeOf(*L) > MostUnrolledInstructions ||
        !costOf(*L, Analyses).canUnroll())
      return;
  for (const auto &[L, Values] : With)
    if (Values.period() > 1)
      Found.insert_or_assign(L, Values);
}

static void unroll(Loop &L, unsigned Period, ArrayRef<WeakVH> Phis,
                   FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Scev = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  formLCSSARecursively(*L.getOutermostLoop(), Dominators, &Loops, &Scev);
  auto Repeats = [&](Loop &Body, unsigned Count, Loop **Remainder) {
    UnrollLoopOptions Options{};
    Options.Count = Count;
    Options.Force = true;
    Options.Runtime = Remainder;
    Options.SCEVExpansionBudget = SCEVCheapExpansionBudget;
    return UnrollLoop(&Body, Options, &Loops, &Scev, &Dominators,
                      &Analyses.getResult<AssumptionAnalysis>(F),
                      &Analyses.getResult<TargetIRAnalysis>(F), /*ORE=*/nullptr,
                      /*PreserveLCSSA=*/true,
                      Remainder) == LoopUnrollResult::PartiallyUnrolled;
  };
  // Without a remainder, each copy keeps its exit test, as barriers need.
  bool IsConvergent = costOf(L, Analyses).Convergence != ConvergenceKind::None;
  Loop *Remainder = nullptr;
  if (!Repeats(L, Period, IsConvergent ? nullptr : &Remainder))
    return;
  L.setLoopAlreadyUnrolled();
  // The remainder has fewer turns than a period, which LLVM does not always
  // see.
  if (Remainder && (Period == 2 || Repeats(*Remainder, Period - 1, nullptr)))
    breakLoopBackedge(Remainder, Dominators, Scev, Loops, /*MSSA=*/nullptr);
  Scev.forgetTopmostLoop(&L);
  // Each of these now has the same value whenever the header runs.
  for (Value *Left : Phis)
    if (auto *Phi = cast_or_null<PHINode>(Left))
      if (auto *Start = dyn_cast<Constant>(
              Phi->getIncomingValueForBlock(L.getLoopPredecessor())))
        replaceAndRecursivelySimplify(Phi, Start);
}

PreservedAnalyses unrollRingLoops(Function &F,
                                  FunctionAnalysisManager &Analyses) {
  if (F.hasOptSize())
    return PreservedAnalyses::all();
  Rings Found;
  for (AllocaInst *Array : smallArraysOf(F))
    addRingsOf(*Array, Found, Analyses);
  // Unrolling one loop may delete instructions of the next.
  SmallVector<SmallVector<WeakVH>, 2> Phis;
  for (PeriodicValues &Values : Found.values())
    Phis.push_back(Values.restateAsPhis());
  for (auto [Ring, ItsPhis] : zip(Found, Phis))
    unroll(*Ring.first, Ring.second.period(), ItsPhis, Analyses);
  return Found.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace nvptxopt
