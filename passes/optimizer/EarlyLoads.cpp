// Two streams with the same step keep their distance. So one test ahead of the
// loop shows, for every group, that no store reaches a load of a later turn.
// That takes no count of the turns, and it holds for a loop that works in
// place.

#include "passes/optimizer/EarlyLoads.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace nvptxopt {

/// Each test is about five instructions.
constexpr unsigned MostTests = 8;
/// No sum of a few steps and distances of this size wraps.
constexpr unsigned MostOffsetBits = 48;

namespace {

/// The bytes that some accesses of a stream touch in one turn, from its
/// pointer.
struct Extent {
  int64_t Begin = INT64_MAX, End = INT64_MIN;

  void add(const Stream::Access &Each) {
    int64_t At = Each.Distance.getSExtValue();
    Begin = std::min(Begin, At);
    End = std::max<int64_t>(End, At + bytesOf(*Each.Original));
  }
  bool empty() const { return Begin > End; }
};

} // namespace

static bool hasShortOffsets(const Stream &Pointer) {
  const auto *Step = dyn_cast<SCEVConstant>(Pointer.Path.Step);
  return Pointer.Path.Step->getType()->isIntegerTy(64) &&
         (!Step || Step->getAPInt().isSignedIntN(MostOffsetBits)) &&
         all_of(Pointer.Accesses, [](const Stream::Access &Each) {
           return Each.Distance.isSignedIntN(MostOffsetBits);
         });
}

/// Whether they never meet, in whichever turns they run.
static bool areApart(const Instruction &Load, const Instruction &Store,
                     const Loop &L, AAResults &Aliases) {
  const Value *Read = getUnderlyingObject(getLoadStorePointerOperand(&Load)),
              *Written =
                  getUnderlyingObject(getLoadStorePointerOperand(&Store));
  if (!L.isLoopInvariant(Read) || !L.isLoopInvariant(Written))
    return false;
  // The host knows no address in a block's shared memory.
  if (addressSpaceOf(*Written) == NVPTXAS::ADDRESS_SPACE_SHARED &&
      addressSpaceOf(*Read) == NVPTXAS::ADDRESS_SPACE_GENERIC &&
      isa<Argument>(Read) && isKernel(*Load.getFunction()))
    return true;
  return Aliases.isNoAlias(
      MemoryLocation::getBeforeOrAfter(Read, Load.getAAMetadata()),
      MemoryLocation::getBeforeOrAfter(Written, Store.getAAMetadata()));
}

/// The loads are `Nearest` to `Furthest` turns later than the stores.
static EarlyLoads::Test testFor(const Stream &Source, Extent Read,
                                const Stream &Target, Extent Written,
                                int64_t Nearest, int64_t Furthest,
                                ScalarEvolution &Scev) {
  const SCEV *Step = Source.Path.Step;
  auto Number = [&](int64_t N) {
    return Scev.getConstant(Step->getType(), N, /*isSigned=*/true);
  };
  auto At = [&](const Stream &Pointer, int64_t Offset) {
    return Scev.getAddExpr(
        Scev.getPtrToIntExpr(Pointer.Path.Start, Step->getType()),
        Number(Offset));
  };
  if (isa<SCEVConstant>(Step) && Scev.isKnownNegative(Step))
    std::swap(Nearest, Furthest);
  const SCEV *Lowest = Scev.getAddExpr(At(Source, Read.Begin),
                                       Scev.getMulExpr(Step, Number(Nearest)));
  // From there to the last byte written; below it, the distance is huge.
  return {Scev.getMinusSCEV(At(Target, Written.End - 1), Lowest),
          Scev.getAddExpr(
              Scev.getMulExpr(Step, Number(Furthest - Nearest)),
              Number(Read.End - Read.Begin + Written.End - Written.Begin - 1)),
          Step};
}

EarlyLoads::EarlyLoads(MutableArrayRef<Stream> Streams, unsigned Turns,
                       const LoopCourse &Course, AAResults &Aliases,
                       const DominatorTree &Dominators) {
  const Loop &L = Course.loop();
  ScalarEvolution &Scev = Course.scev();
  SmallVector<Instruction *, 32> Stores = instructionsOf(L);
  erase_if(Stores, [](Instruction *I) { return !I->mayWriteToMemory(); });
  // A fence or an atomic orders the loads, and the declaration of a scope
  // limits what alias analysis says to one turn.
  if (Turns == 1 || !all_of(Stores, isPlainAccess) ||
      !all_of(Streams, hasShortOffsets))
    return;
  auto MayMove = [&](const Stream::Access &Each) {
    return isa<LoadInst>(Each.Original) && isPlainAccess(Each.Original) &&
           Dominators.dominates(Each.Original->getParent(), L.getLoopLatch());
  };
  for (Stream &Source : Streams) {
    Extent Read;
    SmallPtrSet<Instruction *, 4> Rivals;
    int64_t Nearest = 1;
    for (const Stream::Access &Load :
         make_filter_range(Source.Accesses, MayMove)) {
      Read.add(Load);
      for (Instruction *Store : Stores)
        if (!areApart(*Load.Original, *Store, L, Aliases)) {
          Rivals.insert(Store);
          if (!Dominators.dominates(Load.Original, Store))
            Nearest = 0;
        }
    }
    SmallVector<Test, 2> Needed;
    for (const Stream &Target : Streams) {
      if (Target.Path.Step != Source.Path.Step ||
          Target.Path.Start->getType() != Source.Path.Start->getType())
        continue;
      Extent Written;
      for (const Stream::Access &Each : Target.Accesses)
        if (Rivals.erase(Each.Original))
          Written.add(Each);
      if (!Written.empty())
        Needed.push_back(
            testFor(Source, Read, Target, Written, Nearest, Turns - 1, Scev));
    }
    auto Fails = [&](const Test &Each) {
      return Scev.isKnownPredicate(CmpInst::ICMP_ULT, Each.Distance,
                                   Each.Width);
    };
    // With no rival at all, ptxas orders the loads by itself.
    if (Needed.empty() || !Rivals.empty() || any_of(Needed, Fails) ||
        Tests.size() + Needed.size() > MostTests)
      continue;
    append_range(Tests, Needed);
    for (Stream::Access &Each : Source.Accesses)
      Each.IsEarly = MayMove(Each);
  }
}

void EarlyLoads::requireNoOverlap(LoopGuard &Guard) const {
  for (const auto &[Distance, Width, Step] : Tests) {
    if (!isa<SCEVConstant>(Step))
      Guard.requireFits(Guard.expand(Step), MostOffsetBits);
    Value *Gap = Guard.expand(Distance);
    Guard.require(Guard.CreateICmpUGE(Gap, Guard.expand(Width)));
  }
}

} // namespace nvptxopt
