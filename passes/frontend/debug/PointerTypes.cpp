// A pointer type's class says what kind of address the pointer holds. Where the
// IR shows that for a variable or a field, the IR is believed; elsewhere a
// pointer without a valid class is generic.

#include "passes/frontend/debug/AddressClass.h"
#include "passes/support/PassContext.h"
#include "passes/utils/MetadataGraph.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

static DIDerivedType *asPointer(Metadata *Node) {
  auto *Type = dyn_cast_or_null<DIDerivedType>(Node);
  return Type && is_contained({dwarf::DW_TAG_pointer_type,
                               dwarf::DW_TAG_reference_type,
                               dwarf::DW_TAG_rvalue_reference_type},
                              Type->getTag())
             ? Type
             : nullptr;
}

/// The type behind a typedef or a qualifier, or the element of an array.
static DIType *unwrap(DIType *Type) {
  if (auto *Array = dyn_cast<DICompositeType>(Type))
    return Array->getTag() == dwarf::DW_TAG_array_type ? Array->getBaseType()
                                                       : nullptr;
  auto *Derived = dyn_cast<DIDerivedType>(Type);
  return Derived &&
                 is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                               dwarf::DW_TAG_volatile_type,
                               dwarf::DW_TAG_restrict_type,
                               dwarf::DW_TAG_atomic_type},
                              Derived->getTag())
             ? Derived->getBaseType()
             : nullptr;
}

/// A type and all that it unwraps to, outermost first.
static SmallVector<DIType *, 4> layersOf(DIType *Type) {
  SmallVector<DIType *, 4> Layers;
  for (; Type && !is_contained(Layers, Type); Type = unwrap(Type))
    Layers.push_back(Type);
  return Layers;
}

static DIDerivedType *withClass(DIDerivedType &Pointer, unsigned Class) {
  return DIDerivedType::get(
      Pointer.getContext(), Pointer.getTag(), Pointer.getRawName(),
      Pointer.getRawFile(), Pointer.getLine(), Pointer.getRawScope(),
      Pointer.getRawBaseType(), Pointer.getRawSizeInBits(),
      Pointer.getAlignInBits(), Pointer.getRawOffsetInBits(), Class,
      std::nullopt, Pointer.getFlags(), Pointer.getRawExtraData(),
      Pointer.getRawAnnotations());
}

static void replaceOperand(MDNode &Node, const Metadata *Old, Metadata *New) {
  for (unsigned I = 0; I < Node.getNumOperands(); ++I)
    if (Node.getOperand(I) == Old)
      Node.replaceOperandWith(I, New);
}

static DIType *typeOf(const DINode &Holder) {
  if (const auto *Variable = dyn_cast<DIVariable>(&Holder))
    return Variable->getType();
  return cast<DIDerivedType>(Holder).getBaseType();
}

/// Others may share the holder's type, so it gets a copy.
static bool giveClass(DINode &Holder, unsigned Class) {
  SmallVector<DIType *, 4> Layers = layersOf(typeOf(Holder));
  DIDerivedType *Pointer = asPointer(Layers.back());
  if (Pointer->getDWARFAddressSpace() == Class)
    return false;
  MDNode *New = withClass(*Pointer, Class);
  for (size_t I = Layers.size() - 1; I > 0; --I) {
    TempMDNode Wrapper = Layers[I - 1]->MDNode::clone();
    replaceOperand(*Wrapper, Layers[I], New);
    New = MDNode::replaceWithUniqued(std::move(Wrapper));
  }
  replaceOperand(Holder, Layers.front(), New);
  return true;
}

namespace {

/// Collects the address space that the IR gives each pointer variable and
/// field.
class Evidence {
public:
  explicit Evidence(const DataLayout &Layout) : Layout(Layout) {}

  /// Notes that a variable holds a value of this type.
  void add(DIVariable *Variable, Type *Content) {
    Worklist.emplace_back(Variable, Content);
    while (!Worklist.empty())
      if (auto Next = Worklist.pop_back_val(); Seen.insert(Next).second)
        match(*Next.first, Next.second);
  }

  /// No class where the holder is seen with more than one.
  MapVector<DINode *, std::optional<unsigned>> Classes;

private:
  void match(DINode &Holder, Type *Content) {
    SmallVector<DIType *, 4> Layers = layersOf(typeOf(Holder));
    while (Content->isArrayTy())
      Content = Content->getArrayElementType();
    if (Layers.empty())
      return;
    if (asPointer(Layers.back()) && Content->isPointerTy()) {
      unsigned Class = classOfSpace(Content->getPointerAddressSpace());
      std::optional<unsigned> &Known =
          Classes.try_emplace(&Holder, Class).first->second;
      if (Known != Class)
        Known.reset();
    }
    auto *Record = dyn_cast<DICompositeType>(Layers.back());
    auto *Struct = dyn_cast<StructType>(Content);
    if (Record && Record->getTag() != dwarf::DW_TAG_union_type && Struct &&
        Struct->isSized() && !Struct->isScalableTy())
      matchFields(*Record, *Struct);
  }

