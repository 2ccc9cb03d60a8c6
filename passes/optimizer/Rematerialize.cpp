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
// that are live where the pressure is highest, unless it would lengthen a short
// inner loop.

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
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

constexpr unsigned MostInstructions = 10;
/// An inner loop may grow by one part in this many.
constexpr unsigned LoopGrowthRatio = 64;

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
         isa<BinaryOperator, GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(
             I);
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

  DominatorTree Dominators;
  LoopInfo Loops;
  /// The instructions that make each cheap value, operands first.
  DenseMap<const Value *, Recipe> Recipes;
  DenseMap<std::pair<const Value *, const BasicBlock *>, Instruction *> Copies;
  DenseMap<const Loop *, uint64_t> Room;
};

} // namespace

/// A value that a short inner loop uses keeps its register whatever is done.
bool Rematerializer::isPinned(const Instruction &I) {
  return any_of(I.users(), [&](const User *By) {
    const Loop *L = Loops.getLoopFor(cast<Instruction>(By)->getParent());
    return L && L->isInnermost() && !L->contains(&I) && !isa<PHINode>(By) &&
           !roomIn(*L);
  });
}

uint64_t &Rematerializer::roomIn(const Loop &L) {
  auto [Left, IsNew] = Room.try_emplace(&L);
  if (IsNew)
    Left->second = sizeOf(L) / LoopGrowthRatio;
  return Left->second;
}

void Rematerializer::findCheapValues(Function &F) {
  SmallPtrSet<const Value *, 16> Pinned;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block) {
      if (!isCheap(I) || !all_of(I.operands(), [&](const Value *Operand) {
            return isAlwaysAtHand(*Operand) || Recipes.contains(Operand) ||
                   Pinned.contains(Operand);
          }))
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

/// The uses of a block must come in order, so that a copy precedes those after
/// it.
bool Rematerializer::recomputeFor(Use &Operand) {
  auto &User = *cast<Instruction>(Operand.getUser());
  BasicBlock *Block = User.getParent();
  auto Found = Recipes.find(Operand);
  assert(Found != Recipes.end());
  if (all_of(Found->second,
             [&](Instruction *Step) { return Step->getParent() == Block; }))
    return false;
  auto IsMissing = [&](Instruction *Step) {
    return !Copies.contains({Step, Block});
  };
  if (!mayGrow(*Block, count_if(Found->second, IsMissing)))
    return false;
  for (Instruction *Step : make_filter_range(Found->second, IsMissing)) {
    Instruction *Copy = Step->clone();
    Copy->insertBefore(User.getIterator());
    Copy->setDebugLoc(User.getDebugLoc());
    for (Use &Input : Copy->operands())
      if (Instruction *Near = Copies.lookup({Input, Block}))
        Input = Near;
    Copies[{Step, Block}] = Copy;
  }
  Replaced.emplace_back(Operand);
  Operand = Copies.lookup({Operand, Block});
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
    if (!isa<PHINode>(User) && !User.isEHPad() && !Work.isCheapValue(User))
      for (Use &Operand : User.operands())
        if (Work.dependsOn(*Operand, Costly))
          Operands.push_back(&Operand);
  bool Changed = false;
  for (Use *Operand : Operands)
    Changed |= Work.recomputeFor(*Operand);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Work.Replaced);
  return Changed;
}

} // namespace nvptxopt
