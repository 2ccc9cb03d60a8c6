// A thread waits hundreds of cycles for a load, so a loop should start several
// before it needs the first. LLVM unrolls only short loops whose length is
// cheap to compute, which leaves out every grid-stride loop. This pass puts a
// faster copy (FastLoop.h) ahead of an innermost loop:
//
//   for (i = a; i < n; i += s)   i = a;
//     sum += x[i];               if (nothing can wrap)
//                          =>      for (p = x + a; i < n - 3 * s; i += 4 * s) {
//                                    sum += *p; p += s;   // four times
//                                  }
//                                for (; i < n; i += s)
//                                  sum += x[i];
//
// The copy may rely on whatever a test ahead of it shows: that a sum in memory
// overlaps nothing (Accumulators.h), that loads may pass stores (EarlyLoads.h),
// or that 64-bit divisions need only 32 bits (ShortDivisions.h). The arithmetic
// keeps its order, so floats round as before.
//
// All loops of a function are planned first, with their tests, and then copied.
// So the analyses are needed only while they are valid.

#include "passes/analysis/RegisterPressure.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/Accumulators.h"
#include "passes/optimizer/Assembly.h"
#include "passes/optimizer/EarlyLoads.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"
#include "passes/optimizer/ShortDivisions.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassManager.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// As in nvcc. ptxas unrolls a simple loop four times more.
constexpr unsigned UsualTurns = 4;
constexpr uint64_t MostCopiedInstructions = 300;
/// nvcc leaves a loop whose index may wrap rolled, so only light ones are
/// risked.
constexpr uint64_t MostGridStrideInstructions = 80;
/// LLVM unrolls a loop fully up to this size.
constexpr uint64_t FullyUnrolledInstructions = 300;
/// A longer loop over shared memory gains too little for the registers.
constexpr uint64_t ShortLoopInstructions = 16;
/// In such a loop, counting would otherwise be a tenth of the work.
constexpr uint64_t TinyLoopInstructions = 10;

namespace {

struct Plan {
  Loop *L;
  LoopCourse Course;
  std::optional<Accumulators> Sums;
  ShortDivisions Divisions;
  unsigned Turns = 1;
  SmallVector<Stream, 2> Streams = {};
  std::optional<EarlyLoads> Early = {};
  bool HasRemainder = true;
  /// The cheap test, and those that follow it in the preheader.
  Instruction *IsLongEnough = nullptr;
  Value *Guard = nullptr;
  /// The number of groups in a counted loop, and otherwise the index's limit.
  Value *End = nullptr;
};

} // namespace

static bool mayCopy(const Instruction *I) {
  if (const auto *Call = dyn_cast<CallBase>(I)) {
    if (Call->isConvergent() || Call->cannotDuplicate())
      return false;
    if (!isa<IntrinsicInst>(Call))
      return isLaneLocalAssembly(*I);
  }
  return !isa<AllocaInst>(I) && !I->getType()->isTokenTy() &&
         !I->getParent()->hasAddressTaken() &&
         (I->isTerminator() ? isa<BranchInst, SwitchInst>(I)
                            : isGuaranteedToTransferExecutionToSuccessor(I));
}

static bool readsSharedMemory(const Instruction &I) {
  return isa<LoadInst>(I) && accesses(I, NVPTXAS::ADDRESS_SPACE_SHARED);
}

static bool isCandidate(const Loop *L) {
  return L->isInnermost() && L->isLoopSimplifyForm() &&
         !(hasUnrollTransformation(L) & TM_Disable) &&
         !requestedUnrolling(*L) &&
         !getBooleanLoopAttribute(L, NoRunTimeUnrolling) &&
         sizeOf(*L) <= MostCopiedInstructions &&
         any_of(instructionsOf(*L),
                [](const Instruction *I) {
                  return readsGlobalMemory(*I) || readsSharedMemory(*I) ||
                         I->isIntDivRem() || isa<StoreInst>(I);
                }) &&
         all_of(instructionsOf(*L), mayCopy);
}

static bool isShort(const Loop &L, ScalarEvolution &Scev) {
  unsigned Most = Scev.getSmallConstantMaxTripCount(&L);
  return Most && (Most < 2 * UsualTurns ||
                  (Scev.getSmallConstantTripCount(&L) &&
                   Most * sizeOf(L) <= FullyUnrolledInstructions));
}

