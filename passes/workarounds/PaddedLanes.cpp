#include "passes/workarounds/PaddedLanes.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;

namespace nvptxopt {

static bool loadsPaddedLanes(const Instruction &I) {
  if (!isa<LoadInst>(I) || !I.getType()->isVectorTy())
    return false;
  Type *Lane = I.getType()->getScalarType();
  return I.getDataLayout().getTypeStoreSize(Lane) !=
         I.getDataLayout().getTypeAllocSize(Lane);
}

void guardPaddedLanes(PassInstrumentationCallbacks &Callbacks,
                      const PassOptions &Options) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [&Options](StringRef Pass, const Any &Unit) {
        return Pass != VectorCombinePass::name() ||
               !isWorkaroundOn(Options, "padded-lane-access") ||
               none_of(instructions(*any_cast<const Function *>(Unit)),
                       loadsPaddedLanes);
      });
}

} // namespace nvptxopt
