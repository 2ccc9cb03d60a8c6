#include "passes/frontend/annotations/ArgInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

std::string numberName(bool IsFloat, bool IsUnsigned, uint64_t Bits) {
  static constexpr const char *Integers[] = {"char", "short", "int", "long"};
  static constexpr const char *Floats[] = {"", "half", "float", "double"};
  if (Bits < 8 || Bits > 64 || !isPowerOf2_64(Bits))
    return "";
  unsigned Index = Log2_64(Bits / 8);
  if (IsFloat)
    return Floats[Index];
  return std::string(IsUnsigned ? "u" : "") + Integers[Index];
}

std::string vectorBaseName(const std::string &Element, uint64_t Lanes) {
  return Element + " __attribute__((ext_vector_type(" + utostr(Lanes) + ")))";
}

std::string qualifierList(bool Restrict, bool Const, bool Volatile) {
  std::string List = std::string(Restrict ? "restrict " : "") +
                     (Const ? "const " : "") + (Volatile ? "volatile" : "");
  return StringRef(List).rtrim().str();
}

static SpirSpace spirSpaceOf(unsigned Space) {
  switch (Space) {
  case NVPTXAS::ADDRESS_SPACE_GENERIC:
    return SpirSpace::Generic;
  case NVPTXAS::ADDRESS_SPACE_GLOBAL:
    return SpirSpace::Global;
  case NVPTXAS::ADDRESS_SPACE_CONST:
    return SpirSpace::Constant;
  case NVPTXAS::ADDRESS_SPACE_SHARED:
  case NVPTXAS::ADDRESS_SPACE_SHARED_CLUSTER:
    return SpirSpace::Local;
  default:
    return SpirSpace::Private;
  }
}

/// clang names records "struct.Name", with a number after it on a clash.
static std::string recordName(StringRef Name) {
  auto [Kind, Rest] = Name.split('.');
  if (!is_contained({"struct", "union", "class"}, Kind) || Rest.empty())
    return "struct " + Name.str();
  return (Kind + " " + Rest.split('.').first).str();
}

/// A type that OpenCL C cannot name is described as its bytes.
static std::string nameOf(Type *Ty, bool IsUnsigned, const DataLayout &Layout) {
  std::string Extents;
  for (; Ty->isArrayTy(); Ty = Ty->getArrayElementType())
    Extents += "[" + utostr(Ty->getArrayNumElements()) + "]";

  std::string Name;
  if (Ty->isIntegerTy(1))
    Name = "bool";
  else if (Ty->isPointerTy())
    Name = "void*";
  else if (Ty->isBFloatTy())
    Name = "__bf16";
  else if (Ty->isIntegerTy() || Ty->isFloatingPointTy())
    Name = numberName(Ty->isFloatingPointTy(), IsUnsigned,
                      Ty->getScalarSizeInBits());
  else if (auto *Record = dyn_cast<StructType>(Ty); Record && Record->hasName())
    Name = recordName(Record->getName());
  if (!Name.empty())
    return Name + Extents;
  uint64_t Bytes =
      Ty->isSized() ? Layout.getTypeAllocSize(Ty).getKnownMinValue() : 0;
  return "char" + Extents + "[" + utostr(Bytes) + "]";
}

/// An annotation does not say how many dimensions an image has.
static ArgInfo imageInfo(const char *Access) {
  return {SpirSpace::Global, Access, "image_t", "image_t"};
}

ArgInfo argInfoFromIR(const Argument &Param, Role Annotated) {
  if (Annotated == Role::ReadOnlyImage)
    return imageInfo("read_only");
  if (Annotated == Role::WriteOnlyImage)
    return imageInfo("write_only");
  if (Annotated == Role::ReadWriteImage)
    return imageInfo("read_write");
  if (Annotated == Role::Sampler)
    return {.Type = "sampler_t", .BaseType = "sampler_t"};

  ArgInfo Info;
  const DataLayout &Layout = Param.getParent()->getDataLayout();
  bool IsByValue = Param.hasByValAttr();
  Type *Ty = IsByValue ? Param.getParamByValType() : Param.getType();
  Info.Type = Info.BaseType = nameOf(Ty, Param.hasZExtAttr(), Layout);
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    std::string Lane = nameOf(Vector->getElementType(), false, Layout);
    if (all_of(Lane, isAlpha)) {
      Info.Type = Lane + utostr(Vector->getNumElements());
      Info.BaseType = vectorBaseName(Lane, Vector->getNumElements());
    }
  } else if (Ty->isPointerTy() && !IsByValue) {
    Info.Space = spirSpaceOf(Ty->getPointerAddressSpace());
    // `readonly` is inferred from the body, and so is not `const`.
    Info.Qualifiers = qualifierList(Param.hasNoAliasAttr(),
                                    Info.Space == SpirSpace::Constant, false);
  }
  return Info;
}

} // namespace nvptxopt
