#include "passes/optimizer/BackEndTuning.h"
#include "passes/analysis/RegisterPressure.h"
#include "passes/optimizer/BackEndGate.h"
#include "passes/optimizer/CombineEarly.h"
#include "passes/optimizer/DeriveLate.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/Rematerialize.h"
#include "passes/optimizer/StreamingAccesses.h"
#include "passes/optimizer/TinyArrays.h"
#include "passes/workarounds/Hooks.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace PatternMatch;

namespace nvptxopt {

static SmallVector<std::pair<BasicBlock *, BasicBlock *>>
backEdgesOf(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Found;
  FindFunctionBackedges(F, Found);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Edges;
  for (auto [Latch, Header] : Found)
    Edges.emplace_back(const_cast<BasicBlock *>(Latch),
                       const_cast<BasicBlock *>(Header));
  return Edges;
}

/// ptxas unrolls a loop only if its conditional branch is the one that goes
/// back. The back end never reverses a branch, and instcombine prefers `eq`, so
/// most loops would end in `@done bra exit; bra top`.
static bool branchBackOnTrue(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
    if (!Branch || !Branch->isConditional() ||
        Branch->getSuccessor(0) == Header)
      continue;
    auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
    if (!Test || !Test->hasOneUse())
      continue;
    Test->setPredicate(Test->getInversePredicate());
    Branch->swapSuccessors();
    Changed = true;
  }
  return Changed;
}

static bool advancesTwiceByAStride(Value *Next) {
  Value *Stride = nullptr, *Before = nullptr;
  return match(Next, m_PtrAdd(m_Value(Before), m_Value(Stride))) &&
         !isa<Constant>(Stride) &&
         match(Before, m_PtrAdd(m_Value(), m_Specific(Stride)));
}

/// ptxas adds a stride in one instruction only if it is a `mul.wide` that
/// serves nothing else. The back end makes that of `zext (shl x, c)` too, but
/// then takes its low word for the index's own stride.
static void widenBeforeScaling(Value *Stride) {
  Value *Unscaled = nullptr;
  uint64_t Shift = 0;
  if (!match(Stride,
             m_ZExt(m_NUWShl(m_Value(Unscaled), m_ConstantInt(Shift)))) ||
      !isa<Instruction>(Stride))
    return;
  IRBuilder<> Builder(cast<Instruction>(Stride));
  Stride->replaceAllUsesWith(Builder.CreateShl(
      Builder.CreateZExt(Unscaled, Stride->getType()), Shift));
}

/// Where a pointer advances by a run-time stride several times in a turn, loop
/// strength reduction makes a pointer of its own for each time, at two
/// registers and three instructions each. In a remainder, its preparations cost
/// more than the few turns gain. It does not look through a freeze.
static bool hideFromStrengthReduction(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    if (!closesRemainder(*Latch->getTerminator()) &&
        none_of(Header->phis(), [Latch](PHINode &Phi) {
          return advancesTwiceByAStride(Phi.getIncomingValueForBlock(Latch));
        }))
      continue;
    for (PHINode &Phi : Header->phis()) {
      if (!Phi.getType()->isIntOrPtrTy())
        continue;
      if (Value *Next = Phi.getIncomingValueForBlock(Latch);
          advancesTwiceByAStride(Next))
        widenBeforeScaling(cast<User>(Next)->getOperand(1));
      auto *Hidden = new FreezeInst(&Phi, "", Header->getFirstInsertionPt());
      Phi.replaceUsesWithIf(
          Hidden, [&](Use &Each) { return Each.getUser() != Hidden; });
      Changed = true;
    }
  }
  return Changed;
}

static bool shortenLiveRanges(Function &F, BackEndGate &Gate) {
  // With the few that ptxas adds, less than this still allows full occupancy.
  constexpr unsigned LeastPressure = 24;
  if (F.size() == 1 || F.hasOptNone() || F.hasOptSize())
    return false;
  RegisterPressure Pressure(F);
  if (Pressure.peak() < LeastPressure)
    return false;
  bool HasDerived = deriveValuesLate(F, Pressure);
  if (HasDerived) {
    Gate.skip(backend::MachineCse, F);
    Pressure = RegisterPressure(F);
  }
  bool HasSunk = rematerializeIndices(F, Pressure);
  if (HasSunk)
    Gate.skip(backend::MachineHoisting, F);
  bool HasHoisted = combineOperandsEarly(F);
  if (HasHoisted)
    Gate.skip(backend::MachineSinking, F);
  return HasDerived || HasSunk || HasHoisted;
}

std::unique_ptr<OptPassGate> addBackEndTuning(HookedPassManager &Passes,
                                              Module &M) {
  Passes.insertBefore(backend::LoopStrengthReduction,
                      "hide-from-strength-reduction",
                      hideFromStrengthReduction);
  Passes.insertBefore(backend::AllocaHoisting, "branch-back-on-true",
                      branchBackOnTrue);
  Passes.insertBefore(backend::AllocaHoisting, "stream-nontemporal-accesses",
                      streamNontemporalAccesses);
  Passes.insertBefore(backend::AllocaHoisting, "split-tiny-array-accesses",
                      splitAccessesToTinyArrays);
  auto Gate = std::make_unique<BackEndGate>(M, Passes);
  Passes.insertBefore(
      backend::AllocaHoisting, "shorten-live-ranges",
      [&Gate = *Gate](Function &F) { return shortenLiveRanges(F, Gate); });
  return Gate;
}

} // namespace nvptxopt
