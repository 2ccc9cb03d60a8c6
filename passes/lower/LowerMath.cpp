// PTX has no maths library. The back end aborts on most of LLVM's maths
// intrinsics, computes frem inexactly, and leaves libm's names unresolved.
// This pass turns all three into instructions where the GPU has exact ones, and
// otherwise into calls to libdevice, lane by lane and with half and bfloat
// widened to float:
//
//   %y = call half @llvm.exp.f16(half %x)
// becomes
//   %wide = fpext half %x to float
//   %exp = call float @__nv_expf(float %wide)
//   %y = fptrunc float %exp to half
//
// Fast-math flags and --use_fast_math select the approximate forms, also where
// the frontend has already chosen libdevice's exact function.

#include "passes/link/Runtime.h"
#include "passes/lower/MathFormulas.h"
#include "passes/lower/MathFunctions.h"
#include "passes/lower/StrictFloat.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/utils/Reflect.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using Values = SmallVector<Value *, 4>;
using enum MathFunction::Route;

static bool isGpuFloat(const Type &T) {
  const Type *Lane = T.getScalarType();
  return !T.isScalableTy() &&
         (Lane->is16bitFPTy() || Lane->isFloatTy() || Lane->isDoubleTy());
}

/// Narrows to an int; an exponent that large overflows anything anyway.
static Value *saturateToInt(IRBuilderBase &Builder, Value *V) {
  Type *Wide = V->getType();
  if (Wide->getIntegerBitWidth() > 32) {
    V = Builder.CreateBinaryIntrinsic(Intrinsic::smin, V,
                                      ConstantInt::getSigned(Wide, INT32_MAX));
    V = Builder.CreateBinaryIntrinsic(Intrinsic::smax, V,
                                      ConstantInt::getSigned(Wide, INT32_MIN));
  }
  return coerce(Builder, V, Builder.getInt32Ty());
}

static std::string symbolFor(const MathFunction &Math, bool IsFloat,
                             bool MayApproximate) {
  bool IsFast = Math.How == LibdeviceOrFast && IsFloat && MayApproximate;
  StringRef Prefix = Math.How == Runtime ? RuntimePrefix
                     : IsFast            ? "__nv_fast_"
                                         : "__nv_";
  return (Prefix + Math.Name + (IsFloat ? "f" : "")).str();
}

/// Calls the float or double function. What it returns through pointers that
/// `Arguments` lacks follows its own result.
static Values callScalar(IRBuilderBase &Builder, const MathFunction &Math,
                         Type *Real, ArrayRef<Value *> Arguments) {
  bool MayApproximate = Builder.getFastMathFlags().approxFunc();
  if (Math.How == LibdeviceOrApproximate && Real->isFloatTy() && MayApproximate)
    return {Builder.CreateIntrinsic(Real, Math.Native, Arguments)};
  if (Math.How == Power && Real->isFloatTy() &&
      allowsApproximatePower(Builder.getFastMathFlags()))
    return {buildApproximatePower(Builder, Arguments[0], Arguments[1])};

  Values Passed;
  SmallVector<std::pair<Type *, Value *>, 2> Slots;
  for (auto [Index, Code] : enumerate(Math.Signature.drop_front())) {
    if (Index >= Arguments.size()) {
      Type *Content = Code == 'R' ? Real : Builder.getInt32Ty();
      Passed.push_back(createStackSlot(Builder, Content));
      Slots.emplace_back(Content, Passed.back());
    } else if (Code != 'i') {
      Passed.push_back(coerce(Builder, Arguments[Index],
                              Code == 'r' ? Real : Builder.getPtrTy()));
    } else if (Math.How == Runtime) {
      Passed.push_back(coerce(Builder, Arguments[Index], Builder.getInt64Ty()));
    } else {
      Passed.push_back(saturateToInt(Builder, Arguments[Index]));
    }
  }
  Type *Result = Math.Signature[0] == 'r'   ? Real
                 : Math.Signature[0] == 'i' ? Builder.getInt32Ty()
                                            : Builder.getVoidTy();
  Values Results = {
      callLibrary(Builder, symbolFor(Math, Real->isFloatTy(), MayApproximate),
                  Result, Passed)};
  if (Result->isVoidTy() && !Slots.empty())
    Results.clear();
  for (auto [Content, Slot] : Slots)
    Results.push_back(Builder.CreateLoad(Content, Slot));
  return Results;
}

/// Computes in `Wide`, which is `Real` itself unless that has 16 bits.
static Values callForLane(IRBuilderBase &Builder, const MathFunction &Math,
                          Type *Real, Type *Wide, Values Arguments) {
  for (Value *&Argument : Arguments)
    if (Argument->getType() == Real)
      Argument = Builder.CreateFPExt(Argument, Wide);
  Values Results = callScalar(Builder, Math, Wide, Arguments);
  for (Value *&Result : Results)
    if (Result->getType() == Wide)
      Result = Builder.CreateFPTrunc(Result, Real);
  return Results;
}

