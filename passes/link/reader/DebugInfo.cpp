#include "passes/link/reader/DebugInfo.h"
#include "passes/utils/DebugUnits.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

Error brokenDebugInfo(const Twine &Why) {
  return createStringError("broken debug info (compile without -g, or remove "
                           "it with 'opt -strip-debug'): " +
                           Why);
}

static const Metadata *enclosingScope(const MDNode &Node) {
  if (const auto *Location = dyn_cast<DILocation>(&Node))
    return Location->getRawInlinedAt();
  if (const auto *Block = dyn_cast<DILexicalBlockBase>(&Node))
    return Block->getRawScope();
  if (const auto *Subprogram = dyn_cast<DISubprogram>(&Node))
    return Subprogram->getRawScope();
  if (const auto *Namespace = dyn_cast<DINamespace>(&Node))
    return Namespace->getRawScope();
  const auto *Type = dyn_cast<DIType>(&Node);
  return Type ? Type->getRawScope() : nullptr;
}

/// What a typedef, qualifier or member stands for. A pointer may lead back.
static const Metadata *underlyingType(const MDNode &Node) {
  const auto *Type = dyn_cast<DIDerivedType>(&Node);
  return Type && Type->getTag() != dwarf::DW_TAG_pointer_type
             ? Type->getRawBaseType()
             : nullptr;
}

namespace {

/// Watches a link between debug nodes that LLVM follows until it ends.
class LoopDetector {
public:
  using Link = const Metadata *(const MDNode &);
  explicit LoopDetector(Link *Follow) : Follow(Follow) {}

  bool neverEnds(const MDNode &Start) {
    for (const MDNode *At = &Start;
         (At = dyn_cast_or_null<MDNode>(Follow(*At)));)
      if (auto [Visit, IsNew] = ReachedFrom.try_emplace(At, &Start); !IsNew)
        return Visit->second == &Start;
    return false;
  }

private:
  Link *Follow;
  DenseMap<const MDNode *, const MDNode *> ReachedFrom;
};

} // namespace

static bool listsDebugNodes(const Metadata *Elements) {
  const auto *List = dyn_cast_or_null<MDTuple>(Elements);
  return !List || all_of(List->operands(), [](const Metadata *Element) {
    return !Element || isa<DINode>(Element);
  });
}

static bool isListOrAbsent(const Metadata *Operand) {
  return !Operand || isa<MDTuple>(Operand);
}

static const Metadata *annotationsOf(const MDNode &Node) {
  return TypeSwitch<const MDNode *, const Metadata *>(&Node)
      .Case<DIGlobalVariable, DILocalVariable, DISubprogram, DIDerivedType,
            DICompositeType>([](const auto *Declaration) {
        return Declaration->getRawAnnotations();
      })
      .Default([](const MDNode *) { return nullptr; });
}

/// What is wrong with a node's own operands, or empty.
static StringRef faultOf(const MDNode &Node) {
  if (const auto *Entry = dyn_cast<DIGlobalVariableExpression>(&Node))
    if (!isa_and_present<DIGlobalVariable>(Entry->getRawVariable()) ||
        !isa_and_present<DIExpression>(Entry->getRawExpression()))
      return "a global's entry lacks its variable or expression";
  if (const auto *Type = dyn_cast<DICompositeType>(&Node))
    if (!listsDebugNodes(Type->getRawElements()))
      return "an element of a type is not a debug node";
  if (const auto *Variable = dyn_cast<DIGlobalVariable>(&Node))
    if (!isListOrAbsent(Variable->getRawTemplateParams()) ||
        !listsDebugNodes(Variable->getRawTemplateParams()))
      return "a global's template parameters are not a list of debug nodes";
  if (!isListOrAbsent(annotationsOf(Node)))
    return "the annotations of a declaration are not a list";
  if (const auto *Label = dyn_cast<DILabel>(&Node))
    if (Label->getRawFile() && !isa<DIFile>(Label->getRawFile()))
      return "a label has an invalid file";
  return "";
}

Error checkDebugNodes(ArrayRef<MDNode *> Nodes) {
  LoopDetector Scopes(enclosingScope), Types(underlyingType);
  for (const MDNode *Node : Nodes) {
    if (Scopes.neverEnds(*Node) || Types.neverEnds(*Node))
      return brokenDebugInfo(
          "a scope, inlined location or type is defined in terms of itself");
    if (StringRef Fault = faultOf(*Node); !Fault.empty())
      return brokenDebugInfo(Fault);
  }
  return Error::success();
}

void supplyMissingTypes(ArrayRef<MDNode *> Nodes) {
  constexpr unsigned VariableTypeOperand = 3;
  if (none_of(Nodes, [](const MDNode *Node) {
        return describesVariables(dyn_cast<DICompileUnit>(Node));
      }))
    return;
  for (MDNode *Node : Nodes) {
    LLVMContext &Context = Node->getContext();
    if (auto *Subprogram = dyn_cast<DISubprogram>(Node);
        Subprogram && Subprogram->isDistinct() && !Subprogram->getRawType())
      Subprogram->replaceType(typeOfUnknownFunction(Context));
    if (auto *Variable = dyn_cast<DILocalVariable>(Node);
        Variable && !Variable->getRawType())
      Node->replaceOperandWith(
          VariableTypeOperand,
          DIBasicType::get(Context, dwarf::DW_TAG_unspecified_type, "unknown"));
  }
}

void dropOutdatedDebugInfo(Module &M) {
  // The flags are unverified as yet, so LLVM's own look-up might crash on them.
  unsigned Version = 0;
  if (const NamedMDNode *Flags = M.getModuleFlagsMetadata())
    for (const MDNode *Flag : Flags->operands())
      if (Flag->getNumOperands() == 3 &&
          Flag->getOperand(1).equalsStr("Debug Info Version"))
        if (auto *Number =
                mdconst::dyn_extract_or_null<ConstantInt>(Flag->getOperand(2)))
          Version = Number->getLimitedValue();
  if (Version != DEBUG_METADATA_VERSION && StripDebugInfo(M))
    M.getContext().diagnose(DiagnosticInfoDebugMetadataVersion(M, Version));
}

} // namespace nvptxopt