  void matchFields(DICompositeType &Record, StructType &Struct) {
    const StructLayout *Offsets = Layout.getStructLayout(&Struct);
    for (DINode *Element : Record.getElements()) {
      auto *Field = dyn_cast_or_null<DIDerivedType>(Element);
      if (!Field || Field->isStaticMember() ||
          !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance},
                        Field->getTag()) ||
          Field->getOffsetInBits() >= Offsets->getSizeInBits())
        continue;
      unsigned Index =
          Offsets->getElementContainingOffset(Field->getOffsetInBits() / 8);
      if (Offsets->getElementOffsetInBits(Index) == Field->getOffsetInBits())
        Worklist.emplace_back(Field, Struct.getElementType(Index));
    }
  }

  const DataLayout &Layout;
  SmallVector<std::pair<DINode *, Type *>> Worklist;
  DenseSet<std::pair<DINode *, Type *>> Seen;
};

} // namespace

/// The type of the whole variable as the record shows it, or null.
static Type *contentOf(const DbgVariableRecord &Record) {
  if (Record.isKillLocation() || Record.hasArgList() ||
      withoutClass(Record.getExpression())->getNumElements())
    return nullptr;
  const Value *Location = Record.getVariableLocationOp(0);
  if (!Record.isAddressOfVariable())
    return Location->getType();
  if (const auto *Slot = dyn_cast<AllocaInst>(Location))
    return Slot->getAllocatedType();
  const auto *Param = dyn_cast<Argument>(Location);
  return Param ? Param->getParamByValType() : nullptr;
}

static bool followEvidence(Module &M) {
  Evidence Seen(M.getDataLayout());
  for (GlobalVariable &Global : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Entries;
    Global.getDebugInfo(Entries);
    for (const DIGlobalVariableExpression *Entry : Entries)
      if (!withoutClass(Entry->getExpression())->getNumElements())
        Seen.add(Entry->getVariable(), Global.getValueType());
  }
  for (Function &F : M)
    for (const DbgVariableRecord *Record : variableRecords(F))
      if (Type *Content = contentOf(*Record))
        Seen.add(Record->getVariable(), Content);

  bool Changed = false;
  for (auto [Holder, Class] : Seen.Classes)
    if (Class)
      Changed |= giveClass(*Holder, *Class);
  return Changed;
}

bool classifyByvalFields(Module &M, PassContext &Context) {
  Evidence Seen(M.getDataLayout());
  const Argument *First = nullptr;
  for (Function &F : M)
    for (const DbgVariableRecord *Record : variableRecords(F))
      if (Type *Content = contentOf(*Record); Content &&
                                              Content->isAggregateType() &&
                                              Record->isAddressOfVariable())
        if (const auto *Param = dyn_cast<Argument>(Record->getAddress())) {
          Seen.add(Record->getVariable(), Content);
          First = First ? First : Param;
        }

  bool Changed = false;
  // Generic is what a pointer gets in the end without evidence.
  for (auto [Holder, Class] : Seen.Classes)
    if (Class && *Class != DWARF_ADDR_generic_space)
      Changed |= giveClass(*Holder, *Class);
  if (Changed)
    Context.remark(*First, "the pointer fields of the module's byval "
                           "parameters now state their DWARF class");
  return Changed;
}

/// Some frontends write the IR's number for the space in place of DWARF's.
static unsigned intendedClass(const DIDerivedType &Pointer) {
  unsigned Stated = Pointer.getDWARFAddressSpace().value_or(0);
  bool IsCode = Stated == DWARF_ADDR_code_space &&
                isa_and_present<DISubroutineType>(Pointer.getBaseType());
  bool IsClass =
      Stated >= DWARF_ADDR_const_space && Stated <= DWARF_ADDR_generic_space;
  return IsCode || IsClass ? Stated : classOfSpace(Stated);
}

bool classifyPointerTypes(Module &M, PassContext &Context) {
  bool Changed = replaceMetadata(M, [](MDNode &Node) -> MDNode * {
    DIDerivedType *Pointer = asPointer(&Node);
    if (!Pointer || Pointer->getDWARFAddressSpace() == intendedClass(*Pointer))
      return nullptr;
    return withClass(*Pointer, intendedClass(*Pointer));
  });
  Changed |= followEvidence(M);
  auto First = find_if(M, [](Function &F) { return F.getSubprogram(); });
  if (Changed && First != M.end())
    Context.remark(*First, "the module's pointer types now state the DWARF "
                           "class of the addresses that they hold");
  return Changed;
}

} // namespace nvptxopt
