// Spells a parameter's debug type as clang's -cl-kernel-arg-info would.

#include "passes/frontend/annotations/ArgInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Argument.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace nvptxopt {
namespace {

/// Debug types can be cyclic.
constexpr unsigned DeepestType = 64;

/// A type, taken apart into its qualifiers and the rest.
struct Peeled {
  bool Const = false, Volatile = false, Restrict = false;
  /// The outermost type that has no qualifier, not even through a typedef.
  const DIType *Unqualified;
  /// The type without any typedef; null is void.
  const DIType *Canonical;
  /// The innermost typedef's name, which an unnamed record goes by.
  StringRef LastTypedef;

  explicit Peeled(const DIType *Ty) : Unqualified(Ty), Canonical(Ty) {
    for (unsigned Depth = 0; Depth != DeepestType; ++Depth) {
      const auto *Layer = dyn_cast_or_null<DIDerivedType>(Canonical);
      if (!Layer)
        return;
      if (Layer->getTag() == DW_TAG_typedef)
        LastTypedef = Layer->getName();
      else if (noteQualifier(Layer->getTag()))
        Unqualified = Layer->getBaseType();
      else
        return;
      Canonical = Layer->getBaseType();
    }
  }

  const DIDerivedType *pointer() const {
    const auto *Layer = dyn_cast_or_null<DIDerivedType>(Canonical);
    return Layer && is_contained({DW_TAG_pointer_type, DW_TAG_reference_type,
                                  DW_TAG_rvalue_reference_type},
                                 Layer->getTag())
               ? Layer
               : nullptr;
  }

private:
  bool noteQualifier(Tag Kind) {
    Const |= Kind == DW_TAG_const_type;
    Volatile |= Kind == DW_TAG_volatile_type;
    Restrict |= Kind == DW_TAG_restrict_type;
    return is_contained(
        {DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type}, Kind);
  }
};

struct Speller {
  SourceLanguage Language;
  bool KeepTypedefs;

  /// As the metadata has it: unqualified, and "uint" for "unsigned int".
  std::string nameOf(const DIType *Ty) const;
  /// What stands before the star of a pointer type.
  std::string spellPointee(const DIDerivedType &Pointer, unsigned Depth) const;

private:
  bool isCFamily() const {
    return isC(Language) || isCPlusPlus(Language) || Language == DW_LANG_OpenCL;
  }
  std::string spell(const DIType *Ty, unsigned Depth) const;
  std::string spellBasic(const DIBasicType &Ty) const;
  std::string spellRecord(const DIType &Ty, StringRef Typedef) const;
  std::string spellArray(const DICompositeType &Ty, unsigned Depth) const;
};

} // namespace

/// "image2d_ro" for clang's pointer to the record "opencl_image2d_ro_t".
static StringRef openClObject(const Peeled &Ty) {
  const DIType *Pointee = Ty.pointer() ? Ty.pointer()->getBaseType() : nullptr;
  if (!Pointee || !Pointee->isForwardDecl())
    return "";
  StringRef Name = Pointee->getName();
  return Name.consume_front("opencl_") && Name.consume_back("_t") ? Name : "";
}

static StringRef imageAccess(StringRef Object) {
  return StringSwitch<StringRef>(Object.take_back(3))
      .Case("_ro", "read_only")
      .Case("_wo", "write_only")
      .Case("_rw", "read_write")
      .Default("");
}

static std::string scopedName(const DIType &Ty) {
  std::string Name = Ty.getName().str();
  const DIScope *Scope = Ty.getScope();
  for (unsigned Depth = 0;
       Depth != DeepestType && isa_and_nonnull<DINamespace, DIType>(Scope);
       ++Depth, Scope = Scope->getScope())
    if (!Scope->getName().empty())
      Name.insert(0, Scope->getName().str() + "::");
  return Name;
}

std::string Speller::spellBasic(const DIBasicType &Ty) const {
  // Other languages' names for numbers, such as f32, are like typedefs.
  unsigned Encoding = Ty.getEncoding();
  if (KeepTypedefs || isCFamily() ||
      !is_contained<unsigned>({DW_ATE_float, DW_ATE_signed, DW_ATE_unsigned,
                               DW_ATE_signed_char, DW_ATE_unsigned_char},
                              Encoding))
    return Ty.getName().str();
  std::string Name =
      numberName(Encoding == DW_ATE_float,
                 Ty.getSignedness() == DIBasicType::Signedness::Unsigned,
                 Ty.getSizeInBits());
  return Name.empty() ? Ty.getName().str() : Name;
}

std::string Speller::spellRecord(const DIType &Ty, StringRef Typedef) const {
  if (Ty.getName().empty() && !Typedef.empty())
    return Typedef.str();
  std::string Keyword = Ty.getTag() == DW_TAG_union_type         ? "union "
                        : Ty.getTag() == DW_TAG_enumeration_type ? "enum "
                                                                 : "struct ";
  if (Ty.getName().empty())
    return Keyword + "(unnamed)";
  return isCFamily() && !isCPlusPlus(Language) ? Keyword + Ty.getName().str()
                                               : scopedName(Ty);
}