/// A cycle with two entries counts as no loop, yet repeats part of a turn.
static bool hidesACycle(Loop &L, const LoopInfo &Loops) {
  LoopBlocksRPO Order(&L);
  Order.perform(&Loops);
  return containsIrreducibleCFG<const BasicBlock *>(Order, Loops);
}

/// The registers that more turns may take before the kernel's occupancy falls.
/// ptxas rather waits for a load than gives up full occupancy, so there the
/// estimate may be exceeded.
static unsigned spareRegisters(const Loop &L,
                               const RegisterPressure &Pressure) {
  unsigned Limit = occupancyLimitFor(Pressure.peak());
  if (Limit == occupancyLimitFor(0))
    Limit += Limit / 2;
  return Limit - std::min(Limit, Pressure.peakIn(L));
}

static bool writes(const Loop &L, unsigned Space) {
  return any_of(instructionsOf(L), [&](const Instruction *I) {
    return isa<StoreInst>(I) && accesses(*I, Space);
  });
}

/// Whether threads share the turns of a counted loop, as its stride shows.
static bool isCountedShare(const LoopCourse &Course) {
  constexpr unsigned WarpSize = 32;
  const auto *Fixed = dyn_cast_or_null<ConstantInt>(Course.stride());
  return Course.isCounted() && Course.stride() &&
         (!Fixed || Fixed->uge(WarpSize));
}

/// Whether neighbouring lanes are a run-time distance apart, as when they read
/// a column. Each then takes a cache line of its own.
static bool isScattered(const Stream &Pointer) {
  auto IsLane = [](const SCEV *Factor) {
    const auto *Leaf = dyn_cast<SCEVUnknown>(
        isa<SCEVCastExpr>(Factor) ? Factor->operands()[0] : Factor);
    return Leaf && match(Leaf->getValue(),
                         m_Intrinsic<Intrinsic::nvvm_read_ptx_sreg_tid_x>());
  };
  return SCEVExprContains(Pointer.Path.Start, [&](const SCEV *Part) {
    return isa<SCEVMulExpr>(Part) && any_of(Part->operands(), IsLane) &&
           Part->operands().size() -
                   count_if(Part->operands(), IsaPred<SCEVConstant>) >
               1;
  });
}

static unsigned turnsFor(const LoopCourse &Course, ArrayRef<Stream> Streams,
                         const RegisterPressure &Pressure) {
  const Loop &L = Course.loop();
  // ptxas may keep a private array in registers, at a cost for each access. No
  // load starts ahead of an atomic.
  if (any_of(instructionsOf(L), [](const Instruction *I) {
        return accesses(*I, NVPTXAS::ADDRESS_SPACE_LOCAL) || I->isAtomic() ||
               I->isVolatile();
      }))
    return 1;
  // More such loads in flight would evict the lines that other blocks still
  // need.
  if (!Course.isCounted() && any_of(Streams, isScattered))
    return 1;
  // ptxas interleaves the turns, so their other work takes registers too.
  constexpr uint64_t InstructionsPerRegister = 8;
  uint64_t Size = sizeOf(L), Loaded = 0;
  // A shared load cannot start ahead of a shared store.
  bool OverlapsSharedLoads = Size <= ShortLoopInstructions &&
                             !writes(L, NVPTXAS::ADDRESS_SPACE_SHARED);
  for (const Instruction *I : instructionsOf(L))
    if (readsGlobalMemory(*I) || (OverlapsSharedLoads && readsSharedMemory(*I)))
      Loaded += registersFor(*I, I->getDataLayout());
  uint64_t Growth = Loaded + Size / InstructionsPerRegister;
  uint64_t MostSize =
      Course.mayWrap() ? MostGridStrideInstructions : MostCopiedInstructions;
  if (!Loaded)
    return 1;
  // A thread's share is often too short for the longer group, and the original
  // has only one load in flight.
  bool IsTiny = Course.isCounted() && !isCountedShare(Course) &&
                Size <= TinyLoopInstructions;
  unsigned Turns = IsTiny ? 2 * UsualTurns : UsualTurns;
  while (Turns > 1 && (Turns * Size > MostSize ||
                       (Turns - 1) * Growth > spareRegisters(L, Pressure)))
    Turns /= 2;
  return Turns;
}

