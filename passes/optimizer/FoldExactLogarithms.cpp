// LLVM folds neither `lg2.approx` nor `ex2.approx`, so it cannot count a loop
// up to `__log2f(16)`, or see that `__powf(2, 3)` is 8. Where the true result
// is an integer or a power of two, it is also the best approximation.

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassManager.h"

#include <cmath>

using namespace llvm;

namespace nvptxopt {

static std::optional<double> exactResultOf(const IntrinsicInst &Call) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  bool IsLogarithm = Id == Intrinsic::nvvm_lg2_approx_f ||
                     Id == Intrinsic::nvvm_lg2_approx_ftz_f;
  if (!IsLogarithm && Id != Intrinsic::nvvm_ex2_approx &&
      Id != Intrinsic::nvvm_ex2_approx_ftz)
    return std::nullopt;
  const auto *Operand = dyn_cast<ConstantFP>(Call.getArgOperand(0));
  if (!Operand || !Call.getType()->isFloatTy())
    return std::nullopt;
  // Denormals, whether given or computed, may be flushed.
  const APFloat &X = Operand->getValueAPF();
  if (IsLogarithm)
    return X.isNormal() && X.getExactLog2() != INT_MIN
               ? std::optional<double>(X.getExactLog2())
               : std::nullopt;
  float Exponent = X.convertToFloat();
  return X.isInteger() && std::abs(Exponent) <=
                              -APFloat::semanticsMinExponent(X.getSemantics())
             ? std::optional(std::ldexp(1.0, static_cast<int>(Exponent)))
             : std::nullopt;
}

PreservedAnalyses foldExactLogarithms(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      if (std::optional<double> Result = exactResultOf(*Call)) {
        I.replaceAllUsesWith(ConstantFP::get(I.getType(), *Result));
        I.eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
