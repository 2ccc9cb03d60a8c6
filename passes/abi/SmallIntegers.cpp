// NVIDIA's ABI passes an integer of under 32 bits extended to 32. The back end
// does that only for `signext` and `zeroext`, and otherwise leaves the upper
// bits to chance. Its own callees ignore them; nvcc's do not.

#include "passes/abi/SmallIntegers.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace nvptxopt {

bool lacksExtension(const Function &F, unsigned Index) {
  Type *Ty = F.getFunctionType()->getContainedType(Index);
  AttributeSet Present = F.getAttributes().getAttributes(Index);
  return Ty->isIntegerTy() && Ty->getIntegerBitWidth() < 32 &&
         !Present.hasAttribute(Attribute::SExt) &&
         !Present.hasAttribute(Attribute::ZExt);
}

/// Looks through typedefs, qualifiers and enumerations.
static const DIBasicType *numberBehind(const DIType *Ty) {
  SmallPtrSet<const DIType *, 4> Seen;
  while (Ty && Seen.insert(Ty).second) {
    if (is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                      dwarf::DW_TAG_volatile_type},
                     Ty->getTag()))
      Ty = cast<DIDerivedType>(Ty)->getBaseType();
    else if (Ty->getTag() == dwarf::DW_TAG_enumeration_type)
      Ty = cast<DICompositeType>(Ty)->getBaseType();
  }
  return dyn_cast_or_null<DIBasicType>(Ty);
}

static const DIBasicType *sourceType(const Function &F, unsigned Index) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source || !Source->getType())
    return nullptr;
  // With another number of parameters, positions do not correspond.
  auto Types = Source->getType()->getTypeArray();
  if (Types.size() == 0 || (Index != 0 && Types.size() != F.arg_size() + 1))
    return nullptr;
  return numberBehind(Types[Index]);
}

static Attribute::AttrKind knownExtension(const Function &F, unsigned Index) {
  unsigned Bits =
      F.getFunctionType()->getContainedType(Index)->getIntegerBitWidth();
  if (Bits == 1)
    return Attribute::ZExt;
  // A callee loads exactly 8 or 16 bits. With any other width it would come to
  // rely on the extension, which a caller in another module may not make.
  const DIBasicType *Source = sourceType(F, Index);
  if (!Source || Source->getSizeInBits() != Bits || (Bits != 8 && Bits != 16))
    return Attribute::None;
  switch (Source->getEncoding()) {
  case dwarf::DW_ATE_signed:
  case dwarf::DW_ATE_signed_char:
    return Attribute::SExt;
  case dwarf::DW_ATE_unsigned:
  case dwarf::DW_ATE_unsigned_char:
  case dwarf::DW_ATE_boolean:
  case dwarf::DW_ATE_UTF:
    return Attribute::ZExt;
  default:
    return Attribute::None;
  }
}

static bool extendParameters(Function &F, PassContext &Context) {
  if (F.hasKernelCallingConv() || (F.hasLocalLinkage() && !F.hasAddressTaken()))
    return false;
  // Callers rely on an extended result, so only a body that is sure to be the
  // one that runs can promise it. Direct calls follow their callee's
  // attributes.
  unsigned First = F.isStrongDefinitionForLinker() ? 0 : 1;
  bool Changed = false;
  for (unsigned Index = First; Index <= F.arg_size(); ++Index) {
    if (!lacksExtension(F, Index))
      continue;
    Attribute::AttrKind Extension = knownExtension(F, Index);
    if (Extension == Attribute::None)
      continue;
    F.addAttributeAtIndex(Index, Attribute::get(F.getContext(), Extension));
    Context.remark(F, (Index ? describe(*F.getArg(Index - 1)) : "the result") +
                          " is now " +
                          Attribute::getNameFromAttrKind(Extension));
    Changed = true;
  }
  return Changed;
}

static bool extendIndirectBooleans(CallBase &Call) {
  if (Call.getCalledFunction())
    return false;
  bool Changed = false;
  for (auto [Index, Ty] : enumerate(Call.getFunctionType()->params()))
    if (Ty->isIntegerTy(1) && !Call.paramHasAttr(Index, Attribute::SExt) &&
        !Call.paramHasAttr(Index, Attribute::ZExt)) {
      Call.addParamAttr(Index, Attribute::ZExt);
      Changed = true;
    }
  return Changed;
}

bool extendSmallIntegers(Module &M, PassContext &Context) {
  return rewriteInterfaces(M, extendIndirectBooleans, [&](Function &F) {
    return extendParameters(F, Context);
  });
}

} // namespace nvptxopt
