#include "passes/workarounds/codegen/LateRepairs.h"
#include "passes/workarounds/Hooks.h"
#include "passes/workarounds/InferenceFaults.h"
#include "passes/workarounds/Operations.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

/// Since legalize-operations ran, the back end has made bitcasts of reductions,
/// merged loads and found masks to be constant.
static bool legalizeOperationsAgain(Function &F, const PassOptions &Options) {
  bool RepairsBitLoads = isWorkaroundOn(Options, "bit-loads");
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    std::optional<Repair> Found = repairFor(I, Options);
    if (!Found && RepairsBitLoads)
      Found = repairForBitLoad(I);
    if (Found)
      Found->applyTo(I, Options);
    Changed |= Found.has_value();
  }
  return Changed;
}

void addLateRepairs(HookedPassManager &Passes, const PassOptions &Options,
                    bool IsOptimizing) {
  using Step = bool (*)(Function &, const PassOptions &);
  auto Insert = [&](StringRef Before, StringRef Name, std::vector<Step> Steps) {
    Passes.insertBefore(
        Before, Name, [&Options, Steps = std::move(Steps)](Function &F) {
          return count_if(Steps, [&](Step Run) { return Run(F, Options); }) !=
                 0;
        });
  };
  if (IsOptimizing) {
    Insert(backend::InferAddressSpaces, "Guard address-space inference",
           {prepareForInference});
    Insert(backend::SeparateConstOffset, "Guard wrapping indices",
           {guardWrappingIndices});
    Insert(backend::StrengthReduction, "Hide wrapping strides",
           {hideWrappingStrides});
    Passes.insertAfter(
        backend::StrengthReduction, "Show strides again",
        [&Options](Function &F) { return showStridesAgain(F, Options); });
    Insert(backend::NaryReassociate, "Guard reassociation",
           {spellEmptyElementsAsBytes});
    Insert(backend::LoadStoreVectorizer, "Guard the vectoriser",
           {spellMixedStridesAsBytes, fenceAcquireLoads});
  }
  Insert(backend::AllocaHoisting, "Late repairs",
         {keepOrderedLoadsCoherent, splitThreeByteFragments,
          passShortPointersAsIntegers, keepNanBits, splitFusablePairs,
          legalizeOperationsAgain, keepShiftGuards, forgetTopBitFlags,
          keepSelectedZeros});
}

} // namespace nvptxopt
