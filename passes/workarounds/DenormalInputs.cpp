// A function states how its operations treat denormal outputs and, separately,
// denormal inputs. The back end reads only the first, and only for floats: .ftz
// then flushes both. This pass makes the two agree with the hardware. Where
// inputs must count as zero and no .ftz sees to it, they are flushed by integer
// operations. Where they must not, flushing outputs is given up, which the IR
// always allows.

#include "passes/support/PassContext.h"
#include "passes/workarounds/Denormals.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static Value *flush(IRBuilderBase &Builder, Value *Real, bool KeepsSign) {
  const fltSemantics &Format =
      Real->getType()->getScalarType()->getFltSemantics();
  unsigned Width = APFloat::getSizeInBits(Format);
  Value *Bits = Builder.CreateBitCast(
      Real, Real->getType()->getWithNewType(Builder.getIntNTy(Width)));
  APInt Sign = APInt::getSignMask(Width);
  // The subtraction takes both zeros out of the range.
  Value *Magnitude = Builder.CreateSub(Builder.CreateAnd(Bits, ~Sign),
                                       ConstantInt::get(Bits->getType(), 1));
  Value *IsDenormal = Builder.CreateICmpULT(
      Magnitude,
      ConstantInt::get(Bits->getType(),
                       APFloat::getSmallestNormalized(Format).bitcastToAPInt() -
                           1));
  Value *Zero = KeepsSign ? Builder.CreateAnd(Bits, Sign)
                          : Constant::getNullValue(Bits->getType());
  return Builder.CreateBitCast(Builder.CreateSelect(IsDenormal, Zero, Bits),
                               Real->getType());
}

/// Whether the back end's .ftz gives floats exactly this mode.
static bool isNative(DenormalMode ForFloats) {
  return ForFloats.Output == DenormalMode::PreserveSign &&
         (ForFloats.Input == DenormalMode::PreserveSign ||
          ForFloats.Input == DenormalMode::Dynamic);
}

static void flushInputs(Function &F) {
  for (Instruction &I :
       make_filter_range(instructions(F), computesWithOperands))
    for (Use &Operand : I.operands()) {
      Type *Real = Operand->getType()->getScalarType();
      if (!Real->isIEEELikeFPTy())
        continue;
      DenormalMode Mode = F.getDenormalMode(Real->getFltSemantics());
      if (!Mode.inputsAreZero() || (Real->isFloatTy() && isNative(Mode)))
        continue;
      IRBuilder<> Builder(&I);
      Operand.set(
          flush(Builder, Operand, Mode.Input == DenormalMode::PreserveSign));
    }
}

bool honorDenormalInputs(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "denormal-inputs"))
    return false;
  bool Changed = false;
  for (Function &F : M) {
    DenormalMode Floats = F.getDenormalMode(APFloat::IEEEsingle());
    bool FloatsAgree =
        isNative(Floats) || (Floats.Output != DenormalMode::PreserveSign &&
                             !Floats.inputsAreZero());
    if (F.isDeclaration() ||
        (FloatsAgree && !F.getDenormalModeRaw().inputsAreZero()))
      continue;
    Context.remark(
        F,
        "the GPU lacks its mode for denormal inputs, so that is spelled out");
    flushInputs(F);
    F.removeFnAttr("denormal-fp-math");
    F.addFnAttr("denormal-fp-math-f32",
                (isNative(Floats) ? Floats : DenormalMode::getIEEE()).str());
    Changed = true;
  }
  return Changed;
}

} // namespace nvptxopt
