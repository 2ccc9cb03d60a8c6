#include "passes/workarounds/InferenceFaults.h"
#include "passes/workarounds/OptimizerGuards.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

using namespace llvm;

namespace nvptxopt {

bool prepareForInference(Function &F, const PassOptions &Options) {
  bool Changed = expandPointerMasks(F, Options);
  Changed |= foldPointerRoundTrips(F, Options);
  // The first two can leave new constants.
  return hideConstantPointers(F, Options) || Changed;
}

void guardAddressSpaceInference(PassInstrumentationCallbacks &Callbacks,
                                const PassOptions &Options) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [&Options](StringRef Pass, const Any &Unit) {
        if (Pass != InferAddressSpacesPass::name())
          return;
        auto &F = const_cast<Function &>(*any_cast<const Function *>(Unit));
        if (F.getParent()->getTargetTriple().isNVPTX())
          prepareForInference(F, Options);
      });
}

} // namespace nvptxopt
