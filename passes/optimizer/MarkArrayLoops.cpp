// An array lives in registers only if every index into it is a constant, and
// otherwise in local memory, which is as slow as global memory:
//
//   float acc[96];
//   for (int i = 0; i < 96; ++i) acc[i] += ...;
//
// LLVM's budget for full unrolling does not know what is at stake. This pass
// finds the loops that an array's indices depend on. If unrolling them makes
// all of its indices constant, it asks for that; if even one would stay, it
// asks for nothing, since the array would stay too.

#include "passes/optimizer/ArrayIndices.h"
#include "passes/optimizer/LoopFacts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

/// For one nest, before the address arithmetic folds away.
constexpr uint64_t MostUnrolledInstructions = 8192;
/// A loop that may end sooner keeps a test in each copy.
constexpr unsigned MostUncertainTrips = 32;

namespace {

/// Finds the loops that stand between one array and registers.
class IndexingLoops {
public:
  IndexingLoops(LoopInfo &Loops, ScalarEvolution &Scev)
      : Loops(Loops), Scev(Scev) {}

  /// Whether unrolling can free the array, at a bearable size.
  bool find(AllocaInst &Array);
  bool request() const;

private:
  bool addLoopOf(const PHINode &Phi);
  uint64_t unrolledSize(const Loop &L) const;

  LoopInfo &Loops;
  ScalarEvolution &Scev;
  SmallMapVector<Loop *, unsigned, 8> Trips;
};

} // namespace

bool IndexingLoops::addLoopOf(const PHINode &Phi) {
  Loop *L = Loops.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent())
    return false;
  unsigned Count = Scev.getSmallConstantMaxTripCount(L);
  unsigned Asked = requestedUnrolling(*L);
  if (!Count || (hasUnrollTransformation(L) & TM_Disable) ||
      (Asked && Asked < Count) ||
      (Count > MostUncertainTrips && !Scev.getSmallConstantTripCount(L)))
    return false;
  Trips.insert({L, Count});
  return true;
}

uint64_t IndexingLoops::unrolledSize(const Loop &L) const {
  uint64_t Size = sizeOf(L);
  for (const Loop *Inner : L)
    Size = SaturatingAdd(Size - sizeOf(*Inner), unrolledSize(*Inner));
  unsigned Copies = std::max(
      {1U, Trips.lookup(const_cast<Loop *>(&L)), requestedUnrolling(L)});
  return SaturatingMultiply<uint64_t>(Size, Copies);
}

bool IndexingLoops::find(AllocaInst &Array) {
  if (!hasFoldableIndices(
          Array, [](Value &) { return false; },
          [&](PHINode &Phi) { return addLoopOf(Phi); }))
    return false;
  // Loops around these repeat them as often as earlier arrays have asked for.
  return all_of(Trips.keys(), [&](const Loop *L) {
    return unrolledSize(*L->getOutermostLoop()) -
               sizeOf(*L->getOutermostLoop()) <=
           MostUnrolledInstructions;
  });
}

bool IndexingLoops::request() const {
  bool Changed = false;
  for (auto [L, Count] : Trips)
    if (Count > 1 && !requestedUnrolling(*L)) {
      requestUnrolling(*L, Count);
      Changed = true;
    }
  return Changed;
}

PreservedAnalyses markArrayLoops(Function &F,
                                 FunctionAnalysisManager &Analyses) {
  if (F.hasOptSize())
    return PreservedAnalyses::all();
  bool Changed = false;
  for (AllocaInst *Array : smallArraysOf(F)) {
    IndexingLoops Needed(Analyses.getResult<LoopAnalysis>(F),
                         Analyses.getResult<ScalarEvolutionAnalysis>(F));
    Changed |= Needed.find(*Array) && Needed.request();
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
