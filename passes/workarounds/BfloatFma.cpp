// Below sm_80 the back end computes a bfloat fma as a float, and rounds that
// again. An addend too small for the float can then no longer break a tie. Of
// the two floats around an inexact result, the odd one rounds as the result
// would.

#include "passes/nvvm/Flushing.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Lanes.h"
#include "passes/workarounds/Operations.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace nvptxopt {

static Value *roundToOdd(IRBuilderBase &Builder, ArrayRef<Value *> Operands) {
  auto Floats = map_to_vector(Operands, [&](Value *Operand) {
    return Builder.CreateFPExt(Operand, Builder.getFloatTy());
  });
  Value *Below = Builder.CreateIntrinsic(Intrinsic::nvvm_fma_rm_f, Floats);
  Value *Above = Builder.CreateIntrinsic(Intrinsic::nvvm_fma_rp_f, Floats);
  Value *IsOdd = Builder.CreateTrunc(
      Builder.CreateBitCast(Below, Builder.getInt32Ty()), Builder.getInt1Ty());
  return Builder.CreateSelect(IsOdd, Below, Above);
}

static Value *roundOnce(IRBuilderBase &Builder, Instruction &Fma) {
  return buildByLanes(
      Builder, Fma.getType(), SmallVector<Value *>(cast<CallInst>(Fma).args()),
      [&](ArrayRef<Value *> Operands) {
        return Builder.CreateFPTrunc(roundToOdd(Builder, Operands),
                                     Builder.getBFloatTy());
      });
}

std::optional<Repair> repairForBfloatFma(const IntrinsicInst &Call,
                                         const PassOptions &Options) {
  if (Call.getIntrinsicID() != Intrinsic::fma ||
      !Call.getType()->getScalarType()->isBFloatTy() ||
      Call.getType()->isScalableTy() || Options.Target.sm() >= 80)
    return std::nullopt;
  // honor-denormal-inputs has yet to run, and would flush the floats made here.
  const Function &F = *Call.getFunction();
  if (F.getDenormalMode(APFloat::IEEEsingle()).inputsAreZero() &&
      !flushesResults(F))
    return std::nullopt;
  return Repair{"bfloat-fma-rounding", roundOnce,
                "a bfloat fma is now rounded only once"};
}

} // namespace nvptxopt
