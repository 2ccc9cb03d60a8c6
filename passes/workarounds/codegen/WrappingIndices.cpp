// separate-const-offset-from-gep turns the index sext(a + 100) into sext(a),
// and adds the 100 to the address afterwards. That is right only if the narrow
// sum cannot wrap, and the pass concludes so wrongly in three ways:
//
// - It takes the index of an inbounds GEP to be non-negative.
// - It trusts the flags of a sum that is truncated and then extended.
// - It negates a subtracted constant before extending it, which goes wrong for
//   the least signed number and under a zero extension.
//
// The first is avoided by dropping `inbounds`. For the others the instruction
// is frozen, which the pass does not look through.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

namespace {

/// The worst constant that the pass could find in a sum.
enum class Term { None, Ordinary, LeastSigned };

/// Follows indices through the instructions that the pass would look through.
class IndexWalker {
public:
  void walk(Value *Index, bool UnderSext, bool UnderZext);

  SetVector<Instruction *> Unsafe;

private:
  Term constantIn(Value *V);

  DenseSet<PointerIntPair<Value *, 2>> Seen;
  DenseMap<Value *, Term> Terms;
};

} // namespace

static bool isSum(Value *V) {
  return match(V, m_CombineOr(m_AddLike(m_Value(), m_Value()),
                              m_Sub(m_Value(), m_Value())));
}

static bool isIntegerCast(const Value *V) {
  return isa<TruncInst, SExtInst, ZExtInst>(V);
}

Term IndexWalker::constantIn(Value *V) {
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->isMinValue(/*IsSigned=*/true) ? Term::LeastSigned
                                                 : Term::Ordinary;
  if (!isa<Instruction>(V) || (!isSum(V) && !isIntegerCast(V)))
    return Term::None;
  if (auto [Known, IsNew] = Terms.try_emplace(V, Term::None); !IsNew)
    return Known->second;
  Term Worst = Term::None;
  for (Value *Operand : cast<Instruction>(V)->operand_values())
    Worst = std::max(Worst, constantIn(Operand));
  return Terms[V] = Worst;
}

void IndexWalker::walk(Value *Index, bool UnderSext, bool UnderZext) {
  auto *I = dyn_cast<Instruction>(Index);
  if (!I || constantIn(I) == Term::None ||
      !Seen.insert({I, UnderSext + 2U * UnderZext}).second)
    return;
  bool IsExtended = UnderSext || UnderZext;
  if (isa<OverflowingBinaryOperator>(I) && !isa<TruncInst>(I) &&
      ((UnderSext && !I->hasNoSignedWrap()) ||
       (UnderZext && !I->hasNoUnsignedWrap())))
    return;
  bool NegatesBadly =
      I->getOpcode() == Instruction::Sub &&
      constantIn(I->getOperand(1)) >=
          (UnderZext && UnderSext ? Term::Ordinary : Term::LeastSigned);
  if (IsExtended && (isa<TruncInst>(I) || NegatesBadly)) {
    Unsafe.insert(I);
    return;
  }
  for (Value *Operand : I->operand_values())
    walk(Operand, isa<SExtInst>(I) || (UnderSext && !isa<ZExtInst>(I)),
         UnderZext || isa<ZExtInst>(I));
}

/// Whether the index is the extension of a sum that may have wrapped to a
/// negative number.
static bool mayWrapToNegative(Value *Index, bool UnderSext,
                              const DataLayout &Layout) {
  for (; isa<SExtInst, TruncInst>(Index);
       Index = cast<CastInst>(Index)->getOperand(0))
    UnderSext |= isa<SExtInst>(Index);
  return UnderSext && match(Index, m_c_Add(m_Value(), m_NonNegative())) &&
         !cast<OverflowingBinaryOperator>(Index)->hasNoSignedWrap() &&
         !isKnownNonNegative(Index, Layout);
}

bool guardWrappingIndices(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "wrapping-indices"))
    return false;
  const DataLayout &Layout = F.getDataLayout();
  IndexWalker Walker;
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    auto *Address = dyn_cast<GetElementPtrInst>(&I);
    if (!Address || Address->getType()->isVectorTy())
      continue;
    for (Value *Index : Address->indices()) {
      bool IsNarrow = Index->getType()->getIntegerBitWidth() <
                      Layout.getIndexTypeSizeInBits(Address->getType());
      Walker.walk(Index, IsNarrow, /*UnderZext=*/false);
      if (Address->isInBounds() && mayWrapToNegative(Index, IsNarrow, Layout)) {
        Address->setNoWrapFlags(Address->getNoWrapFlags().withoutInBounds());
        Changed = true;
      }
    }
  }
  for (Instruction *I : Walker.Unsafe) {
    auto *Frozen = new FreezeInst(I, "", std::next(I->getIterator()));
    I->replaceUsesWithIf(Frozen, [&](Use &U) { return U.getUser() != Frozen; });
  }
  return Changed || !Walker.Unsafe.empty();
}

} // namespace nvptxopt
