// A test that is the same in each turn can choose between two copies of the
// loop, each without the branch. ptxas can then start a group's loads together.
//
//   for (...) { if (bias) v += bias[i]; ... }   =>   if (bias) for (...) ...
//                                                    else      for (...) ...
//
// LLVM never does this for a GPU, because a warp whose lanes disagree would run
// both copies in turn. That is only slow, unless the lanes deal with each
// other. So LLVM's pass runs here on other loops, where the lanes are likely to
// agree or one copy would have next to nothing to do.

#include "passes/nvvm/Kernels.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/support/PassRequest.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Scalar/SimpleLoopUnswitch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// In a longer loop, a branch costs too little to pay for the copy.
constexpr uint64_t MostLoopInstructions = 300;
/// Lanes that skip the rest of a turn may repeat this much in their own copy.
constexpr uint64_t MostRepeatedInstructions = 16;
/// This bounds the growth of a function with many loops.
constexpr unsigned MostFunctionBlocks = 256;
constexpr unsigned MostTracedValues = 64;

static bool mayDifferByLane(const Value *Source) {
  if (const auto *Param = dyn_cast<Argument>(Source))
    return !isKernel(*Param->getParent());
  if (const auto *Call = dyn_cast<CallBase>(Source))
    return !isa<IntrinsicInst>(Call) || Call->isConvergent() ||
           is_contained({Intrinsic::nvvm_read_ptx_sreg_tid_x,
                         Intrinsic::nvvm_read_ptx_sreg_tid_y,
                         Intrinsic::nvvm_read_ptx_sreg_tid_z,
                         Intrinsic::nvvm_read_ptx_sreg_laneid},
                        Call->getIntrinsicID());
  return isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(Source);
}

/// An estimate from the operands alone, which takes no walk of the function.
static bool isLikelyUniform(const Value *Test) {
  SmallSetVector<const Value *, 16> Sources;
  Sources.insert(Test);
  for (unsigned Next = 0; Next < Sources.size(); ++Next) {
    if (Next == MostTracedValues || mayDifferByLane(Sources[Next]))
      return false;
    if (const auto *I = dyn_cast<Instruction>(Sources[Next]))
      Sources.insert_range(I->operand_values());
  }
  return true;
}

/// The parts of a condition that LLVM could test ahead of the loop.
static SmallVector<Value *, 2> invariantPartsOf(Value *Test, const Loop &L) {
  SmallSetVector<Value *, 4> Parts;
  Parts.insert(Test);
  SmallVector<Value *, 2> Invariant;
  for (unsigned Next = 0; Next < Parts.size(); ++Next) {
    Value *Part = Parts[Next], *Left = nullptr, *Right = nullptr;
    if (isa<Constant>(Part))
      continue;
    if (L.isLoopInvariant(Part))
      Invariant.push_back(Part);
    else if (match(Part, m_LogicalOp(m_Value(Left), m_Value(Right))))
      Parts.insert_range(ArrayRef{Left, Right});
  }
  return Invariant;
}

static bool guardsNearlyAll(const Instruction &Choice, const Loop &L,
                            const DominatorTree &Dominators) {
  return Choice.isTerminator() &&
         any_of(successors(&Choice), [&](const BasicBlock *Side) {
           BasicBlockEdge Edge(Choice.getParent(), Side);
           return count_if(instructionsOf(L), [&](const Instruction *I) {
                    return !isa<PHINode>(I) &&
                           !Dominators.dominates(Edge, I->getParent());
                  }) <= static_cast<ptrdiff_t>(MostRepeatedInstructions);
         });
}

/// LLVM itself looks only for convergent operations. Before sm_70, a lane that
/// waits for another's store also needs them both in the same loop.
static bool mayMeetOtherLanes(const Instruction *I) {
  return I->isVolatile() || I->isAtomic() ||
         (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
          I->mayReadOrWriteMemory());
}

/// LLVM picks among all invariant tests, so each of them must be acceptable.
static bool gainsByUnswitching(const Loop &L, const DominatorTree &Dominators) {
  if (hasNItemsOrMore(*L.getHeader()->getParent(), MostFunctionBlocks) ||
      sizeOf(L) > MostLoopInstructions ||
      any_of(instructionsOf(L), mayMeetOtherLanes))
    return false;
  bool LosesABranch = false;
  for (Instruction *I : instructionsOf(L)) {
    if (!isa<BranchInst, SwitchInst, SelectInst>(I) || I->getNumOperands() < 2)
      continue;
    SmallVector<Value *, 2> Parts = invariantPartsOf(I->getOperand(0), L);
    if (!all_of(Parts, isLikelyUniform) && !guardsNearlyAll(*I, L, Dominators))
      return false;
    LosesABranch |= I->isTerminator() && !Parts.empty();
  }
  return LosesABranch;
}

namespace {

struct UnswitchUniformLoopsPass : PassInfoMixin<UnswitchUniformLoopsPass> {
  static StringRef name() { return "unswitch-uniform-loops"; }

  PreservedAnalyses run(Loop &L, LoopAnalysisManager &Analyses,
                        LoopStandardAnalysisResults &Results,
                        LPMUpdater &Updater) {
    if (!gainsByUnswitching(L, Results.DT))
      return PreservedAnalyses::all();
    // LLVM's generic target has no divergence.
    TargetTransformInfo Costs(L.getHeader()->getDataLayout());
    LoopStandardAnalysisResults Uniform{Results.AA, Results.AC,  Results.DT,
                                        Results.LI, Results.SE,  Results.TLI,
                                        Costs,      Results.MSSA};
    return SimpleLoopUnswitchPass(/*NonTrivial=*/true)
        .run(L, Analyses, Uniform, Updater);
  }
};

} // namespace

void addUnswitchUniformLoops(LoopPassManager &Passes, const PassRequest &) {
  Passes.addPass(UnswitchUniformLoopsPass());
}

} // namespace nvptxopt
