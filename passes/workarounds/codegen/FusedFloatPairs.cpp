// From sm_100 on, vectors of floats are computed in pairs. ptxas 13.0 fuses
// mul.rn.f32x2 with a following add.rn.f32x2, although .rn forbids that. It
// respects .rn on single floats, so such a product is made lane by lane.

#include "passes/support/PassOptions.h"
#include "passes/utils/Lanes.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

static bool mustBeRounded(const Instruction &I) {
  auto MayFuse = [](const Value *V) {
    const auto *Operation = dyn_cast<FPMathOperator>(V);
    return isa<StoreInst>(V) || (Operation && Operation->hasAllowContract());
  };
  return I.getOpcode() == Instruction::FMul &&
         isa<FixedVectorType>(I.getType()) &&
         I.getType()->getScalarType()->isFloatTy() &&
         !all_of(I.users(), IsaPred<StoreInst>) &&
         !(MayFuse(&I) && all_of(I.users(), MayFuse));
}

bool splitFusablePairs(Function &F, const PassOptions &Options) {
  if (Options.Target.sm() < 100 ||
      !isWorkaroundOn(Options, "fused-float-pairs"))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!mustBeRounded(I))
      continue;
    IRBuilder<> Builder(&I);
    I.replaceAllUsesWith(
        buildByLanes(Builder, I.getType(), {I.getOperand(0), I.getOperand(1)},
                     [&](ArrayRef<Value *> Factors) {
                       return Builder.CreateFMulFMF(Factors[0], Factors[1], &I);
                     }));
    I.eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
