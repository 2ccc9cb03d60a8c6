#include "passes/lower/CopyAlignment.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Variables.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Support/NVPTXAddrSpace.h"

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

/// Such arrays all name the start of the memory that is sized at launch.
static bool isDynamicShared(const GlobalVariable &Variable) {
  Type *Content = Variable.getValueType();
  return Variable.isDeclaration() &&
         Variable.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED &&
         Content->isArrayTy() && Content->getArrayNumElements() == 0;
}

/// A parameter stays put, as its alignment is part of the launch layout.
static bool isMovable(const Value &Object, const VariableSet &Pinned) {
  if (const auto *Slot = dyn_cast<AllocaInst>(&Object))
    return Slot->isStaticAlloca();
  const auto *Variable = dyn_cast<GlobalVariable>(&Object);
  return Variable && !Variable->hasSection() && !Pinned.contains(Variable) &&
         (Variable->isStrongDefinitionForLinker() ||
          isDynamicShared(*Variable));
}

/// The most bytes that a variable takes, in any order, if all are aligned to
/// the widest access.
static uint64_t paddedSize(const GlobalVariable &Variable) {
  TypeSize Size =
      Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
  return alignTo(Size.getKnownMinValue(), WidestAccess) +
         std::max(declaredAlignment(Variable), WidestAccess).value() -
         WidestAccess.value();
}

/// The functions that use the variable, and their callers. Once the address of
/// one is taken, any function may reach it.
static SmallVector<const Function *>
functionsReaching(const GlobalVariable &Variable) {
  SmallSetVector<const Value *, 16> Holders;
  Holders.insert(&Variable);
  SmallVector<const Function *> Functions;
  for (size_t Next = 0; Next != Holders.size(); ++Next) {
    if (const auto *F = dyn_cast<Function>(Holders[Next])) {
      if (!isKernel(*F) && F->hasAddressTaken())
        return SmallVector<const Function *>(
            make_pointer_range(*F->getParent()));
      Functions.push_back(F);
    }
    for (const User *Holder : Holders[Next]->users()) {
      const auto *I = dyn_cast<Instruction>(Holder);
      Holders.insert(I ? I->getFunction() : Holder);
    }
  }
  return Functions;
}

VariableSet variablesWithoutRoom(const Module &M) {
  constexpr uint64_t ConstantBytes = 64 << 10, SharedBytes = 48 << 10;
  auto VariablesOverLimit = [&](unsigned Space, uint64_t Limit) {
    SmallVector<const GlobalVariable *> Found;
    uint64_t Total = 0;
    for (const GlobalVariable &Variable : M.globals())
      if (Variable.getAddressSpace() == Space && !Variable.isDeclaration()) {
        Found.push_back(&Variable);
        Total += paddedSize(Variable);
      }
    if (Total <= Limit)
      Found.clear();
    return Found;
  };
  VariableSet Pinned(
      from_range,
      VariablesOverLimit(NVPTXAS::ADDRESS_SPACE_CONST, ConstantBytes));

  // Each kernel has shared memory of its own.
  DenseMap<const Function *, SmallVector<const GlobalVariable *>> ByKernel;
  for (const GlobalVariable *Variable :
       VariablesOverLimit(NVPTXAS::ADDRESS_SPACE_SHARED, SharedBytes))
    for (const Function *F : functionsReaching(*Variable))
      if (isKernel(*F))
        ByKernel[F].push_back(Variable);
  for (const auto &Variables : make_second_range(ByKernel))
    if (sum_of(map_range(make_pointee_range(Variables), paddedSize)) >
        SharedBytes)
      Pinned.insert_range(Variables);
  return Pinned;
}

PointerAlignment::PointerAlignment(Value &Pointer, MaybeAlign Promised,
                                   const DataLayout &Layout,
                                   const VariableSet &Pinned)
    : Object(&Pointer), OfOffset(alignmentFor(MaxExponent)) {
  for (unsigned Steps = 0;
       Steps < MaxSteps && isa<GEPOperator, AddrSpaceCastOperator>(Object);
       ++Steps) {
    if (auto *Step = dyn_cast<GEPOperator>(Object))
      OfOffset = std::min(OfOffset, alignmentOfOffset(*Step, Layout));
    Object = cast<User>(Object)->getOperand(0);
  }
  IsMovable = isMovable(*Object, Pinned);
  Known = std::max(Promised.valueOrOne(),
                   std::min(OfOffset, alignmentOfObject(*Object, Layout)));
}

Align PointerAlignment::achievable() const {
  return IsMovable ? std::max(Known, OfOffset) : Known;
}

static void alignVariable(GlobalVariable &Variable, Align Wanted) {
  auto Raise = [&](GlobalVariable &One) {
    One.setAlignment(
        std::max(Wanted, One.getPointerAlignment(One.getDataLayout())));
  };
  if (!isDynamicShared(Variable))
    return Raise(Variable);
  for (GlobalVariable &Alias : Variable.getParent()->globals())
    if (isDynamicShared(Alias))
      Raise(Alias);
}

bool alignSharedAsPromised(const Value &Pointer, Align Promised,
                           const VariableSet &Pinned) {
  unsigned Space = Pointer.getType()->getPointerAddressSpace();
  if (Space != NVPTXAS::ADDRESS_SPACE_SHARED &&
      Space != NVPTXAS::ADDRESS_SPACE_GENERIC)
    return false;
  Promised = std::min(Promised, WidestAccess);
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(&Pointer, Objects);
  bool Changed = false;
  for (const Value *Object : Objects)
    if (const auto *Variable = dyn_cast<GlobalVariable>(Object);
        Variable &&
        Variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED &&
        isMovable(*Variable, Pinned) &&
        declaredAlignment(*Variable) < Promised) {
      alignVariable(const_cast<GlobalVariable &>(*Variable), Promised);
      Changed = true;
    }
  return Changed;
}

Align PointerAlignment::raiseTo(Align Wanted) {
  assert(Wanted <= WidestAccess && "no room was kept for more padding");
  Wanted = std::min(Wanted, achievable());
  if (Wanted <= Known)
    return Known;
  if (auto *Slot = dyn_cast<AllocaInst>(Object))
    Slot->setAlignment(std::max(Wanted, Slot->getAlign()));
  else
    alignVariable(*cast<GlobalVariable>(Object), Wanted);
  return Known = Wanted;
}

} // namespace nvptxopt