std::string Speller::spellArray(const DICompositeType &Ty,
                                unsigned Depth) const {
  std::string Name = spell(Ty.getBaseType(), Depth);
  for (const DINode *Element : Ty.getElements()) {
    const auto *Range = dyn_cast_or_null<DISubrange>(Element);
    const auto *Count =
        Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount()) : nullptr;
    if (Ty.isVector())
      return vectorBaseName(Name, Count ? Count->getLimitedValue() : 0);
    Name += "[" + (Count ? utostr(Count->getLimitedValue()) : "") + "]";
  }
  return Name;
}

/// Below the outermost pointer, clang keeps qualifiers and address spaces.
std::string Speller::spellPointee(const DIDerivedType &Pointer,
                                  unsigned Depth) const {
  Peeled Pointee(Pointer.getBaseType());
  std::string Qualifiers =
      qualifierList(false, Pointee.Const, Pointee.Volatile);
  StringRef Space;
  if (Language == DW_LANG_OpenCL)
    switch (Pointer.getDWARFAddressSpace().value_or(0)) {
    case NVPTXAS::DWARF_ADDR_global_space:
      Space = "__global ";
      break;
    case NVPTXAS::DWARF_ADDR_shared_space:
      Space = "__local ";
      break;
    case NVPTXAS::DWARF_ADDR_const_space:
      Space = "__constant ";
      break;
    default:
      break;
    }
  Qualifiers += (Qualifiers.empty() ? "" : " ") + Space.str();
  std::string Name = spell(Pointer.getBaseType(), Depth);
  return Name.ends_with('*') ? Name + Qualifiers : Qualifiers + Name + " ";
}

std::string Speller::spell(const DIType *Ty, unsigned Depth) const {
  Peeled Parts(Ty);
  if (KeepTypedefs && Parts.Unqualified != Parts.Canonical)
    return scopedName(*Parts.Unqualified);
  if (!Parts.Canonical || ++Depth == DeepestType)
    return "void";
  if (StringRef Object = openClObject(Parts); !Object.empty())
    return Object.drop_back(imageAccess(Object).empty() ? 0 : 3).str() + "_t";
  if (const DIDerivedType *Pointer = Parts.pointer())
    return spellPointee(*Pointer, Depth) + "*";

  const DIType &Plain = *Parts.Canonical;
  if (const auto *Basic = dyn_cast<DIBasicType>(&Plain))
    return spellBasic(*Basic);
  if (const auto *Composite = dyn_cast<DICompositeType>(&Plain))
    return Plain.getTag() == DW_TAG_array_type
               ? spellArray(*Composite, Depth)
               : spellRecord(Plain, Parts.LastTypedef);
  if (Plain.getTag() == DW_TAG_atomic_type)
    return "_Atomic(" + spell(cast<DIDerivedType>(Plain).getBaseType(), Depth) +
           ")";
  return Plain.getName().empty() ? "void" : Plain.getName().str();
}

std::string Speller::nameOf(const DIType *Ty) const {
  std::string Full = spell(Ty, 0);
  StringRef Name = Full;
  if (Name.consume_front("unsigned "))
    return "u" + Name.str();
  Name.consume_front("signed ");
  return Name.str();
}

void refineFromSource(ArgInfo &Info, const Argument &Param, const DIType &Type,
                      const DICompileUnit &Unit) {
  DISourceLanguageName Name = Unit.getSourceLanguage();
  auto Language =
      Name.hasVersionedName()
          ? toDW_LANG(static_cast<SourceLanguageName>(Name.getName()),
                      Name.getVersion())
                .value_or(DW_LANG_C)
          : static_cast<SourceLanguage>(Name.getName());
  auto SpellAs = [&](const DIType *Ty, const char *Suffix) {
    Info.Type = Speller{Language, true}.nameOf(Ty) + Suffix;
    Info.BaseType = Speller{Language, false}.nameOf(Ty) + Suffix;
  };

  Peeled Parts(&Type);
  bool IsPointer = Param.getType()->isPointerTy() && !Param.hasByValAttr();
  if (StringRef Object = openClObject(Parts); !Object.empty()) {
    StringRef Access = imageAccess(Object);
    Info =
        Access.empty() ? ArgInfo() : ArgInfo{SpirSpace::Global, Access.str()};
    SpellAs(&Type, "");
  } else if (const DIDerivedType *Pointer = Parts.pointer()) {
    Peeled Pointee(Pointer->getBaseType());
    SpellAs(Pointer->getBaseType(), "*");
    // An array's qualifiers belong to its elements, where clang leaves them.
    if (const DIType *Array = Pointee.Unqualified;
        Array && Array->getTag() == DW_TAG_array_type && !Array->isVector())
      Info.Type = StringRef(Speller{Language, true}.spellPointee(*Pointer, 0))
                      .rtrim()
                      .str() +
                  "*";
    Info.Qualifiers = qualifierList(
        Parts.Restrict || (IsPointer && Param.hasNoAliasAttr()),
        Pointee.Const || Info.Space == SpirSpace::Constant, Pointee.Volatile);
  } else if (IsPointer && Language == DW_LANG_OpenCL) {
    // Debug info gives a pipe the type of its packets, and omits its access.
    SpellAs(&Type, "");
    Info.Access = "read_only";
    Info.Qualifiers = "pipe";
  } else if (Info.Access == "none") {
    SpellAs(&Type, "");
  }
}

} // namespace nvptxopt
