// A word of the constant bank at a fixed address is an operand, not a load, so
// unrolling a loop over a __constant__ table or a kernel parameter removes its
// loads as well as its branches. LLVM's cost model does not know that.

#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassRequest.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

/// Well within the instruction cache.
constexpr uint64_t MostUnrolledInstructions = 1024;

static bool isInConstantBank(const Value &Pointer) {
  const Value *Object = getUnderlyingObject(&Pointer);
  if (const auto *Param = dyn_cast<Argument>(Object))
    return Param->hasByValAttr() && isKernel(*Param->getParent());
  return isa<GlobalVariable>(Object) && isInConstantSpace(*Object);
}

static bool walksTable(Instruction &I, const Loop &L, ScalarEvolution &Scev) {
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !isInConstantBank(*Load->getPointerOperand()))
    return false;
  const auto *Offset = dyn_cast<SCEVAddRecExpr>(
      Scev.removePointerBase(Scev.getSCEV(Load->getPointerOperand())));
  return Offset && Offset->getLoop() == &L &&
         all_of(Offset->operands(), IsaPred<SCEVConstant>);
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
  if (!L.isInnermost() || hasUnrollTransformation(&L) != TM_Unspecified ||
      L.getHeader()->getParent()->hasOptSize())
    return PreservedAnalyses::all();
  uint64_t Size = 0;
  bool WalksTable = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      ++Size;
      WalksTable = WalksTable || walksTable(I, L, Results.SE);
    }
  unsigned Trips = WalksTable ? Results.SE.getSmallConstantTripCount(&L) : 0;
  if (Trips == 0 || Trips * Size > MostUnrolledInstructions)
    return PreservedAnalyses::all();
  addStringMetadataToLoop(&L, "llvm.loop.unroll.count", Trips);
  return getLoopPassPreservedAnalyses();
}

/// The pass only asks, so LLVM's full unroller follows it. That one's own name
/// in a pipeline takes no level.
void addUnrollTableLoops(LoopPassManager &Passes, const PassRequest &Request) {
  Passes.addPass(UnrollTableLoopsPass());
  Passes.addPass(LoopFullUnrollPass(Request.Parameters.has("O3") ? 3 : 2));
}

} // namespace nvptxopt
