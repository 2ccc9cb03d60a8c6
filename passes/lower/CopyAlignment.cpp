#include "passes/lower/CopyAlignment.h"
#include "passes/nvvm/Variables.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace nvptxopt {

/// No access is wider, and the windows of all address spaces start at a
/// multiple of it.
static constexpr unsigned MaxExponent = 5;
/// Unreachable code may have a pointer that is an offset from itself.
static constexpr unsigned MaxSteps = 32;

static Align alignmentFor(unsigned TrailingZeros) {
  return Align(1U << std::min(TrailingZeros, MaxExponent));
}

static Align alignmentOfOffset(GEPOperator &Step, const DataLayout &Layout) {
  unsigned Bits = Layout.getIndexTypeSizeInBits(Step.getType());
  SmallMapVector<Value *, APInt, 4> Scales;
  APInt Fixed(Bits, 0);
  if (!Step.collectOffset(Layout, Bits, Scales, Fixed))
    return Align();
  unsigned Zeros = Fixed.countr_zero();
  for (const auto &[Index, Scale] : Scales)
    Zeros = std::min(
        Zeros, Scale.countr_zero() +
                   computeKnownBits(Index, Layout).countMinTrailingZeros());
  return alignmentFor(Zeros);
}

/// Not computeKnownBits, which trusts an alignment for variables that the
/// printer does not give them.
static Align alignmentOfObject(const Value &Object, const DataLayout &Layout) {
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Object))
    return std::min(declaredAlignment(*Variable),
                    Variable->getPointerAlignment(Layout));
  if (const auto *Param = dyn_cast<Argument>(&Object);
      Param && Param->hasByValAttr() && !Param->getParamAlign())
    return Layout.getABITypeAlign(Param->getParamByValType());
  return isa<Constant>(Object) ? Align() : Object.getPointerAlignment(Layout);
}

/// A parameter stays put, as its alignment is part of the launch layout.
static bool isMovable(const Value &Object) {
  if (const auto *Slot = dyn_cast<AllocaInst>(&Object))
    return Slot->isStaticAlloca();
  const auto *Variable = dyn_cast<GlobalVariable>(&Object);
  return Variable && Variable->isStrongDefinitionForLinker() &&
         !Variable->hasSection();
}

PointerAlignment::PointerAlignment(Value &Pointer, MaybeAlign Promised,
                                   const DataLayout &Layout)
    : Object(&Pointer), OfOffset(alignmentFor(MaxExponent)) {
  for (unsigned Steps = 0;
       Steps < MaxSteps && isa<GEPOperator, AddrSpaceCastOperator>(Object);
       ++Steps) {
    if (auto *Step = dyn_cast<GEPOperator>(Object))
      OfOffset = std::min(OfOffset, alignmentOfOffset(*Step, Layout));
    Object = cast<User>(Object)->getOperand(0);
  }
  Known = std::max(Promised.valueOrOne(),
                   std::min(OfOffset, alignmentOfObject(*Object, Layout)));
}

Align PointerAlignment::achievable() const {
  return isMovable(*Object) ? std::max(Known, OfOffset) : Known;
}

Align PointerAlignment::raiseTo(Align Wanted) {
  Wanted = std::min(Wanted, achievable());
  if (Wanted <= Known)
    return Known;
  if (auto *Slot = dyn_cast<AllocaInst>(Object)) {
    Slot->setAlignment(std::max(Wanted, Slot->getAlign()));
  } else {
    auto *Variable = cast<GlobalVariable>(Object);
    Variable->setAlignment(std::max(
        Wanted, Variable->getPointerAlignment(Variable->getDataLayout())));
  }
  return Known = Wanted;
}

} // namespace nvptxopt
