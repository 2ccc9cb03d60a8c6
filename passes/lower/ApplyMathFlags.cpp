// nvcc's four floating-point switches have no single counterpart in LLVM: each
// lives in function attributes, module flags or instruction flags. This pass
// writes the ones that were given into the IR, so that they hold for IR output
// too. Like nvcc's, all but --fmad concern single precision only.

#include "passes/nvvm/Flushing.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/utils/Lanes.h"
#include "passes/utils/Reflect.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

static bool setFlushToZero(Module &M, bool Flush) {
  bool Changed = flushesToZero(M, {}) != Flush;
  if (Changed)
    M.setModuleFlag(Module::Override, FlushToZeroFlag, Flush);
  DenormalMode Mode =
      Flush ? DenormalMode::getPreserveSign() : DenormalMode::getIEEE();
  for (Function &F : M) {
    if (F.isDeclaration() || flushesResults(F) == Flush)
      continue;
    F.addFnAttr("denormal-fp-math-f32", Mode.str());
    Changed = true;
  }
  return Changed;
}

static bool setFlag(Instruction &I, void (FastMathFlags::*Set)(bool), bool On) {
  FastMathFlags Old = I.getFastMathFlags(), New = Old;
  (New.*Set)(On);
  I.copyFastMathFlags(New);
  return Old != New;
}

static bool isSinglePrecision(const Instruction &I) {
  return I.getType()->getScalarType()->isFloatTy() &&
         !I.getType()->isScalableTy();
}

/// div.full is within 2 ulp everywhere. The `afn` flag would select div.approx,
/// which gives zero for the largest divisors.
static Value *divideFullRange(IRBuilderBase &Builder, Value *Dividend,
                              Value *Divisor) {
  Intrinsic::ID Divide = flushesResults(*Builder.GetInsertBlock()->getParent())
                             ? Intrinsic::nvvm_div_full_ftz
                             : Intrinsic::nvvm_div_full;
  return buildByLanes(Builder, Dividend->getType(), {Dividend, Divisor},
                      [&](ArrayRef<Value *> Operands) {
                        return Builder.CreateIntrinsic(Divide, Operands);
                      });
}

static bool forbidApproximation(Instruction &I) {
  bool Changed = setFlag(I, &FastMathFlags::setApproxFunc, false);
  return setFlag(I, &FastMathFlags::setAllowReciprocal, false) || Changed;
}

static bool setPreciseDivision(Instruction &Division, const MathOptions &Math,
                               bool Precise) {
  using namespace PatternMatch;
  if (Precise)
    return forbidApproximation(Division);
  // nvcc's --use_fast_math goes on to div.approx.
  if (Math.ApproximateFunctions)
    return setFlag(Division, &FastMathFlags::setApproxFunc, true);
  const APFloat *Divisor = nullptr;
  if (Division.hasApproxFunc() ||
      (match(Division.getOperand(1), m_APFloat(Divisor)) &&
       Divisor->getExactInverse(nullptr)))
    return false;
  IRBuilder<> Builder(&Division);
  replaceWith(
      Builder, Division,
      divideFullRange(Builder, Division.getOperand(0), Division.getOperand(1)));
  return true;
}

static bool setFusion(Instruction &I, bool Fuse) {
  using namespace PatternMatch;
  if (is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                   I.getOpcode()))
    return setFlag(I, &FastMathFlags::setAllowContract, Fuse);
  if (Fuse || !match(&I, m_Intrinsic<Intrinsic::fmuladd>()))
    return false;
  setFlag(I, &FastMathFlags::setAllowContract, false);
  IRBuilder<> Builder(&I);
  Builder.setFastMathFlags(I.getFastMathFlags());
  Value *Product = Builder.CreateFMul(I.getOperand(0), I.getOperand(1));
  replaceWith(Builder, I, Builder.CreateFAdd(Product, I.getOperand(2)));
  return true;
}

static bool apply(Instruction &I, const MathOptions &Math) {
  using namespace PatternMatch;
  if (I.getOpcode() == Instruction::FDiv)
    return Math.PreciseDivision && isSinglePrecision(I) &&
           setPreciseDivision(I, Math, *Math.PreciseDivision);
  if (match(&I, m_Intrinsic<Intrinsic::sqrt>()) ||
      match(&I, m_Intrinsic<Intrinsic::nvvm_sqrt_f>()))
    return Math.PreciseSqrt && isSinglePrecision(I) &&
           setFlag(I, &FastMathFlags::setApproxFunc, !*Math.PreciseSqrt);
  // The optimiser turns these into divisions, and passes their flags on.
  bool Changed = Math.PreciseDivision.value_or(false) && isSinglePrecision(I) &&
                 (I.getOpcode() == Instruction::FMul ||
                  match(&I, m_Intrinsic<Intrinsic::powi>())) &&
                 forbidApproximation(I);
  return (Math.FuseMultiplyAdd && setFusion(I, *Math.FuseMultiplyAdd)) ||
         Changed;
}

bool applyMathFlags(Module &M, PassContext &Context) {
  const MathOptions &Math = Context.options().Math;
  bool Changed = Math.FlushToZero && setFlushToZero(M, *Math.FlushToZero);
  if (!Math.PreciseDivision && !Math.PreciseSqrt && !Math.FuseMultiplyAdd)
    return Changed;
  for (Function &F : M) {
    bool ChangedFunction = false;
    for (Instruction &I : make_early_inc_range(instructions(F)))
      ChangedFunction |= apply(I, Math);
    if (ChangedFunction)
      Context.remark(F, "applied the floating-point options");
    Changed |= ChangedFunction;
  }
  return Changed;
}

} // namespace nvptxopt
