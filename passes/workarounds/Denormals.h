#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_DENORMALS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_DENORMALS_H

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

namespace nvptxopt {

/// Whether the mode for denormals applies to the floats among its operands.
inline bool computesWithOperands(const llvm::Instruction &I) {
  using namespace llvm;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(I);
  return isTriviallyVectorizable(Call->getIntrinsicID()) &&
         !is_contained(
             {Intrinsic::fabs, Intrinsic::copysign, Intrinsic::is_fpclass},
             Call->getIntrinsicID());
}

} // namespace nvptxopt

#endif