static void emitGuard(Plan &Work, ScalarEvolution &Scev) {
  LoopGuard Guard(*Work.L, Scev);
  if (Work.Course.isCounted()) {
    // If the number of turns wraps to 0, the original runs them all.
    const SCEV *Last = Work.Course.lastTurn();
    Value *Trips =
        Guard.expand(Scev.getAddExpr(Last, Scev.getOne(Last->getType())));
    Work.End = Guard.CreateLShr(Trips, Log2_32(Work.Turns), "groups");
    Work.HasRemainder = Scev.getSmallConstantTripMultiple(Work.L) % Work.Turns;
    Guard.require(Guard.CreateIsNotNull(Work.End));
    // ptxas unrolls the copy further only if its counter has 32 bits.
    if (Work.End->getType()->isIntegerTy(64)) {
      Guard.requireFits(Work.End, 32);
      Work.End = Guard.CreateTrunc(Work.End, Guard.getInt32Ty());
    }
  } else {
    Work.End = Work.Course.limitFor(Work.Turns, Guard);
    Guard.require(Work.Course.hasRoomFor(Work.End, Guard));
  }
  Work.IsLongEnough = Guard.endStage();
  if (Work.Sums)
    Work.Sums->requireNoOverlap(Guard, Work.Course);
  if (Work.Early)
    Work.Early->requireNoOverlap(Guard);
  Work.Divisions.requireShortOperands(Guard, Work.Course);
  for (Stream &Pointer : Work.Streams)
    prepare(Pointer, Guard, Work.Course);
  Work.Guard = Guard.condition();
  // The second stage will not dominate later loops, which must not reuse it.
  for (Instruction *I = Work.IsLongEnough; I; I = I->getNextNode())
    Scev.forgetValue(I);
}

/// A thread's share of a loop has few turns. If the loads of one group wait for
/// the last one's stores too, ptxas would gain nothing by unrolling further.
static bool isUnrolledEnough(const Plan &Work) {
  auto MayWait = [](const Instruction *I) {
    const auto *Load = dyn_cast<LoadInst>(I);
    if (!Load || !readsGlobalMemory(*Load))
      return false;
    const auto *Param =
        dyn_cast<Argument>(getUnderlyingObject(Load->getPointerOperand()));
    return !Param || !Param->hasNoAliasAttr() || !Param->onlyReadsMemory();
  };
  return isCountedShare(Work.Course) && !Work.Sums &&
         writes(*Work.L, NVPTXAS::ADDRESS_SPACE_GLOBAL) &&
         any_of(instructionsOf(*Work.L), MayWait);
}

static void closeLoop(FastLoop &Fast, const Plan &Work) {
  IRBuilder<> Builder(Fast.latch());
  BasicBlock *Bottom = Fast.latch()->getParent();
  if (Work.Course.isCounted()) {
    PHINode *Groups = Fast.newVariable(*Work.End, "groups.left");
    Value *Fewer =
        Builder.CreateSub(Groups, ConstantInt::get(Groups->getType(), 1));
    Groups->addIncoming(Fewer, Bottom);
    Fast.setGoesOn(Builder.CreateIsNotNull(Fewer));
  } else {
    Value *Next =
        Fast.copyOf(0, Work.Course.index())->getIncomingValueForBlock(Bottom);
    Fast.setGoesOn(Builder.CreateICmpSLT(Next, Work.End));
  }
  LLVMContext &Context = Builder.getContext();
  Fast.latch()->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(
          Context, Work.L->getLoopID(), {"llvm.loop.unroll."},
          MDNode::get(Context,
                      MDString::get(Context, isUnrolledEnough(Work)
                                                 ? NoUnrolling
                                                 : NoRunTimeUnrolling))));
}

static void carryOut(const Plan &Work, SmallVectorImpl<AllocaInst *> &Slots) {
  FastLoop Fast(*Work.L, Work.Turns, *Work.IsLongEnough, Work.Guard);
  closeLoop(Fast, Work);
  if (!Work.HasRemainder)
    Fast.skipRemainder();
  for (const Stream &Pointer : Work.Streams)
    advance(Fast, Pointer);
  if (Work.Sums)
    Work.Sums->moveToSlots(Fast, Slots);
  Work.Divisions.narrow(Fast);
}

