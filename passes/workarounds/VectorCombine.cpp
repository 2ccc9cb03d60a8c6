#include "passes/workarounds/OptimizerGuards.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;

namespace nvptxopt {

/// A lane such as an i24 is reached as if it were an array's element, which
/// lies further along.
static bool loadsPaddedLanes(const Instruction &I) {
  if (!isa<LoadInst>(I))
    return false;
  Type *Lane = I.getType()->getScalarType();
  return I.getDataLayout().getTypeStoreSize(Lane) !=
         I.getDataLayout().getTypeAllocSize(Lane);
}

/// Overlapping shuffles of an odd number of lanes are taken for a reduction,
/// which is right only where counting a lane twice does no harm.
static bool mayCountLaneTwice(const Instruction &I) {
  const auto *Vector = dyn_cast<FixedVectorType>(I.getType());
  return Vector && !isPowerOf2_32(Vector->getNumElements()) &&
         is_contained({Instruction::Add, Instruction::Mul, Instruction::Xor},
                      I.getOpcode()) &&
         any_of(I.operand_values(), IsaPred<ShuffleVectorInst>);
}

static bool wouldGoWrong(const Instruction &I, const PassOptions &Options) {
  return I.getType()->isVectorTy() &&
         ((loadsPaddedLanes(I) &&
           isWorkaroundOn(Options, "padded-lane-access")) ||
          (I.isAtomic() && isWorkaroundOn(Options, "atomic-vector-combine")) ||
          (mayCountLaneTwice(I) &&
           isWorkaroundOn(Options, "odd-shuffle-chains")));
}

void guardVectorCombine(PassInstrumentationCallbacks &Callbacks,
                        const PassOptions &Options) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [&Options](StringRef Pass, const Any &Unit) {
        return Pass != VectorCombinePass::name() ||
               none_of(instructions(*any_cast<const Function *>(Unit)),
                       [&](const Instruction &I) {
                         return wouldGoWrong(I, Options);
                       });
      });
}

} // namespace nvptxopt
