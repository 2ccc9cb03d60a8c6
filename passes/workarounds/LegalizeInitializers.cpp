// The PTX printer lays out initial values by itself, and is right only for
// common types and plain addresses. For the rest it silently writes wrong bytes
// or declares types that PTX lacks. This pass replaces such a value by its
// memory image, made of bytes and addresses, and reports what no image can
// hold.

#include "passes/nvvm/Variables.h"
#include "passes/support/PassContext.h"
#include "passes/workarounds/InitializerImage.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// The printer packs the elements of an array and pads the lanes of a vector.
static bool hasNoPadding(Type *Ty, const DataLayout &Layout) {
  return Layout.getTypeStoreSize(Ty) == Layout.getTypeAllocSize(Ty) &&
         (!Ty->isVectorTy() ||
          (Layout.typeSizeEqualsStoreSize(Ty->getScalarType()) &&
           hasNoPadding(Ty->getScalarType(), Layout)));
}

/// Whether the printer declares the type with a legal spelling and full size.
static bool isDeclarable(Type *Ty, const DataLayout &Layout) {
  if (Ty->isIntegerTy() && !Layout.typeSizeEqualsStoreSize(Ty))
    return false;
  return !Ty->isPPC_FP128Ty() && !Ty->isX86_FP80Ty() &&
         Layout.getTypeStoreSize(Ty) == Layout.getTypeAllocSize(Ty);
}

static bool isBlank(const Constant &Value) {
  return Value.isNullValue() || isa<UndefValue>(Value);
}

/// The printer leaves out the padding that follows an address in a struct.
static bool padsAddress(const ConstantStruct &Struct,
                        const DataLayout &Layout) {
  const StructLayout &Fields = *Layout.getStructLayout(Struct.getType());
  return any_of(Struct.operands(), [&](const Use &Field) {
    unsigned Next = Field.getOperandNo() + 1;
    uint64_t End = Next == Struct.getNumOperands()
                       ? Fields.getSizeInBytes()
                       : Fields.getElementOffset(Next);
    return isa<GlobalValue, ConstantExpr>(Field) &&
           Fields.getElementOffset(Next - 1) +
                   Layout.getTypeAllocSize(Field->getType()) !=
               End;
  });
}

static bool isPrintablePart(Constant &Value, const DataLayout &Layout) {
  Type *Ty = Value.getType();
  if (isBlank(Value))
    return true;
  if (!hasNoPadding(Ty, Layout))
    return false;
  if (auto *Struct = dyn_cast<ConstantStruct>(&Value);
      Struct && padsAddress(*Struct, Layout))
    return false;
  if (isa<ConstantAggregate>(Value))
    return all_of(Value.operands(), [&](Use &Part) {
      return isPrintablePart(*cast<Constant>(Part), Layout);
    });
  if (isa<ConstantFP>(Value))
    return Ty->is16bitFPTy() || Ty->isFloatTy() || Ty->isDoubleTy();
  if (isa<ConstantInt>(Value))
    return Ty->isIntegerTy();
  return isa<ConstantDataSequential>(Value) ||
         isPrintableAddress(Value, Layout);
}

static bool isPrintable(GlobalVariable &Variable) {
  const DataLayout &Layout = Variable.getDataLayout();
  Type *Ty = Variable.getValueType();
  bool HasValue =
      Variable.hasInitializer() && !isBlank(*Variable.getInitializer());
  // A flag is declared as a byte, but only where it is defined, and `true`
  // comes out as 255.
  if (Ty->isIntegerTy(1))
    return Variable.hasInitializer() && !HasValue;
  if (!isDeclarable(Ty, Layout))
    return false;
  if (!HasValue)
    return true;
  // Inside an aggregate, both of these are fine.
  if (Ty->is16bitFPTy() || Ty->isEmptyTy())
    return false;
  return isPrintablePart(*Variable.getInitializer(), Layout);
}

/// A blank value of the variable's size; a declaration gets zeros.
static Constant *blankBytesFor(const GlobalVariable &Variable) {
  Type *Bytes = ArrayType::get(
      Type::getInt8Ty(Variable.getContext()),
      Variable.getDataLayout().getTypeAllocSize(Variable.getValueType()));
  if (Variable.hasInitializer() && isa<UndefValue>(Variable.getInitializer()))
    return UndefValue::get(Bytes);
  return Constant::getNullValue(Bytes);
}

static Expected<Constant *> replacementFor(GlobalVariable &Variable) {
  if (!Variable.hasInitializer() || isBlank(*Variable.getInitializer()))
    return blankBytesFor(Variable);
  return memoryImageOf(*Variable.getInitializer(), Variable.getDataLayout());
}

/// LLVM's optimiser takes a large variable with no stated alignment to be
/// aligned to 16 and widens accesses to match, but the printer declares less.
static bool stateAssumedAlignment(GlobalVariable &Variable) {
  if (Variable.getAlign() || Variable.use_empty())
    return false;
  Align Assumed = Variable.getPointerAlignment(Variable.getDataLayout());
  if (Assumed <= declaredAlignment(Variable))
    return false;
  Variable.setAlignment(Assumed);
  return true;
}

static void retype(GlobalVariable &Variable, Constant &Value) {
  bool IsDeclaration = Variable.isDeclaration();
  Variable.setAlignment(declaredAlignment(Variable));
  Variable.replaceInitializer(&Value);
  if (IsDeclaration)
    Variable.setInitializer(nullptr);
}

static bool legalize(GlobalVariable &Variable, PassContext &Context) {
  bool Changed = isWorkaroundOn(Context.options(), "assumed-alignment") &&
                 stateAssumedAlignment(Variable);
  if (isPrintable(Variable) ||
      !isWorkaroundOn(Context.options(), "initializer-layout"))
    return Changed;
  Expected<Constant *> Replacement = replacementFor(Variable);
  if (Replacement) {
    retype(Variable, **Replacement);
    Context.remark(Variable, "laid out " + describe(Variable) + " as bytes");
    return true;
  }
  std::string Problem = toString(Replacement.takeError());
  Variable.removeDeadConstantUsers();
  if (Variable.hasLocalLinkage() && Variable.use_empty()) {
    Variable.eraseFromParent();
    return true;
  }
  Context.error(Variable, "the initial value of " + describe(Variable) + " " +
                              Problem +
                              ", which PTX cannot express; store the value "
                              "from a kernel instead");
  return Changed;
}

bool legalizeInitializers(Module &M, PassContext &Context) {
  bool Changed = false;
  for (GlobalVariable &Variable : make_early_inc_range(M.globals()))
    if (!isCompilerMetadata(Variable) && Variable.getValueType()->isSized())
      Changed |= legalize(Variable, Context);
  return Changed;
}

} // namespace nvptxopt
