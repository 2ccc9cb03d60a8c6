// LLVM computes each index once, as early as it can, so a tiled kernel carries
// dozens of them through its main loop:
//
//   a = tid / 8 * k + tid % 8;             for (...) {
//   for (...) {                     =>       a = tid / 8 * k + tid % 8;
//     load p[a]; long inner loop             load p[a]; long inner loop
//   }                                      }
//
// An index that follows from thread indices and parameters in a few
// instructions is cheaper to compute again than to keep. This is done for those
// that are live where the pressure is highest. A pointer may also follow from
// any 32-bit index, which is half its size and often serves several arrays. A
// short inner loop is not lengthened: its values are computed just ahead of it.

#include "passes/optimizer/Rematerialize.h"
#include "passes/analysis/RegisterPressure.h"
#include "passes/nvvm/Kernels.h"
#include "passes/optimizer/LoopFacts.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

constexpr unsigned MostInstructions = 14;
/// An inner loop may grow by one part in this many.
constexpr unsigned LoopGrowthRatio = 64;
/// A remainder runs only a few turns, and must not cost the main loop
/// registers.
constexpr unsigned RoomInRemainder = 100;

static bool isAlwaysAtHand(const Value &V) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&V))
    return Call->getCalledFunction()->getName().starts_with(
        "llvm.nvvm.read.ptx.sreg.");
  if (const auto *Cast = dyn_cast<AddrSpaceCastInst>(&V))
    return isa<Argument, Constant>(Cast->getOperand(0));
  return isa<Argument, Constant>(V);
}

/// Each of these gives the same value whenever it runs, and cannot fail.
static bool isCheap(const Instruction &I) {
  return I.getType()->isIntOrPtrTy() && !I.isIntDivRem() &&
         !isAlwaysAtHand(I) &&
         isa<BinaryOperator, GetElementPtrInst, SExtInst, ZExtInst, TruncInst,
             AddrSpaceCastInst>(I);
}

/// Only a global address takes more registers than its index.
static bool extendsIndex(const Instruction &I) {
  return isa<SExtInst, ZExtInst>(I) && all_of(I.users(), [](const User *By) {
           return isa<GetElementPtrInst>(By) &&
                  likelySpaceOf(*By) == NVPTXAS::ADDRESS_SPACE_GLOBAL;
         });
}

namespace {

class Rematerializer {
public:
  explicit Rematerializer(Function &F) : Dominators(F), Loops(Dominators) {}

  void findCheapValues(Function &F);
  bool isCheapValue(const Value &V) const { return Recipes.contains(&V); }
  /// Whether `V` is cheap, and made of one of these.
  bool dependsOn(const Value &V,
                 const SmallPtrSetImpl<const Instruction *> &Values) const {
    auto Found = Recipes.find(&V);
    return Found != Recipes.end() &&
           any_of(Found->second, [&](const Instruction *Step) {
             return Values.contains(Step);
           });
  }
  bool recomputeFor(Use &Operand);
  SmallVector<WeakTrackingVH> Replaced;

private:
  using Recipe = SmallSetVector<Instruction *, 8>;

  uint64_t &roomIn(const Loop &L);
  bool isPinned(const Instruction &I);
  bool mayGrow(BasicBlock &Block, unsigned Added);
  Instruction &placeFor(const Use &Operand);

  DominatorTree Dominators;
  LoopInfo Loops;
  /// The instructions that make each cheap value, operands first.
  DenseMap<const Value *, Recipe> Recipes;
  /// By the original, and by the block or the terminator that they serve.
  DenseMap<std::pair<const Value *, const Value *>, Instruction *> Copies;
  DenseMap<const Loop *, uint64_t> Room;
};

} // namespace

/// An integer that a short inner loop uses keeps its register whatever is done.
bool Rematerializer::isPinned(const Instruction &I) {
  return I.getType()->isIntegerTy() && any_of(I.users(), [&](const User *By) {
           const Loop *L = Loops.getLoopFor(cast<Instruction>(By)->getParent());
           return L && L->isInnermost() && !L->contains(&I) &&
                  !isa<PHINode>(By) && !roomIn(*L);
         });
}

uint64_t &Rematerializer::roomIn(const Loop &L) {
  auto [Left, IsNew] = Room.try_emplace(&L);
  if (IsNew) {
    const BasicBlock *Latch = L.getLoopLatch();
    Left->second = Latch && closesRemainder(*Latch->getTerminator())
                       ? RoomInRemainder
                       : sizeOf(L) / LoopGrowthRatio;
  }
  return Left->second;
}

