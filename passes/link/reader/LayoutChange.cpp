#include "passes/link/reader/LayoutChange.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

namespace {

/// Finds the types that two data layouts lay out differently.
class LayoutComparison {
public:
  LayoutComparison(const DataLayout &Old, const DataLayout &New)
      : Old(Old), New(New) {}

  bool differs(Type *T) {
    if (!T || !T->isSized())
      return false;
    if (auto Found = Differs.find(T); Found != Differs.end())
      return Found->second;
    auto *Struct = dyn_cast<StructType>(T);
    bool Result =
        Old.getTypeAllocSize(T) != New.getTypeAllocSize(T) ||
        (Struct && Old.getStructLayout(Struct)->getMemberOffsets() !=
                       New.getStructLayout(Struct)->getMemberOffsets()) ||
        any_of(T->subtypes(), [&](Type *Part) { return differs(Part); });
    return Differs[T] = Result;
  }

  /// The padding after a lone number is neither loaded nor stored.
  bool differsAsValue(Type *T) { return !T->isIntegerTy() && differs(T); }

  /// A type that differs and that `Root` steps through, at any depth.
  Type *steppedIn(const Value *Root) {
    for (SmallVector<const Value *> Pending = {Root}; !Pending.empty();) {
      const Value *Next = Pending.pop_back_val();
      if (!isa<ConstantExpr, ConstantAggregate>(Next) ||
          !Seen.insert(Next).second)
        continue;
      if (const auto *Step = dyn_cast<GEPOperator>(Next);
          Step && differs(Step->getSourceElementType()))
        return Step->getSourceElementType();
      append_range(Pending, cast<User>(Next)->operand_values());
    }
    return nullptr;
  }

private:
  const DataLayout &Old, &New;
  SmallPtrSet<const Value *, 16> Seen;
  DenseMap<Type *, bool> Differs;
};

} // namespace

/// A slot for one pointer is a variable, whose size nobody depends on.
static bool isPointerVariable(const Value &Address) {
  const auto *Slot = dyn_cast<AllocaInst>(&Address);
  return Slot && Slot->getAllocatedType()->isPointerTy();
}

static Type *movedTypeIn(const Instruction &I, LayoutComparison &Layouts) {
  const auto *Call = dyn_cast<CallBase>(&I);
  for (const Use &Operand : I.operands()) {
    if (Type *Stepped = Layouts.steppedIn(Operand))
      return Stepped;
    if (Call && Call->isArgOperand(&Operand))
      if (Type *Passed = Call->getParamByValType(Operand.getOperandNo());
          Layouts.differs(Passed))
        return Passed;
  }
  const Value *Address = getLoadStorePointerOperand(&I);
  return Address && !isPointerVariable(*Address) &&
                 Layouts.differsAsValue(getLoadStoreType(&I))
             ? getLoadStoreType(&I)
             : nullptr;
}

static Type *firstMovedType(const Module &M, LayoutComparison &Layouts) {
  for (const GlobalVariable &Variable : M.globals())
    if (Layouts.differs(Variable.getValueType()))
      return Variable.getValueType();
  for (const GlobalValue &Symbol : M.global_values())
    for (const Value *Content : Symbol.operand_values())
      if (Type *Stepped = Layouts.steppedIn(Content))
        return Stepped;
  for (const Function &F : M) {
    for (const Argument &Param : F.args()) {
      Type *Passed =
          Param.hasByValAttr() ? Param.getParamByValType() : Param.getType();
      if ((Param.hasByValAttr() || Passed->isAggregateType()) &&
          Layouts.differs(Passed))
        return Passed;
    }
    for (const Instruction &I : instructions(F))
      if (Type *Moved = movedTypeIn(I, Layouts))
        return Moved;
  }
  return nullptr;
}

Error checkLayoutChange(const Module &M, const DataLayout &Old,
                        const DataLayout &New) {
  LayoutComparison Layouts(Old, New);
  Type *Moved = Old == New ? nullptr : firstMovedType(M, Layouts);
  if (!Moved)
    return Error::success();
  std::string Name;
  raw_string_ostream Out(Name);
  Moved->print(Out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return createFileError(
      M.getModuleIdentifier(),
      createStringError(
          "the size or field offsets of " + Name +
          " under the module's data layout differ from those under the back "
          "end's; have the frontend use \"" +
          New.getStringRepresentation() + "\""));
}

static void stepByBytes(GetElementPtrInst &Step, const DataLayout &Old) {
  IRBuilder<> Builder(&Step);
  Value *Bytes = Builder.CreatePtrAdd(Step.getPointerOperand(),
                                      emitGEPOffset(&Builder, Old, &Step), "",
                                      Step.getNoWrapFlags());
  Step.replaceAllUsesWith(Bytes);
  Step.eraseFromParent();
}

/// Where text states no alignment, the parser has assumed the new layout's.
static void lowerAssumedAlignments(Module &M, const DataLayout &Old) {
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (!isa<LoadInst, StoreInst>(I) || I.isAtomic())
        continue;
      Type *Accessed = getLoadStoreType(&I);
      if (Align Stated = getLoadStoreAlignment(&I);
          Stated == M.getDataLayout().getABITypeAlign(Accessed))
        setLoadStoreAlignment(&I,
                              std::min(Stated, Old.getABITypeAlign(Accessed)));
    }
}

void changeLayout(Module &M, const DataLayout &Old, const DataLayout &New) {
  M.setDataLayout(New);
  if (Old == New)
    return;
  LayoutComparison Layouts(Old, New);
  bool HasOldOffsets = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Step = dyn_cast<GetElementPtrInst>(&I);
          Step && Layouts.differs(Step->getSourceElementType())) {
        stepByBytes(*Step, Old);
        HasOldOffsets = true;
      } else if (auto *Slot = dyn_cast<AllocaInst>(&I);
                 Slot && !isPointerVariable(I) &&
                 Layouts.differs(Slot->getAllocatedType())) {
        Slot->setAllocatedType(
            ArrayType::get(Type::getInt8Ty(M.getContext()),
                           Old.getTypeAllocSize(Slot->getAllocatedType())));
      }
  if (HasOldOffsets)
    lowerAssumedAlignments(M, Old);
}

} // namespace nvptxopt