static std::optional<Plan> planFor(Loop &L, bool MayTestOverlap,
                                   const RegisterPressure &Pressure,
                                   FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  auto &Scev = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  std::optional<LoopCourse> Course = LoopCourse::of(L, Scev);
  if (!Course ||
      (Course->isCounted() &&
       !SCEVExpander(Scev, "").isSafeToExpandAt(
           Course->lastTurn(), L.getLoopPreheader()->getTerminator())))
    return std::nullopt;
  SmallVector<Stream, 2> Streams = streamsOf(*Course);
  Plan Work{&L,
            *Course,
            std::nullopt,
            ShortDivisions(L, *Course),
            turnsFor(*Course, Streams, Pressure),
            std::move(Streams)};
  auto &Aliases = Analyses.getResult<AAManager>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  if (MayTestOverlap)
    if (Accumulators Sums(L, *Course, Aliases, Dominators); !Sums.empty())
      Work.Sums = std::move(Sums);
  if (Work.Turns == 1 && !Work.Sums && Work.Divisions.empty())
    return std::nullopt;
  if (!Work.Sums)
    Work.Early.emplace(Work.Streams, Work.Turns, *Course, Aliases, Dominators);
  return Work;
}

/// Returns whether anything changed. `Again` gets the headers of the loops that
/// still deserve unrolling, since they take all turns if a place overlaps.
static bool speedUp(Function &F, ArrayRef<Loop *> Candidates,
                    SmallVectorImpl<BasicBlock *> *Again,
                    FunctionAnalysisManager &Analyses) {
  if (Candidates.empty())
    return false;
  auto &Scev = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  bool Changed = false;
  for (Loop *L : Candidates)
    Changed |= formLCSSA(*L, Analyses.getResult<DominatorTreeAnalysis>(F),
                         &Analyses.getResult<LoopAnalysis>(F), &Scev);
  RegisterPressure Pressure(F);
  std::vector<Plan> Plans;
  for (Loop *L : Candidates)
    if (std::optional<Plan> Work = planFor(*L, Again, Pressure, Analyses))
      Plans.push_back(std::move(*Work));
  for (Plan &Work : Plans)
    emitGuard(Work, Scev);
  SmallVector<AllocaInst *> Slots;
  for (const Plan &Work : Plans) {
    carryOut(Work, Slots);
    if (Work.Sums)
      Again->push_back(Work.L->getHeader());
    // A thread's whole share may be a remainder. ptxas overlaps the loads of
    // those turns too, if it is free to unroll them.
    if (isCountedShare(Work.Course) &&
        !writes(*Work.L, NVPTXAS::ADDRESS_SPACE_GLOBAL))
      addStringMetadataToLoop(Work.L, NoRunTimeUnrolling, 1);
    else
      markAsRemainder(*Work.L);
  }
  if (Plans.empty())
    return Changed;
  Analyses.invalidate(F, PreservedAnalyses::none());
  if (!Slots.empty())
    PromoteMemToReg(Slots, Analyses.getResult<DominatorTreeAnalysis>(F));
  return true;
}

PreservedAnalyses makeFastLoops(Function &F,
                                FunctionAnalysisManager &Analyses) {
  if (F.hasOptSize())
    return PreservedAnalyses::all();
  SmallVector<Loop *> Candidates = filter_to_vector(
      Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder(), isCandidate);
  erase_if(Candidates, [&](Loop *L) {
    return isShort(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F)) ||
           hidesACycle(*L, Analyses.getResult<LoopAnalysis>(F));
  });
  SmallVector<BasicBlock *> Again;
  if (!speedUp(F, Candidates, &Again, Analyses))
    return PreservedAnalyses::all();
  if (!Again.empty()) {
    Analyses.invalidate(F, LoopSimplifyPass().run(F, Analyses));
    LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
    Candidates.clear();
    for (BasicBlock *Header : Again)
      Candidates.push_back(Loops.getLoopFor(Header));
    speedUp(F, Candidates, nullptr, Analyses);
  }
  return PreservedAnalyses::none();
}

} // namespace nvptxopt
