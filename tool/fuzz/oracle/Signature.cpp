#include "tool/fuzz/oracle/Signature.h"
#include "passes/nvvm/Kernels.h"

using namespace llvm;
using namespace nvptxopt::machine;

namespace nvptxopt::oracle {

static Field scalarField(const Argument &Param, Type *T, uint64_t Offset,
                         bool InArray) {
  AttributeSet Attributes = Param.getAttributes();
  if (T->isPointerTy())
    return {Field::Pointer, Offset,
            Param.getParent()->getDataLayout().getPointerTypeSizeInBits(T),
            modelledSpace(T->getPointerAddressSpace()).value_or(Space::Global)};
  unsigned Bits = T->getScalarSizeInBits();
  if (T->isIntegerTy(64) && Attributes.hasAttribute("oracle.pointers"))
    return {Field::Pointer, Offset, Bits};
  if (T->isFloatingPointTy())
    return {Field::Float, Offset, Bits};
  bool Random = InArray || Attributes.hasAttribute("oracle.random");
  return {Random ? Field::Integer : Field::SmallInteger, Offset, Bits};
}

static void addFields(const Argument &Param, Type *T, uint64_t Offset,
                      bool InArray, std::vector<Field> &Fields) {
  const DataLayout &Layout = Param.getParent()->getDataLayout();
  if (auto *Struct = dyn_cast<StructType>(T)) {
    for (auto [Member, Start] :
         zip(Struct->elements(),
             Layout.getStructLayout(Struct)->getMemberOffsets()))
      addFields(Param, Member, Offset + Start, InArray, Fields);
  } else if (auto *Array = dyn_cast<ArrayType>(T)) {
    uint64_t Stride = Layout.getTypeAllocSize(Array->getElementType());
    for (uint64_t I = 0; I < Array->getNumElements(); ++I)
      addFields(Param, Array->getElementType(), Offset + I * Stride, true,
                Fields);
  } else if (!T->isVectorTy()) {
    Fields.push_back(scalarField(Param, T, Offset, InArray));
  }
}

Signature signatureOf(const Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  Signature Parameters;
  for (const Argument &Param : Kernel.args()) {
    Parameter &P = Parameters.emplace_back();
    P.ByValue = Param.hasByValAttr();
    P.ReadOnly = isGridConstant(Param) || Param.onlyReadsMemory();
    Type *T = P.ByValue ? Param.getParamByValType() : Param.getType();
    MaybeAlign Stated =
        P.ByValue ? Param.getParamAlign() : Param.getParamStackAlign();
    P.Size = Layout.getTypeAllocSize(T);
    P.Alignment =
        std::max(Stated.valueOrOne(), Layout.getABITypeAlign(T)).value();
    addFields(Param, T, 0, false, P.Fields);
  }
  return Parameters;
}

} // namespace nvptxopt::oracle
