#include "passes/utils/Words.h"

#include "llvm/IR/DerivedTypes.h"

using namespace llvm;

namespace nvptxopt {

bool holdsOddInteger(const Type *Ty) {
  return Ty->isIntegerTy() ? isOddWidth(Ty->getIntegerBitWidth())
                           : any_of(Ty->subtypes(), holdsOddInteger);
}

static bool isPadding(Type *Ty, uint64_t Offset, const DataLayout &Layout) {
  if (Offset >= Layout.getTypeStoreSize(Ty))
    return true;
  if (auto *Record = dyn_cast<StructType>(Ty)) {
    const StructLayout &Fields = *Layout.getStructLayout(Record);
    unsigned Index = Fields.getElementContainingOffset(Offset);
    return isPadding(Record->getElementType(Index),
                     Offset - Fields.getElementOffset(Index), Layout);
  }
  if (!Ty->isArrayTy())
    return false;
  Type *Element = Ty->getArrayElementType();
  return isPadding(Element, Offset % Layout.getTypeAllocSize(Element), Layout);
}

bool overlapsPadding(Type *Ty, int64_t Offset, uint64_t Size,
                     const DataLayout &Layout) {
  int64_t End = std::min<int64_t>(Offset + Size, Layout.getTypeAllocSize(Ty));
  for (int64_t Byte = std::max<int64_t>(Offset, 0); Byte < End; ++Byte)
    if (isPadding(Ty, Byte, Layout))
      return true;
  return false;
}

bool isDense(Type *Ty, const DataLayout &Layout) {
  if (holdsOddInteger(Ty))
    return false;
  if (!Ty->isAggregateType())
    return Layout.getTypeStoreSize(Ty) == Layout.getTypeAllocSize(Ty);
  if (auto *Record = dyn_cast<StructType>(Ty);
      Record && Layout.getStructLayout(Record)->hasPadding())
    return false;
  return all_of(Ty->subtypes(),
                [&](Type *Part) { return isDense(Part, Layout); });
}

Type *wordsFor(Type *Ty, const DataLayout &Layout) {
  // Wider integers are split anyway, and only vectors are aligned to any size.
  constexpr uint64_t WidestInteger = 8;
  uint64_t Bytes = Layout.getABITypeAlign(Ty).value();
  Type *Word =
      Type::getIntNTy(Ty->getContext(), 8 * std::min(Bytes, WidestInteger));
  if (Bytes > WidestInteger)
    Word = FixedVectorType::get(Word, Bytes / WidestInteger);
  return ArrayType::get(Word, Layout.getTypeAllocSize(Ty) / Bytes);
}

} // namespace nvptxopt
