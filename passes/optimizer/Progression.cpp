// Scalar evolution often loses a 32-bit index at its extension. The flags of
// each operation are enough to see through that: where one is broken the value
// is poison, and any value may stand for that. Where there are no flags, as in
// unsigned arithmetic or after reassociation, a test ahead of the loop will do.

#include "passes/optimizer/Progression.h"
#include "passes/optimizer/LoopCourse.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// Bounds the search through an expression, which may branch at each level.
constexpr unsigned MostDepth = 10;

namespace {

enum class Extension { None, Signed, Unsigned };

/// Each function gives the progression of a value, extended to the type `Wide`.
class Follower {
public:
  explicit Follower(const LoopCourse &Course)
      : Course(Course), L(&Course.loop()), Scev(&Course.scev()) {}

  std::optional<Progression> follow(Value &V, Extension How, Type *Wide,
                                    unsigned Depth);
  SmallVector<NarrowIndex, 1> Assumed;

private:
  std::optional<Progression> followExtension(Value &Narrow, bool MayBeSigned,
                                             bool MayBeUnsigned, Type *Wide,
                                             unsigned Depth);
  std::optional<Progression> followAddress(GetElementPtrInst &Address,
                                           Type *Wide, unsigned Depth);
  std::optional<Progression> followPhi(PHINode &Phi, Extension How, Type *Wide,
                                       unsigned Depth);
  std::optional<Progression> followArithmetic(BinaryOperator &Operation,
                                              Extension How, Type *Wide,
                                              unsigned Depth);
  bool commutesWith(const Instruction &Operation, Extension How);

  const LoopCourse &Course;
  Loop *L;
  ScalarEvolution *Scev;
};

} // namespace

/// Whether extending the result is the same as extending the operands.
bool Follower::commutesWith(const Instruction &Operation, Extension How) {
  if (const auto *Or = dyn_cast<PossiblyDisjointInst>(&Operation))
    return Or->isDisjoint();
  if (!isa<OverflowingBinaryOperator>(Operation))
    return false;
  return How == Extension::None || Course.isGuardedIncrement(Operation) ||
         (How == Extension::Signed ? Operation.hasNoSignedWrap()
                                   : Operation.hasNoUnsignedWrap());
}

std::optional<Progression> Follower::follow(Value &V, Extension How, Type *Wide,
                                            unsigned Depth) {
  if (L->isLoopInvariant(&V)) {
    // Neighbouring addresses show as such only if their constants are apart.
    auto *Sum = dyn_cast<BinaryOperator>(&V);
    if (Sum && Depth < MostDepth && commutesWith(*Sum, How) &&
        match(Sum, m_AddLike(m_Value(), m_ConstantInt())))
      return followArithmetic(*Sum, How, Wide, Depth + 1);
    // The rest is opaque, so that emitting it again costs nothing.
    const SCEV *Leaf =
        isa<ConstantInt>(V) ? Scev->getSCEV(&V) : Scev->getUnknown(&V);
    if (How != Extension::None)
      Leaf = How == Extension::Signed ? Scev->getSignExtendExpr(Leaf, Wide)
                                      : Scev->getZeroExtendExpr(Leaf, Wide);
    return Progression{Leaf, Scev->getZero(Wide)};
  }
  if (++Depth > MostDepth)
    return std::nullopt;
  auto &I = cast<Instruction>(V);
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return followAddress(*Address, Wide, Depth);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return followPhi(*Phi, How, Wide, Depth);
  if (auto *Operation = dyn_cast<BinaryOperator>(&I))
    return followArithmetic(*Operation, How, Wide, Depth);
  if (isa<ZExtInst>(I) || (isa<SExtInst>(I) && How != Extension::Unsigned))
    return followExtension(*I.getOperand(0), isa<SExtInst>(I) || I.hasNonNeg(),
                           isa<ZExtInst>(I), Wide, Depth);
  return std::nullopt;
}

std::optional<Progression>
Follower::followExtension(Value &Narrow, bool MayBeSigned, bool MayBeUnsigned,
                          Type *Wide, unsigned Depth) {
  for (Extension How : {Extension::Signed, Extension::Unsigned})
    if (How == Extension::Signed ? MayBeSigned : MayBeUnsigned)
      if (std::optional<Progression> Found = follow(Narrow, How, Wide, Depth))
        return Found;
  if (!Course.isCounted() || !Narrow.getType()->isIntegerTy(32) ||
      !Wide->isIntegerTy(64))
    return std::nullopt;
  std::optional<Progression> Wrapping =
      follow(Narrow, Extension::None, Narrow.getType(), Depth);
  if (!Wrapping)
    return std::nullopt;
  NarrowIndex Index{{MayBeSigned
                         ? Scev->getSignExtendExpr(Wrapping->Start, Wide)
                         : Scev->getZeroExtendExpr(Wrapping->Start, Wide),
                     Scev->getSignExtendExpr(Wrapping->Step, Wide)},
                    MayBeSigned};
  Assumed.push_back(Index);
  return Index;
}

