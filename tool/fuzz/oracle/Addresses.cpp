#include "tool/fuzz/oracle/Addresses.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptxopt::oracle {

constexpr uint64_t MaxVariableSize = 16 << 20;
constexpr uint64_t DynamicSharedSize = 16 << 10;
constexpr Address FirstLabel = 0x800000;

static SmallPtrSet<const Value *, 4> textureVariables(const Module &M) {
  SmallPtrSet<const Value *, 4> Found;
  const NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations");
  if (!Annotations)
    return Found;
  for (const MDNode *Entry : Annotations->operands())
    for (const MDOperand &Key : Entry->operands())
      if (Key && (Key.equalsStr("texture") || Key.equalsStr("surface") ||
                  Key.equalsStr("sampler")))
        Found.insert(
            mdconst::dyn_extract_or_null<Constant>(Entry->getOperand(0)));
  return Found;
}

static Region *homeOf(const GlobalVariable &Variable, Program &Code) {
  switch (modelledSpace(Variable.getAddressSpace()).value_or(Space::Param)) {
  case Space::Generic:
  case Space::Global:
    return &Code.Global;
  case Space::Shared:
    return &Code.Shared;
  case Space::Constant:
    return &Code.Constant;
  default:
    return nullptr;
  }
}

Error Addresses::place(GlobalVariable &Variable, bool IsTexture,
                       Program &Code) {
  Region *Home = homeOf(Variable, Code);
  if (!Home || !Variable.getValueType()->isSized() || Variable.isThreadLocal())
    return createStringError("a variable of this kind");
  const DataLayout &Layout = M.getDataLayout();
  uint64_t Size = Layout.getTypeAllocSize(Variable.getValueType());
  if (Size > MaxVariableSize)
    return createStringError("a very large variable");
  bool IsShared = Home == &Code.Shared;
  if (IsShared && Variable.isDeclaration())
    Size = std::max(Size, DynamicSharedSize);

  Object New{Bytes(Size), Variable.isConstant() || Home == &Code.Constant,
             IsTexture};
  if (IsTexture) {
    New.Content.resize(std::max<uint64_t>(Size, 8));
    support::endian::write64le(New.Content.data(),
                               xxh3_64bits(Variable.getName()));
  }
  Align Alignment =
      Variable.getAlign().value_or(Layout.getPreferredAlign(&Variable));
  Address A = Home->add(std::move(New), Alignment.value());
  Resolved[&Variable] = pointer(A, Variable.getType());

  if (IsShared &&
      (Code.Rules == Semantics::BackEnd || Variable.isDeclaration() ||
       isa<UndefValue>(Variable.getInitializer())))
    Code.UninitializedShared.push_back(A);
  if (Home == &Code.Global && !Variable.hasLocalLinkage() &&
      !Variable.isConstant())
    Code.VisibleVariables[Variable.getName().str()] = A;
  return Error::success();
}

Error Addresses::layOut(Program &Code) {
  for (Function &F : M) {
    Address A =
        F.hasExternalWeakLinkage() ? 0 : FirstFunction + Code.Routines.size();
    Resolved[&F] = pointer(A, F.getType());
    Code.Routines.push_back(
        {F.getName().str(), reinterpret_cast<uintptr_t>(F.getFunctionType())});
  }

  auto Textures = textureVariables(M);
  auto Variables = make_filter_range(M.globals(), [](GlobalVariable &Variable) {
    return !Variable.getName().starts_with("llvm.");
  });
  for (GlobalVariable &Variable : Variables)
    if (Error Failure = place(Variable, Textures.contains(&Variable), Code))
      return Failure;

  for (GlobalVariable &Variable : Variables) {
    if (Variable.isDeclaration() || Textures.contains(&Variable))
      continue;
    Address A = bitsOf(Resolved[&Variable])->getZExtValue();
    Constant *Initial = Variable.getInitializer();
    if (isa<UndefValue>(Initial))
      continue;
    if (!write(resolve(Initial),
               homeOf(Variable, Code)->find(A, 0)->Content.data()))
      return createStringError("an initializer of this kind");
  }
  return Error::success();
}

