#include "passes/optimizer/BackEndTuning.h"
#include "passes/analysis/RegisterPressure.h"
#include "passes/optimizer/BackEndGate.h"
#include "passes/optimizer/CombineEarly.h"
#include "passes/optimizer/DeriveLate.h"
#include "passes/optimizer/LoopShapes.h"
#include "passes/optimizer/PackedHalves.h"
#include "passes/optimizer/Rematerialize.h"
#include "passes/optimizer/StreamingAccesses.h"
#include "passes/optimizer/TinyArrays.h"
#include "passes/workarounds/Hooks.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

/// Instruction selection sees one block at a time, and makes a single
/// `mad.wide` of an address only if the extension of its index is in the same
/// block.
static bool extendIndicesAtTheirUse(Function &F) {
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Address = dyn_cast<GetElementPtrInst>(&I);
    if (!Address || Address->getNumIndices() != 1 ||
        Address->getSourceElementType()->isIntegerTy(8) || F.hasOptNone())
      continue;
    auto *Index = dyn_cast<Instruction>(Address->getOperand(1));
    if (!isa_and_nonnull<SExtInst, ZExtInst>(Index) ||
        Index->getParent() == I.getParent())
      continue;
    Instruction *Near = Index->clone();
    Near->insertBefore(I.getIterator());
    Near->setDebugLoc(I.getDebugLoc());
    Address->setOperand(1, Near);
    if (Index->use_empty())
      Index->eraseFromParent();
    Changed = true;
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
  auto Shield = std::make_shared<StrengthReductionShield>();
  Passes.insertBefore(backend::LoopStrengthReduction, "hide-loop-variables",
                      [Shield](Function &F) { return Shield->raise(F); });
  Passes.insertBefore(backend::MergeComparisons, "show-loop-variables",
                      [Shield](Function &F) { return Shield->lower(F); });
  Passes.insertBefore(backend::AllocaHoisting, "branch-back-on-true",
                      branchBackOnTrue);
  Passes.insertBefore(backend::AllocaHoisting, "stream-nontemporal-accesses",
                      streamNontemporalAccesses);
  Passes.insertBefore(backend::AllocaHoisting, "split-tiny-array-accesses",
                      splitAccessesToTinyArrays);
  Passes.insertBefore(backend::AllocaHoisting, "pack-halves-as-vectors",
                      packHalvesAsVectors);
  Passes.insertBefore(backend::AllocaHoisting, "extend-indices-at-their-use",
                      extendIndicesAtTheirUse);
  auto Gate = std::make_unique<BackEndGate>(M, Passes);
  Passes.insertBefore(
      backend::AllocaHoisting, "shorten-live-ranges",
      [&Gate = *Gate](Function &F) { return shortenLiveRanges(F, Gate); });
  return Gate;
}

} // namespace nvptxopt
