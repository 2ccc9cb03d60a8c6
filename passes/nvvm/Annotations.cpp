#include "passes/nvvm/Annotations.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// In the order of `Role`.
static constexpr StringLiteral RoleKeys[] = {"",         "texture",  "surface",
                                             "sampler",  "managed",  "rdoimage",
                                             "wroimage", "rdwrimage"};

StringRef keyOf(Role R) { return RoleKeys[static_cast<unsigned>(R)]; }

Role roleForKey(StringRef Key) {
  const StringLiteral *Found = find(RoleKeys, Key);
  return Found == std::end(RoleKeys) ? Role::None
                                     : static_cast<Role>(Found - RoleKeys);
}

bool isLegacyKey(StringRef Key) {
  if (Key.consume_front("maxntid") || Key.consume_front("reqntid") ||
      Key.consume_front("cluster_dim_"))
    return Key == "x" || Key == "y" || Key == "z";
  return is_contained({"kernel", "minctasm", "maxnreg", "maxclusterrank",
                       "cluster_max_blocks", "grid_constant", "align"},
                      Key);
}

GlobalValue *annotatedSymbol(const MDNode &Entry) {
  if (Entry.getNumOperands() == 0)
    return nullptr;
  auto *Symbol = mdconst::dyn_extract_or_null<Constant>(Entry.getOperand(0));
  if (!Symbol)
    return nullptr;
  return dyn_cast<GlobalValue>(
      const_cast<Value *>(Symbol->stripPointerCastsAndAliases()));
}

static std::optional<unsigned> integerIn(const Metadata *Value) {
  const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Value);
  if (!Number || !Number->getValue().isIntN(32))
    return std::nullopt;
  return Number->getZExtValue();
}

/// Says what the value must be, if it is not.
static StringRef unmetNeed(const GlobalValue &Symbol, StringRef Key,
                           const Metadata *Value) {
  const auto *F = dyn_cast<Function>(&Symbol);
  if (!F && isLegacyKey(Key))
    return "applies only to functions";

  if (Key == "grid_constant") {
    const auto *List = dyn_cast_or_null<MDTuple>(Value);
    auto IsParameter = [&](const MDOperand &Item) {
      unsigned Position = integerIn(Item).value_or(0);
      return Position >= 1 && Position <= F->arg_size();
    };
    return List && all_of(List->operands(), IsParameter)
               ? ""
               : "needs a list of parameter numbers, counted from 1";
  }

  std::optional<unsigned> Number = integerIn(Value);
  if (!Number)
    return "needs a 32-bit integer value";
  if (Key == "kernel" && *Number && F->isVarArg())
    return "needs a function with a fixed parameter list";
  if (Key == "align" &&
      (!isPowerOf2_32(*Number & 0xFFFF) || *Number >> 16 > F->arg_size()))
    return "needs a parameter number in its upper 16 bits and a power of two "
           "in the lower";
  return "";
}

std::string problemWithAnnotation(const MDNode &Entry) {
  if (Entry.getNumOperands() == 0)
    return "an entry is empty";
  const GlobalValue *Symbol = annotatedSymbol(Entry);
  if (!Symbol)
    return "";

  std::string Name = "'" + demangle(Symbol->getName()) + "'";
  for (unsigned I = 1, End = Entry.getNumOperands(); I < End; I += 2) {
    const auto *Key = dyn_cast_or_null<MDString>(Entry.getOperand(I));
    if (!Key)
      return "a key of " + Name + " is not a string";
    StringRef Need = I + 1 == End ? "has no value"
                                  : unmetNeed(*Symbol, Key->getString(),
                                              Entry.getOperand(I + 1));
    if (!Need.empty())
      return ("\"" + Key->getString() + "\" of " + Name + " " + Need).str();
  }
  return "";
}

Annotations::Annotations(const Module &M) {
  const NamedMDNode *List = M.getNamedMetadata(AnnotationList);
  if (!List)
    return;
  for (const MDNode *Entry : List->operands()) {
    const GlobalValue *Symbol = annotatedSymbol(*Entry);
    for (unsigned I = 1; Symbol && I + 1 < Entry->getNumOperands(); I += 2) {
      const auto *Key = dyn_cast_or_null<MDString>(Entry->getOperand(I));
      std::optional<unsigned> Number = integerIn(Entry->getOperand(I + 1));
      Role R = Key && Number ? roleForKey(Key->getString()) : Role::None;
      if (R == Role::None)
        continue;
      const auto *F = dyn_cast<Function>(Symbol);
      if (!F && R <= Role::Managed)
        Roles.try_emplace(Symbol, R);
      else if (F && (R == Role::Sampler || R > Role::Managed) &&
               *Number < F->arg_size())
        Roles.try_emplace(F->getArg(*Number), R);
    }
  }
}

bool Annotations::assign(Value &V, Role R) {
  assert((isa<Argument, GlobalValue>(V)) && "only these can be annotated");
  auto [Known, IsNew] = Roles.try_emplace(&V, R);
  if (!IsNew)
    return Known->second == R;
  if (auto *Param = dyn_cast<Argument>(&V))
    addAnnotation(*Param->getParent(), keyOf(R), Param->getArgNo());
  else
    addAnnotation(cast<GlobalValue>(V), keyOf(R), 1U);
  return true;
}

void addAnnotation(GlobalValue &Symbol, StringRef Key, Metadata *Value) {
  LLVMContext &Context = Symbol.getContext();
  Symbol.getParent()
      ->getOrInsertNamedMetadata(AnnotationList)
      ->addOperand(MDNode::get(Context, {ValueAsMetadata::get(&Symbol),
                                         MDString::get(Context, Key), Value}));
}

void addAnnotation(GlobalValue &Symbol, StringRef Key, unsigned Value) {
  addAnnotation(Symbol, Key,
                ConstantAsMetadata::get(ConstantInt::get(
                    Type::getInt32Ty(Symbol.getContext()), Value)));
}

SmallVector<Role, 2> handleParameters(const Function &F) {
  StringRef Name = F.getName();
  if (!F.getIntrinsicID() || !Name.consume_front("llvm.nvvm."))
    return {};
  auto [Family, Variant] = Name.split('.');
  if (Family == "suld" || Family == "sust" || Family == "suq")
    return {Role::Surface};
  if (Family == "txq")
    return {Role::Texture};
  if (Family != "tex" && Family != "tld4")
    return {};
  if (Variant.starts_with("unified."))
    return {Role::Texture};
  return {Role::Texture, Role::Sampler};
}

} // namespace nvptxopt