Address Addresses::ofLabel(const BasicBlock *Label) {
  return Labels.try_emplace(Label, FirstLabel + Labels.size()).first->second;
}

Constant *Addresses::pointer(Address A, Type *T) const {
  return ConstantExpr::getIntToPtr(
      ConstantInt::get(Type::getInt64Ty(M.getContext()), A), T);
}

ConstantInt *Addresses::bitsOf(Constant *C) const {
  const DataLayout &Layout = M.getDataLayout();
  Type *T = C->getType();
  if (T->isVectorTy() && T->isPtrOrPtrVectorTy())
    return nullptr;
  return dyn_cast_or_null<ConstantInt>(ConstantFoldCastOperand(
      T->isPointerTy() ? Instruction::PtrToInt : Instruction::BitCast, C,
      Type::getIntNTy(M.getContext(), Layout.getTypeSizeInBits(T)), Layout));
}

bool Addresses::write(Constant *C, uint8_t *To) const {
  if (!C)
    return false;
  if (C->isNullValue() || isa<UndefValue>(C))
    return true;
  const DataLayout &Layout = M.getDataLayout();
  if (auto *Data = dyn_cast<ConstantDataSequential>(C)) {
    copy(Data->getRawDataValues(), To);
    return true;
  }
  if (auto *Struct = dyn_cast<StructType>(C->getType()))
    return all_of(seq(Struct->getNumElements()), [&](unsigned I) {
      return write(C->getAggregateElement(I),
                   To + Layout.getStructLayout(Struct)->getElementOffset(I));
    });
  if (auto *Array = dyn_cast<ArrayType>(C->getType()))
    return all_of(seq<unsigned>(Array->getNumElements()), [&](unsigned I) {
      return write(C->getAggregateElement(I),
                   To + I * Layout.getTypeAllocSize(Array->getElementType()));
    });
  ConstantInt *Bits = bitsOf(C);
  if (Bits)
    StoreIntToMemory(Bits->getValue(), To,
                     Layout.getTypeStoreSize(C->getType()));
  return Bits;
}

Constant *Addresses::resolve(Constant *C) {
  if (isa<ConstantData>(C))
    return C;
  if (auto Known = Resolved.find(C); Known != Resolved.end())
    return Known->second;
  Constant *Result = rebuild(C);
  return Resolved[C] = Result;
}

Constant *Addresses::rebuild(Constant *C) {
  if (auto *Alias = dyn_cast<GlobalAlias>(C))
    return resolve(Alias->getAliasee());
  if (auto *Label = dyn_cast<BlockAddress>(C))
    return pointer(ofLabel(Label->getBasicBlock()), C->getType());
  if (!isa<ConstantAggregate, ConstantExpr>(C))
    return nullptr;

  SmallVector<Constant *> Operands;
  for (Value *Operand : C->operands())
    if (!Operands.emplace_back(resolve(cast<Constant>(Operand))))
      return nullptr;
  if (auto *Struct = dyn_cast<ConstantStruct>(C))
    return ConstantStruct::get(Struct->getType(), Operands);
  if (auto *Array = dyn_cast<ConstantArray>(C))
    return ConstantArray::get(Array->getType(), Operands);
  if (isa<ConstantVector>(C))
    return ConstantVector::get(Operands);

  if (auto *Cast = dyn_cast<AddrSpaceCastOperator>(C)) {
    auto From = modelledSpace(Cast->getSrcAddressSpace());
    auto To = modelledSpace(Cast->getDestAddressSpace());
    ConstantInt *Bits = bitsOf(Operands[0]);
    if (!From || !To || !Bits)
      return nullptr;
    return pointer(castAddress(Bits->getZExtValue(), *From, *To), C->getType());
  }
  return ConstantFoldConstant(cast<ConstantExpr>(C)->getWithOperands(Operands),
                              M.getDataLayout());
}

} // namespace nvptxopt::oracle
