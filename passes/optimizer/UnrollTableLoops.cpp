// Decides on loops of constant length where LLVM's cost model misses what a GPU
// pays for, and then runs LLVM's full unroller.
//
// - A word of the constant bank at a fixed address is an operand, not a load,
//   so unrolling a loop over a __constant__ table or a kernel parameter removes
//   its loads as well as its branches.
// - ptxas joins loads of adjacent shared words into one, if it sees them all.
// - A loop stays rolled if unrolling would let so many reads be hoisted out of
//   the loop around it that they would cost occupancy.

#include "passes/analysis/RegisterPressure.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/LoopCourse.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/Progression.h"
#include "passes/support/PassRequest.h"

#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

/// Well within the instruction cache.
constexpr uint64_t MostTableInstructions = 1024;
/// ptxas starts the joined loads early, so a longer body costs registers.
constexpr uint64_t MostTileOperations = 512;
/// With more, a multiprocessor holds less than half of its warps.
constexpr unsigned MostHoistedRegisters = 64;

static Value *addressIn(unsigned Space, Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  Value *Address =
      Load && Load->isSimple() ? Load->getPointerOperand() : nullptr;
  return Address && likelySpaceOf(*Address) == Space ? Address : nullptr;
}

static bool walksTable(Instruction &I, const Loop &L, ScalarEvolution &Scev) {
  Value *Address = addressIn(NVPTXAS::ADDRESS_SPACE_CONST, I);
  if (!Address)
    return false;
  const auto *Offset =
      dyn_cast<SCEVAddRecExpr>(Scev.removePointerBase(Scev.getSCEV(Address)));
  return Offset && Offset->getLoop() == &L &&
         all_of(Offset->operands(), IsaPred<SCEVConstant>);
}

static bool walksTile(Instruction &I, const LoopCourse &Course) {
  constexpr uint64_t WidestLoadBytes = 16;
  Value *Address = addressIn(NVPTXAS::ADDRESS_SPACE_SHARED, I);
  std::optional<Walk> Path = Address ? walkOf(*Address, Course) : std::nullopt;
  const auto *Step = Path ? dyn_cast<SCEVConstant>(Path->Step) : nullptr;
  uint64_t Bytes = Step ? Step->getAPInt().abs().getLimitedValue() : 0;
  return Step && Bytes < WidestLoadBytes &&
         Bytes == I.getDataLayout().getTypeStoreSize(I.getType());
}

/// Integer arithmetic mostly makes addresses, and folds away once unrolled. So
/// do accesses to private arrays.
static bool survivesUnrolling(const Instruction *I) {
  if (accesses(*I, NVPTXAS::ADDRESS_SPACE_LOCAL))
    return false;
  return I->mayReadOrWriteMemory() ||
         (I->getType()->isFPOrFPVectorTy() && !isa<PHINode>(I));
}

static bool gainsByUnrolling(Loop &L, uint64_t Trips, ScalarEvolution &Scev) {
  SmallVector<Instruction *, 32> Body = instructionsOf(L);
  bool MayBeTable = Trips * Body.size() <= MostTableInstructions;
  bool MayBeTile =
      Trips * Body.size() <= 4 * MostTileOperations &&
      Trips * count_if(Body, survivesUnrolling) <= MostTileOperations;
  std::optional<LoopCourse> Course =
      MayBeTile ? LoopCourse::of(L, Scev) : std::nullopt;
  return any_of(Body, [&](Instruction *I) {
    return (MayBeTable && walksTable(*I, L, Scev)) ||
           (Course && walksTile(*I, *Course));
  });
}

/// The registers for those reads of one turn of `L` that are the same in each
/// turn of the loop around it.
static unsigned hoistableRegisters(Loop &L, const LoopInfo &Loops) {
  const Loop &Outer = *L.getParentLoop();
  SmallPtrSet<const Value *, 32> Same;
  auto IsSame = [&](const Value *V) {
    return Outer.isLoopInvariant(V) || Same.contains(V);
  };
  unsigned Registers = 0;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&Loops);
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      const auto *Phi =
          Block == L.getHeader() ? dyn_cast<PHINode>(&I) : nullptr;
      if (Phi ? !IsSame(Phi->getIncomingValueForBlock(L.getLoopPreheader()))
              : !all_of(I.operands(), IsSame))
        continue;
      Same.insert(&I);
      if (readsGlobalMemory(I))
        Registers += registersFor(I, I.getDataLayout());
    }
  return Registers;
}

static bool floodsRegisters(Loop &L, unsigned Trips, const LoopInfo &Loops) {
  return !L.isOutermost() &&
         uint64_t(Trips) * hoistableRegisters(L, Loops) >
             MostHoistedRegisters &&
         none_of(instructionsOf(*L.getParentLoop()), [](const Instruction *I) {
           return I->mayWriteToMemory() && !readsGlobalMemory(*I);
         });
}

namespace {

struct UnrollTableLoopsPass : PassInfoMixin<UnrollTableLoopsPass> {
  static StringRef name() { return "unroll-table-loops"; }
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &,
                        LoopStandardAnalysisResults &Results, LPMUpdater &);
};

} // namespace

PreservedAnalyses
UnrollTableLoopsPass::run(Loop &L, LoopAnalysisManager &,
                          LoopStandardAnalysisResults &Results, LPMUpdater &) {
  // Longer loops are beyond LLVM's budget, and ours.
  constexpr unsigned MostTrips = 256;
  if (!L.isInnermost() || !L.isLoopSimplifyForm() ||
      hasUnrollTransformation(&L) != TM_Unspecified ||
      L.getHeader()->getParent()->hasOptSize())
    return PreservedAnalyses::all();
  unsigned Trips = Results.SE.getSmallConstantTripCount(&L);
  if (Trips < 2 || Trips > MostTrips)
    return PreservedAnalyses::all();
  if (floodsRegisters(L, Trips, Results.LI))
    L.setLoopAlreadyUnrolled();
  else if (gainsByUnrolling(L, Trips, Results.SE))
    requestUnrolling(L, Trips);
  else
    return PreservedAnalyses::all();
  return getLoopPassPreservedAnalyses();
}

/// The pass only asks, so LLVM's full unroller follows it. That one's own name
/// in a pipeline takes no level.
void addUnrollTableLoops(LoopPassManager &Passes, const PassRequest &Request) {
  Passes.addPass(UnrollTableLoopsPass());
  Passes.addPass(LoopFullUnrollPass(Request.Parameters.has("O3") ? 3 : 2));
}

} // namespace nvptxopt