void Rematerializer::findCheapValues(Function &F) {
  SmallPtrSet<const Value *, 16> Pinned;
  auto IsAvailable = [&](const Value *V) {
    return isAlwaysAtHand(*V) || Recipes.contains(V) || Pinned.contains(V);
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (!isCheap(I) ||
          !(extendsIndex(I) || all_of(I.operands(), IsAvailable)))
        continue;
      if (isPinned(I)) {
        Pinned.insert(&I);
        continue;
      }
      Recipe Steps;
      for (const Value *Operand : I.operands())
        Steps.insert_range(Recipes.lookup(Operand));
      Steps.insert(&I);
      if (Steps.size() <= MostInstructions)
        Recipes[&I] = std::move(Steps);
    }
}

bool Rematerializer::mayGrow(BasicBlock &Block, unsigned Added) {
  const Loop *L = Loops.getLoopFor(&Block);
  if (!L || !L->isInnermost())
    return true;
  if (Added > roomIn(*L))
    return false;
  roomIn(*L) -= Added;
  return true;
}

/// The instruction ahead of which an operand is computed again.
Instruction &Rematerializer::placeFor(const Use &Operand) {
  auto *Place = cast<Instruction>(Operand.getUser());
  if (auto *Phi = dyn_cast<PHINode>(Place))
    Place = Phi->getIncomingBlock(Operand)->getTerminator();
  const Loop *L = Loops.getLoopFor(Place->getParent());
  if (L && L->isInnermost() && !roomIn(*L) && L->isLoopInvariant(Operand))
    if (BasicBlock *Ahead = L->getLoopPredecessor())
      Place = Ahead->getTerminator();
  return *Place;
}

/// The uses of a block must come in order, so that a copy precedes those after
/// it.
bool Rematerializer::recomputeFor(Use &Operand) {
  Instruction &Place = placeFor(Operand);
  BasicBlock *Block = Place.getParent();
  const Value *Served = Place.isTerminator() ? cast<Value>(&Place) : Block;
  auto Found = Recipes.find(Operand);
  assert(Found != Recipes.end());
  if (all_of(Found->second,
             [&](Instruction *Step) { return Step->getParent() == Block; }))
    return false;
  auto IsMissing = [&](Instruction *Step) {
    return !Copies.contains({Step, Served});
  };
  if (!mayGrow(*Block, count_if(Found->second, IsMissing)))
    return false;
  for (Instruction *Step : make_filter_range(Found->second, IsMissing)) {
    Instruction *Copy = Step->clone();
    Copy->insertBefore(Place.getIterator());
    Copy->setDebugLoc(Place.getDebugLoc());
    for (Use &Input : Copy->operands())
      if (Instruction *Near = Copies.lookup({Input, Served}))
        Input = Near;
    Copies[{Step, Served}] = Copy;
  }
  Replaced.emplace_back(Operand);
  Operand = Copies.lookup({Operand, Served});
  return true;
}

bool rematerializeIndices(Function &F, const RegisterPressure &Pressure) {
  // A device function's parameters are in registers.
  if (!isKernel(F))
    return false;
  auto Costly = Pressure.liveNearPeak();
  Rematerializer Work(F);
  Work.findCheapValues(F);
  SmallVector<Use *> Operands;
  for (Instruction &User : instructions(F))
    if (!User.isEHPad() && !Work.isCheapValue(User))
      for (Use &Operand : User.operands())
        if (Work.dependsOn(*Operand, Costly))
          Operands.push_back(&Operand);
  bool Changed = false;
  // A phi must take one value from all the edges that leave one block.
  DenseMap<std::pair<const PHINode *, const BasicBlock *>, Use *> FirstEdges;
  for (Use *Operand : Operands) {
    Use *First = Operand;
    if (auto *Phi = dyn_cast<PHINode>(Operand->getUser()))
      First = FirstEdges
                  .try_emplace({Phi, Phi->getIncomingBlock(*Operand)}, Operand)
                  .first->second;
    if (First == Operand)
      Changed |= Work.recomputeFor(*Operand);
    else
      Operand->set(First->get());
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Work.Replaced);
  return Changed;
}

} // namespace nvptxopt