std::optional<Progression> Follower::followAddress(GetElementPtrInst &Address,
                                                   Type *Wide, unsigned Depth) {
  unsigned Bits = Wide->getIntegerBitWidth();
  SmallMapVector<Value *, APInt, 4> Scaled;
  APInt Fixed(Bits, 0);
  std::optional<Progression> Sum =
      follow(*Address.getPointerOperand(), Extension::None, Wide, Depth);
  if (!Sum ||
      !Address.collectOffset(Address.getDataLayout(), Bits, Scaled, Fixed))
    return std::nullopt;
  Sum->Start = Scev->getAddExpr(Sum->Start, Scev->getConstant(Fixed));
  for (const auto &[Element, Bytes] : Scaled) {
    unsigned Width = Element->getType()->getIntegerBitWidth();
    if (Width > Bits)
      return std::nullopt;
    std::optional<Progression> Term =
        Width < Bits ? followExtension(*Element, /*MayBeSigned=*/true,
                                       /*MayBeUnsigned=*/false, Wide, Depth)
                     : follow(*Element, Extension::None, Wide, Depth);
    if (!Term)
      return std::nullopt;
    const SCEV *Scale = Scev->getConstant(Bytes);
    Sum = {Scev->getAddExpr(Sum->Start, Scev->getMulExpr(Term->Start, Scale)),
           Scev->getAddExpr(Sum->Step, Scev->getMulExpr(Term->Step, Scale))};
  }
  return Sum;
}

std::optional<Progression> Follower::followPhi(PHINode &Phi, Extension How,
                                               Type *Wide, unsigned Depth) {
  if (Phi.getParent() != L->getHeader())
    return std::nullopt;
  Value *Next = Phi.getIncomingValueForBlock(L->getLoopLatch()),
        *Step = nullptr;
  bool Advances = match(Next, m_PtrAdd(m_Specific(&Phi), m_Value(Step)))
                      ? Step->getType() == Wide
                      : match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
                            commutesWith(*cast<Instruction>(Next), How);
  if (!Advances || !L->isLoopInvariant(Step))
    return std::nullopt;
  auto First = follow(*Phi.getIncomingValueForBlock(L->getLoopPreheader()), How,
                      Wide, Depth);
  auto Each = follow(*Step, How, Wide, Depth);
  if (!First || !Each)
    return std::nullopt;
  return Progression{First->Start, Each->Start};
}

std::optional<Progression> Follower::followArithmetic(BinaryOperator &Operation,
                                                      Extension How, Type *Wide,
                                                      unsigned Depth) {
  if (!commutesWith(Operation, How))
    return std::nullopt;
  auto Left = follow(*Operation.getOperand(0), How, Wide, Depth);
  auto Right = Left ? follow(*Operation.getOperand(1), How, Wide, Depth) : Left;
  if (!Left || !Right)
    return std::nullopt;
  auto Times = [&](Progression Varying, const SCEV *Factor) {
    return Progression{Scev->getMulExpr(Varying.Start, Factor),
                       Scev->getMulExpr(Varying.Step, Factor)};
  };
  const APInt *Shift = nullptr;
  switch (Operation.getOpcode()) {
  case Instruction::Sub:
    Right = Times(*Right, Scev->getMinusOne(Wide));
    [[fallthrough]];
  case Instruction::Add:
  case Instruction::Or:
    return Progression{Scev->getAddExpr(Left->Start, Right->Start),
                       Scev->getAddExpr(Left->Step, Right->Step)};
  case Instruction::Mul:
    if (Left->Step->isZero())
      return Times(*Right, Left->Start);
    return Right->Step->isZero() ? std::optional(Times(*Left, Right->Start))
                                 : std::nullopt;
  case Instruction::Shl:
    if (!match(Operation.getOperand(1), m_APInt(Shift)) ||
        Shift->uge(Shift->getBitWidth()))
      return std::nullopt;
    return Times(*Left, Scev->getPowerOfTwo(Wide, Shift->getZExtValue()));
  default:
    return std::nullopt;
  }
}

std::optional<Walk> walkOf(Value &V, const LoopCourse &Course) {
  Follower Search(Course);
  std::optional<Progression> Found = Search.follow(
      V, Extension::None, Course.scev().getEffectiveSCEVType(V.getType()), 0);
  return Found ? std::optional(Walk{*Found, Search.Assumed}) : std::nullopt;
}

} // namespace nvptxopt