/// The type of the library function that serves `Real`. The denormals of a
/// bfloat are also a float's, so where floats lose theirs it takes a double.
static Type *libraryType(IRBuilderBase &Builder, const MathFunction &Math,
                         Type *Real, const MathOptions &Options) {
  if (!Real->is16bitFPTy())
    return Real;
  const Function &F = *Builder.GetInsertBlock()->getParent();
  bool FloatsFlush =
      flushesToZero(*F.getParent(), Options) ||
      F.getDenormalMode(APFloat::IEEEsingle()) != DenormalMode::getIEEE();
  bool MayApproximate =
      Builder.getFastMathFlags().approxFunc() && Math.hasApproximateForm();
  return Real->isBFloatTy() && FloatsFlush && !MayApproximate
             ? Builder.getDoubleTy()
             : Builder.getFloatTy();
}

static Values callForAllLanes(IRBuilderBase &Builder, const MathFunction &Math,
                              Type *Real, const Values &Arguments,
                              const MathOptions &Options) {
  Type *Wide = libraryType(Builder, Math, Real->getScalarType(), Options);
  auto *Vector = dyn_cast<FixedVectorType>(Real);
  if (!Vector)
    return callForLane(Builder, Math, Real, Wide, Arguments);
  Values Results;
  for (unsigned Lane : seq(Vector->getNumElements())) {
    Values Scalars = Arguments;
    for (Value *&Scalar : Scalars)
      if (Scalar->getType()->isVectorTy())
        Scalar = Builder.CreateExtractElement(Scalar, Lane);
    Scalars =
        callForLane(Builder, Math, Vector->getElementType(), Wide, Scalars);
    for (auto [Index, Scalar] : enumerate(Scalars)) {
      if (Lane == 0)
        Results.push_back(
            PoisonValue::get(Vector->getWithNewType(Scalar->getType())));
      Results[Index] =
          Builder.CreateInsertElement(Results[Index], Scalar, Lane);
    }
  }
  return Results;
}

/// Whether --use_fast_math replaces this function for this type.
static bool isApproximatedByOption(const MathFunction &Math, const Type &Real,
                                   const MathOptions &Options) {
  return Options.ApproximateFunctions && Real.getScalarType()->isFloatTy() &&
         Math.hasApproximateForm();
}

/// Returns the value of `At`, which applies `Math` to `Arguments`.
static Value *build(IRBuilderBase &Builder, Instruction &At, MathFunction Math,
                    Type *Real, Values Arguments, const MathOptions &Options) {
  using namespace PatternMatch;
  if (isa<FPMathOperator>(At))
    Builder.setFastMathFlags(At.getFastMathFlags());
  if (isApproximatedByOption(Math, *Real, Options)) {
    Builder.getFastMathFlags().setApproxFunc();
    // This is nvcc's choice, although it is NaN for any negative base.
    if (Math.How == Power)
      Math.How = LibdeviceOrFast;
  }
  if (Math.How == Bessel)
    return buildBessel(
        Builder, Math.Name == "jn", Arguments[0], Arguments[1],
        [&](Value *Order) {
          return callScalar(Builder, Math, Real, {Order, Arguments[1]}).front();
        });
  if (Math.How == Hardware)
    return Builder.CreateIntrinsic(Real, Math.Native, Arguments);
  if (Math.How == RoundToInteger) {
    Value *Rounded = Builder.CreateIntrinsic(Real, Math.Native, Arguments);
    // Out of range, the result is unspecified but not poison.
    return Builder.CreateFreeze(Builder.CreateFPToSI(Rounded, At.getType()));
  }
  // The optimiser cannot see this once libdevice's pow is inlined.
  if (Math.Name == "pow" && match(Arguments[1], m_SpecificFP(2.0)))
    return Builder.CreateFMul(Arguments[0], Arguments[0]);

  // An instruction passes poison on, as in a vector's spare lane. Library code
  // would branch on it, which is undefined.
  if (isa<IntrinsicInst, BinaryOperator>(At))
    for (Value *&Argument : Arguments)
      if (!isGuaranteedNotToBeUndefOrPoison(Argument))
        Argument = Builder.CreateFreeze(Argument);
  Values Results = callForAllLanes(Builder, Math, Real, Arguments, Options);
  auto *Pair = dyn_cast<StructType>(At.getType());
  if (!Pair)
    return Results.front();
  Value *Both = PoisonValue::get(Pair);
  for (auto [Index, Result] : enumerate(Results))
    Both = Builder.CreateInsertValue(
        Both, coerce(Builder, Result, Pair->getElementType(Index)), Index);
  return Both;
}

