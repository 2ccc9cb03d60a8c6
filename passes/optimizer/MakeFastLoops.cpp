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
// overlaps nothing (Accumulators.h), or that 64-bit divisions need only 32 bits
// (ShortDivisions.h). The operations keep their order, so floats round as
// before.
//
// All loops of a function are planned first, with their tests, and then copied.
// So the analyses are needed only while they are valid.

#include "passes/analysis/RegisterPressure.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/Accumulators.h"
#include "passes/optimizer/Assembly.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"
#include "passes/optimizer/ShortDivisions.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {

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
/// Each takes two registers.
constexpr unsigned MostStreams = 8;

namespace {

/// Accesses at fixed distances from a pointer that advances in each turn.
struct Stream {
  Walk Path;
  SmallVector<std::pair<Instruction *, APInt>, 2> Accesses;
  Value *Start = nullptr, *Step = nullptr;
};

struct Plan {
  Loop *L;
  LoopCourse Course;
  std::optional<Accumulators> Sums;
  ShortDivisions Divisions;
  unsigned Turns = 1;
  SmallVector<Stream, 2> Streams = {};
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

static unsigned turnsFor(const LoopCourse &Course,
                         const RegisterPressure &Pressure) {
  const Loop &L = Course.loop();
  // ptxas may keep a private array in registers, at a cost for each access. No
  // load starts ahead of an atomic.
  if (any_of(instructionsOf(L), [](const Instruction *I) {
        return accesses(*I, NVPTXAS::ADDRESS_SPACE_LOCAL) || I->isAtomic() ||
               I->isVolatile();
      }))
    return 1;
  // ptxas interleaves the turns, so their other work takes registers too.
  constexpr uint64_t InstructionsPerRegister = 8;
  uint64_t Size = sizeOf(L), Loaded = 0;
  for (const Instruction *I : instructionsOf(L))
    if (readsGlobalMemory(*I) ||
        (Size <= ShortLoopInstructions && readsSharedMemory(*I)))
      Loaded += registersFor(*I, I->getDataLayout());
  uint64_t Growth = Loaded + Size / InstructionsPerRegister;
  uint64_t MostSize =
      Course.mayWrap() ? MostGridStrideInstructions : MostCopiedInstructions;
  if (!Loaded)
    return 1;
  bool IsTiny = Course.isCounted() && Size <= TinyLoopInstructions;
  unsigned Turns = IsTiny ? 2 * UsualTurns : UsualTurns;
  while (Turns > 1 && (Turns * Size > MostSize ||
                       (Turns - 1) * Growth > spareRegisters(L, Pressure)))
    Turns /= 2;
  return Turns;
}

static SmallVector<Stream, 2> streamsOf(const Plan &Work,
                                        ScalarEvolution &Scev) {
  SmallVector<Stream, 2> Streams;
  for (Instruction *I : instructionsOf(*Work.L)) {
    Value *Address = getLoadStorePointerOperand(I);
    if (!Address || likelySpaceOf(*Address) != NVPTXAS::ADDRESS_SPACE_GLOBAL)
      continue;
    std::optional<Walk> Path = walkOf(*Address, Work.Course);
    if (!Path || Path->Step->isZero())
      continue;
    std::optional<APInt> Distance;
    Stream *Near = find_if(Streams, [&](const Stream &Other) {
      if (Other.Path.Step == Path->Step &&
          Other.Path.Start->getType() == Path->Start->getType())
        Distance =
            Scev.computeConstantDifference(Path->Start, Other.Path.Start);
      return Distance.has_value();
    });
    if (Distance) {
      Near->Accesses.emplace_back(I, *Distance);
      append_range(Near->Path.Assumed, Path->Assumed);
    } else
      Streams.push_back(
          {*Path, {{I, APInt(Scev.getTypeSizeInBits(Address->getType()), 0)}}});
  }
  if (Streams.size() > MostStreams)
    Streams.clear();
  return Streams;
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
  } else {
    Work.End = Work.Course.limitFor(Work.Turns, Guard);
    Guard.require(Work.Course.hasRoomFor(Work.End, Guard));
  }
  Work.IsLongEnough = Guard.endStage();
  if (Work.Sums)
    Work.Sums->requireNoOverlap(Guard, Work.Course);
  Work.Divisions.requireShortOperands(Guard, Work.Course);
  for (Stream &Pointer : Work.Streams) {
    Guard.requireNoWrap(Pointer.Path, Work.Course);
    Pointer.Start = Guard.expand(Pointer.Path.Start);
    Pointer.Step = Guard.expand(Pointer.Path.Step);
  }
  Work.Guard = Guard.condition();
  // The second stage will not dominate later loops, which must not reuse it.
  for (Instruction *I = Work.IsLongEnough; I; I = I->getNextNode())
    Scev.forgetValue(I);
}

static PHINode *newVariable(FastLoop &Fast, Value *First, StringRef Name) {
  PHINode *Phi =
      PHINode::Create(First->getType(), 2, Name, Fast.header()->begin());
  Phi->addIncoming(First, Fast.preheader());
  return Phi;
}

static void advance(FastLoop &Fast, const Stream &Pointer, BasicBlock *Latch) {
  PHINode *Phi = newVariable(Fast, Pointer.Start, "stream");
  IRBuilder<> Builder(Fast.header(), Fast.header()->getFirstInsertionPt());
  Value *Now = Phi;
  for (unsigned Turn = 0; Turn < Fast.turns(); ++Turn) {
    for (const auto &[Access, Distance] : Pointer.Accesses)
      setAddress(*Fast.copyOf(Turn, Access),
                 *Builder.CreatePtrAdd(Now, Builder.getInt(Distance)));
    Builder.SetInsertPoint(Fast.copyOf(Turn, Latch)->getTerminator());
    Now = Builder.CreatePtrAdd(Now, Pointer.Step);
  }
  Phi->addIncoming(Now, Fast.latch()->getParent());
}

/// A loop whose stride is a warp or more shares its work among threads, and has
/// few turns. If it writes too, later loads wait for its stores, so ptxas would
/// gain nothing by unrolling it further.
static bool isUnrolledEnough(const Plan &Work) {
  constexpr unsigned WarpSize = 32;
  const auto *Stride = dyn_cast_or_null<ConstantInt>(Work.Course.stride());
  return Stride && Stride->uge(WarpSize) && !Work.Sums &&
         any_of(instructionsOf(*Work.L), [](const Instruction *I) {
           return isa<StoreInst>(I) &&
                  accesses(*I, NVPTXAS::ADDRESS_SPACE_GLOBAL);
         });
}

static void closeLoop(FastLoop &Fast, const Plan &Work) {
  IRBuilder<> Builder(Fast.latch());
  BasicBlock *Bottom = Fast.latch()->getParent();
  if (Work.Course.isCounted()) {
    PHINode *Groups = newVariable(Fast, Work.End, "groups.left");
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
    advance(Fast, Pointer, Work.L->getLoopLatch());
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
  Plan Work{&L, *Course, std::nullopt, ShortDivisions(L, *Course),
            turnsFor(*Course, Pressure)};
  if (MayTestOverlap)
    if (Accumulators Sums(L, *Course, Analyses.getResult<AAManager>(F),
                          Analyses.getResult<DominatorTreeAnalysis>(F));
        !Sums.empty())
      Work.Sums = std::move(Sums);
  if (Work.Turns == 1 && !Work.Sums && Work.Divisions.empty())
    return std::nullopt;
  Work.Streams = streamsOf(Work, Scev);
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
  erase_if(Candidates, [&](const Loop *L) {
    return isShort(*L, Analyses.getResult<ScalarEvolutionAnalysis>(F));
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
