// Types that the back end cannot hold, pass or compute with.

#include "passes/utils/TypeNames.h"
#include "passes/verify/Checks.h"
#include "passes/workarounds/LoneBits.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

/// The first type that `Matches`, among `Whole` and all it is made of.
static Type *findIn(Type *Whole, bool (*Matches)(const Type *)) {
  if (Whole->getNumContainedTypes() == 0)
    return Matches(Whole) ? Whole : nullptr;
  SmallSetVector<Type *, 8> Parts;
  Parts.insert(Whole);
  for (unsigned Index = 0; Index < Parts.size(); ++Index) {
    if (Matches(Parts[Index]))
      return Parts[Index];
    Parts.insert_range(Parts[Index]->subtypes());
  }
  return nullptr;
}

static Type *findIn(const Instruction &I, bool (*Matches)(const Type *)) {
  for (const Value *Operand : I.operands())
    if (Type *Found = findIn(Operand->getType(), Matches))
      return Found;
  if (const auto *Slot = dyn_cast<AllocaInst>(&I))
    return findIn(Slot->getAllocatedType(), Matches);
  return findIn(I.getType(), Matches);
}

static bool isForeign(const Type *Ty) {
  return isa<ScalableVectorType, TargetExtType>(Ty) || Ty->isX86_AMXTy();
}

static bool isWideFloat(const Type *Ty) {
  return Ty->isFP128Ty() || Ty->isX86_FP80Ty() || Ty->isPPC_FP128Ty();
}

static bool isWideInteger(const Type *Ty) {
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() > 64;
}

static Problem foreignType(const Type &Ty) {
  return "the type " + spellType(Ty) +
         " belongs to another target; compile the source for nvptx64";
}

static Problem problemWithSignature(FunctionType &Signature) {
  if (Type *Foreign = findIn(&Signature, isForeign))
    return foreignType(*Foreign);
  if (findIn(&Signature, [](const Type *Ty) { return Ty->isX86_FP80Ty(); }))
    return "x86_fp80 cannot be passed or returned on a GPU; use double";
  return "";
}

Problem problemWithSignature(const Function &F) {
  return problemWithSignature(*F.getFunctionType());
}

static bool convertsIntegerAndFloat(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(I) ||
         (Call && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                               Call->getIntrinsicID()));
}

/// Moving a value, or reading and changing its sign, takes only integer code.
static bool computesWith(const Instruction &I, const Type &Float) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->isFloatingPointOperation();
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I)) {
    Intrinsic::ID ID = Call->getIntrinsicID();
    if (ID == Intrinsic::copysign)
      return Float.isPPC_FP128Ty();
    return !is_contained({Intrinsic::fabs, Intrinsic::is_fpclass}, ID) &&
           (isTriviallyVectorizable(ID) || isa<ConstrainedFPIntrinsic>(Call) ||
            Intrinsic::getBaseName(ID).starts_with("llvm.vector.reduce"));
  }
  // A ppc_fp128 is a pair of doubles, which is enough for these.
  if (isa<FCmpInst, FPExtInst, FPTruncInst>(I))
    return !Float.isPPC_FP128Ty();
  return isa<BinaryOperator>(I) || convertsIntegerAndFloat(I);
}

/// The back end crashes on 65,536 lanes, and the code for a product grows with
/// the square of its width.
static Problem problemWithWidths(const Instruction &I) {
  constexpr unsigned MostLanes = 32 << 10, MostProductBits = 32 << 10;
  for (const Value *Operand : I.operands())
    if (auto *Vector = dyn_cast<FixedVectorType>(Operand->getType());
        Vector && Vector->getNumElements() > MostLanes)
      return "a vector has " + utostr(Vector->getNumElements()) +
             " lanes, and the limit is " + utostr(MostLanes) +
             "; use a loop over an array";
  if (unsigned Bits = I.getType()->getScalarSizeInBits();
      I.getOpcode() == Instruction::Mul && Bits > MostProductBits &&
      none_of(I.operands(), IsaPred<Constant>))
    return "integers of " + utostr(Bits) +
           " bits are multiplied, and the limit is " + utostr(MostProductBits) +
           "; use a loop over their words";
  return "";
}

Problem problemWithTypes(const Instruction &I) {
  if (Problem Found = problemWithWidths(I); !Found.empty())
    return Found;
  Type *Odd = findIn(
      I, [](const Type *Ty) { return isForeign(Ty) || isWideFloat(Ty); });
  if (Odd && isForeign(Odd))
    return foreignType(*Odd);
  if (Odd && computesWith(I, *Odd))
    return "the GPU has no arithmetic on " + spellType(*Odd) + "; use double";
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Odd && Call && !isa<IntrinsicInst>(Call))
    return problemWithSignature(*Call->getFunctionType());
  if (isa<StoreInst>(I) && holdsLoneBit(I.getAccessType()))
    return "the back end cannot store " + spellType(*I.getAccessType()) +
           "; run the legalize-operations pass first";
  if (!convertsIntegerAndFloat(I))
    return "";
  if (Type *Wide = findIn(I, isWideInteger))
    return "the back end cannot convert between " + spellType(*Wide) +
           " and floating point; run the lower-wide-conversions pass first";
  return "";
}

} // namespace nvptxopt