static Value *buildOrFold(IRBuilderBase &Builder, Instruction &At,
                          const MathFunction &Math, Type *Real,
                          const Values &Arguments, PassContext &Context) {
  if (Context.remarksEnabled())
    Context.remark(At, "lowered " + Math.Name + " for the GPU");
  if (Constant *Folded = ConstantFoldInstruction(&At, At.getDataLayout()))
    return Folded;
  return build(Builder, At, Math, Real, Arguments, Context.options().Math);
}

/// Whether the back end compiles this call of an intrinsic well.
static bool isSelectable(const CallBase &Call, const MathFunction &Math) {
  bool IsFloat = Call.getType()->getScalarType()->isFloatTy();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::exp2: // The instruction is all that libdevice would add.
    return IsFloat;
  case Intrinsic::powi: // It becomes a chain of multiplications.
    return isa<ConstantInt>(Call.getArgOperand(1)) &&
           !Call.getFunction()->hasOptSize();
  default:
    return Math.How == Hardware || (Math.How == LibdeviceOrApproximate &&
                                    IsFloat && Call.hasApproxFunc());
  }
}

static bool lowerIntrinsic(Function &Callee, PassContext &Context) {
  // Intrinsics have C's names.
  StringRef Name = Intrinsic::getBaseName(Callee.getIntrinsicID());
  const MathFunction *Math =
      findMathFunction(Name.split('.').second, Context.target());
  if (!Math || !isGpuFloat(*Callee.getArg(0)->getType()))
    return false;
  return replaceCalls(
      Callee, [&](const CallBase &Call) { return !isSelectable(Call, *Math); },
      [&](IRBuilderBase &Builder, CallInst &Call) {
        Values Arguments(Call.args());
        return buildOrFold(Builder, Call, *Math, Arguments[0]->getType(),
                           Arguments, Context);
      });
}

/// The function that a C name stands for, and its floating-point type.
static std::pair<const MathFunction *, Type *>
libmFunctionOf(StringRef Name, Function &F, const GpuTarget &Target) {
  Name = Name == "__powisf2" ? "powif" : Name == "__powidf2" ? "powi" : Name;
  Type *Double = Type::getDoubleTy(F.getContext());
  if (const MathFunction *Math = findMathFunction(Name, Target))
    // C++ overloads the name for float.
    return {Math,
            F.getName().starts_with("_ZL") && F.getReturnType()->isFloatTy()
                ? F.getReturnType()
                : Double};
  if (Name.consume_back("f"))
    return {findMathFunction(Name, Target), Type::getFloatTy(F.getContext())};
  // On the GPU, long double is double.
  return {Name.consume_back("l") ? findMathFunction(Name, Target) : nullptr,
          Double};
}

/// Whether a call of libdevice's exact function may take an approximate form.
static bool mayApproximate(const CallBase &Call, const MathFunction &Math,
                           const Type &Real, const MathOptions &Options) {
  if (isApproximatedByOption(Math, Real, Options))
    return true;
  if (!Real.isFloatTy() || !isa<FPMathOperator>(Call) || !Call.hasApproxFunc())
    return false;
  if (Math.How == Power)
    return allowsApproximatePower(Call.getFastMathFlags());
  return Math.hasApproximateForm() || Math.Native == Intrinsic::sqrt;
}

static bool lowerLibmName(Function &Callee, PassContext &Context) {
  // clang's CUDA headers declare some static functions that they never define.
  StringRef Name = nameOfStaticFunction(Callee);
  bool IsLibdevice = Name.consume_front("__nv_");
  const MathFunction *Math = nullptr;
  Type *Real = nullptr;
  std::tie(Math, Real) = libmFunctionOf(Name, Callee, Context.target());
  auto Accepts = [&](const CallBase &Call) {
    return hasSignature(*Call.getFunctionType(), Math->Signature, Real) &&
           (!IsLibdevice ||
            mayApproximate(Call, *Math, *Real, Context.options().Math));
  };
  return Math &&
         replaceCalls(Callee, Accepts,
                      [&](IRBuilderBase &Builder, CallInst &Call) {
                        return buildOrFold(Builder, Call, *Math, Real,
                                           Values(Call.args()), Context);
                      });
}

static bool lowerRemainders(Function &F, PassContext &Context) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (I.getOpcode() != Instruction::FRem || !isGpuFloat(*I.getType()))
      continue;
    IRBuilder<> Builder(&I);
    replaceWith(Builder, I,
                buildOrFold(Builder, I,
                            *findMathFunction("fmod", Context.target()),
                            I.getType(), Values(I.operands()), Context));
    Changed = true;
  }
  return Changed;
}

bool lowerMath(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= dropStrictFloat(F, Context);
  for (Function &F : make_early_inc_range(M)) {
    if (!isMissing(F))
      Changed |= lowerRemainders(F, Context);
    else if (F.getIntrinsicID() != Intrinsic::not_intrinsic)
      Changed |= lowerIntrinsic(F, Context);
    else
      Changed |= lowerLibmName(F, Context);
  }
  return Changed;
}

} // namespace nvptxopt
