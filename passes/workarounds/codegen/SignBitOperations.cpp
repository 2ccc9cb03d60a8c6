// In IR, fneg and fabs change the sign bit and nothing else, and the optimiser
// makes them from integer code that relies on it. PTX's neg and abs give any
// NaN for a NaN, and flush denormals under .ftz. So they become integer
// operations where the bits can matter: the operand does not come from
// arithmetic, and the result does not only go into arithmetic. The rest stay,
// and cost nothing as modifiers of the next instruction.

#include "passes/utils/Opaque.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// A copysign with a constant sign is selected as the other two.
static bool isSignBitOperation(Instruction &I) {
  return (I.getOpcode() == Instruction::FNeg || match(&I, m_FAbs(m_Value())) ||
          match(&I, m_CopySign(m_Value(), m_Constant()))) &&
         I.getType()->getScalarSizeInBits() <= 64;
}

static bool passesBitsOn(const Value &V) {
  return isa<PHINode, SelectInst, FreezeInst, InsertElementInst,
             ExtractElementInst, ShuffleVectorInst, UnaryOperator>(V) ||
         match(&V, m_CombineOr(m_FAbs(m_Value()),
                               m_CopySign(m_Value(), m_Value())));
}

/// Whether the intrinsic only moves bits, between lanes or to and from words.
static bool rearrangesBits(const IntrinsicInst &Call) {
  StringRef Name = Call.getCalledFunction()->getName();
  if (Name.starts_with("llvm.vector."))
    return !Name.contains(".reduce.");
  return is_contained<Intrinsic::ID>(
      {Intrinsic::arithmetic_fence, Intrinsic::nvvm_d2i_hi,
       Intrinsic::nvvm_d2i_lo, Intrinsic::nvvm_lohi_i2d},
      Call.getIntrinsicID());
}

/// Arithmetic neither promises the bits of a NaN nor depends on them.
static bool isArithmetic(const Value &V) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&V))
    return !passesBitsOn(V) && Call->doesNotAccessMemory() &&
           Call->getIntrinsicID() != Intrinsic::is_fpclass &&
           !rearrangesBits(*Call) &&
           (isTriviallyVectorizable(Call->getIntrinsicID()) ||
            Call->getCalledFunction()->isSpeculatable());
  return isa<BinaryOperator, FCmpInst>(V) ||
         (isa<CastInst>(V) && !isa<BitCastInst>(V));
}

static bool isFloat(const Value &V) { return V.getType()->isFPOrFPVectorTy(); }

/// The instructions that pass on bits which have come from elsewhere than
/// arithmetic, and which go elsewhere than into arithmetic.
static SetVector<Value *> carriersOfBits(Function &F) {
  SetVector<Value *> FromRaw, ToRaw;
  auto IsRaw = [](const Value *V) {
    return !passesBitsOn(*V) && !isArithmetic(*V);
  };
  for (Instruction &I : instructions(F)) {
    if (!isFloat(I) || !passesBitsOn(I))
      continue;
    if (any_of(I.operand_values(),
               [&](Value *V) { return isFloat(*V) && IsRaw(V); }))
      FromRaw.insert(&I);
    // The sign of a NaN can become that of a number.
    if (any_of(I.users(), [&](User *By) {
          return IsRaw(By) || match(By, m_CopySign(m_Value(), m_Specific(&I)));
        }))
      ToRaw.insert(&I);
  }
  for (size_t Next = 0; Next < FromRaw.size(); ++Next)
    for (User *By : FromRaw[Next]->users())
      if (passesBitsOn(*By))
        FromRaw.insert(By);
  for (size_t Next = 0; Next < ToRaw.size(); ++Next)
    for (Value *From : cast<Instruction>(ToRaw[Next])->operand_values())
      if (isFloat(*From) && passesBitsOn(*From))
        ToRaw.insert(From);
  ToRaw.remove_if([&](Value *V) { return !FromRaw.contains(V); });
  return ToRaw;
}

static void rewriteWithIntegers(Instruction &I) {
  IRBuilder<> Builder(&I);
  unsigned Width = I.getType()->getScalarSizeInBits();
  Type *Integer = I.getType()->getWithNewType(Builder.getIntNTy(Width));
  APInt Sign = APInt::getSignMask(Width);
  Value *Bits = Builder.CreateBitCast(I.getOperand(0), Integer);
  Bits = isa<UnaryOperator>(I) ? Builder.CreateXor(Bits, Sign)
                               : Builder.CreateAnd(Bits, ~Sign);
  if (Value *From; match(&I, m_CopySign(m_Value(), m_Value(From))))
    Bits = Builder.CreateOr(
        Bits, Builder.CreateAnd(Builder.CreateBitCast(From, Integer), Sign));
  I.replaceAllUsesWith(Builder.CreateBitCast(Bits, I.getType()));
  I.eraseFromParent();
}

/// Instruction selection turns integer operations on the sign bit of a float
/// back into neg and abs, unless it cannot see their mask.
static bool hideSignMask(Instruction &I) {
  const APInt *Mask;
  Value *Real;
  if (!match(&I, m_BitwiseLogic(m_BitCast(m_Value(Real)), m_APInt(Mask))) ||
      !isFloat(*Real) || isArithmetic(*Real) || Mask->getBitWidth() > 64 ||
      !(Mask->isSignMask() || Mask->isMaxSignedValue()) ||
      none_of(I.users(), IsaPred<BitCastInst>))
    return false;
  IRBuilder<> Builder(&I);
  Value *One =
      Builder.CreateZExtOrTrunc(createOpaqueCopy(Builder, Builder.getInt32(1)),
                                I.getType()->getScalarType());
  Value *Hidden = Builder.CreateShl(One, Mask->getBitWidth() - 1);
  if (!Mask->isSignMask())
    Hidden = Builder.CreateNot(Hidden);
  if (auto *Vector = dyn_cast<VectorType>(I.getType()))
    Hidden = Builder.CreateVectorSplat(Vector->getElementCount(), Hidden);
  I.setOperand(1, Hidden);
  return true;
}

bool keepNanBits(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "sign-bit-operations"))
    return false;
  bool Changed = false;
  if (any_of(instructions(F), isSignBitOperation))
    for (Value *Carrier : carriersOfBits(F))
      if (auto &I = *cast<Instruction>(Carrier); isSignBitOperation(I)) {
        rewriteWithIntegers(I);
        Changed = true;
      }
  return count_if(instructions(F), hideSignMask) || Changed;
}

} // namespace nvptxopt
