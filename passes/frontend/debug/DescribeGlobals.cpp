// The back end gives a location only to a variable that is attached to a
// global. These are the ways in which frontends and optimisers leave one
// without.

#include "passes/frontend/debug/AddressClass.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Attaches entries to globals, and lists them in their units all at once.
class NewEntries {
public:
  void add(GlobalVariable &Global, DICompileUnit &Unit,
           DIGlobalVariable *Variable, DIExpression *Expression) {
    auto *Entry = DIGlobalVariableExpression::get(Global.getContext(), Variable,
                                                  Expression);
    Global.addDebugInfo(Entry);
    ByUnit[&Unit].push_back(Entry);
  }

  bool listInUnits() {
    for (auto &[Unit, Entries] : ByUnit) {
      SmallVector<Metadata *> All(Unit->getGlobalVariables().begin(),
                                  Unit->getGlobalVariables().end());
      append_range(All, Entries);
      Unit->replaceGlobalVariables(MDTuple::get(Unit->getContext(), All));
    }
    return !ByUnit.empty();
  }

private:
  MapVector<DICompileUnit *, SmallVector<Metadata *>> ByUnit;
};

} // namespace

static bool isDescribed(const GlobalVariable &Global) {
  return Global.hasMetadata(LLVMContext::MD_dbg);
}

static std::string withLength(StringRef Name) {
  return std::to_string(Name.size()) + Name.str();
}

/// The symbols that a frontend may have given to the variable.
static SmallVector<std::string, 2>
symbolsFor(const DIGlobalVariable &Variable) {
  StringRef Name = Variable.getName();
  if (!Variable.getLinkageName().empty())
    return {Variable.getLinkageName().str()};
  const auto *Scope = dyn_cast_or_null<DILocalScope>(Variable.getScope());
  if (!Scope)
    return {Name.str()};
  // A function's static variable, as C and as C++ name it.
  const DISubprogram *Owner = Scope->getSubprogram();
  StringRef Mangled = Owner->getLinkageName();
  std::string Encoding = Mangled.consume_front("_Z")
                             ? Mangled.str()
                             : withLength(Owner->getName());
  return {(Owner->getName() + "." + Name).str(),
          "_ZZ" + Encoding + "E" + withLength(Name)};
}

static GlobalVariable *findOwner(Module &M, const DIGlobalVariable &Variable) {
  for (const std::string &Symbol : symbolsFor(Variable)) {
    GlobalVariable *Global = M.getNamedGlobal(Symbol);
    if (!Global || Global->isDeclaration() || isDescribed(*Global))
      continue;
    // An optimiser may have left something smaller under the same name.
    uint64_t Bits =
        M.getDataLayout().getTypeAllocSizeInBits(Global->getValueType());
    if (Bits >= Variable.getSizeInBits().value_or(0))
      return Global;
  }
  return nullptr;
}

static bool reattachVariables(Module &M, PassContext &Context) {
  SmallPtrSet<const DIGlobalVariable *, 32> Attached;
  for (const GlobalVariable &Global : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Entries;
    Global.getDebugInfo(Entries);
    for (const DIGlobalVariableExpression *Entry : Entries)
      Attached.insert(Entry->getVariable());
  }
  bool Changed = false;
  for (DICompileUnit *Unit : M.debug_compile_units())
    for (DIGlobalVariableExpression *Entry : Unit->getGlobalVariables()) {
      const DIGlobalVariable *Variable = Entry->getVariable();
      if (Attached.contains(Variable) || !Variable->isDefinition() ||
          withoutClass(Entry->getExpression())->getNumElements())
        continue;
      if (GlobalVariable *Global = findOwner(M, *Variable)) {
        Global->addDebugInfo(Entry);
        Context.remark(*Global, "reattached to its debug variable");
        Changed = true;
      }
    }
  return Changed;
}

static void stopRetaining(DILocalVariable &Local) {
  DISubprogram *Owner = Local.getScope()->getSubprogram();
  SmallVector<Metadata *> Kept(Owner->getRetainedNodes().begin(),
                               Owner->getRetainedNodes().end());
  if (!is_contained(Kept, &Local))
    return;
  erase(Kept, &Local);
  Owner->replaceRetainedNodes(MDTuple::get(Local.getContext(), Kept));
}

/// A local that is declared to live in a global becomes a static variable.
static void describeAsStatic(DILocalVariable &Local, GlobalVariable &Global,
                             DIExpression *Expression, DICompileUnit &Unit,
                             NewEntries &Entries) {
  // Not distinct, so that each inlined copy of the local gives the same node.
  auto *Variable = DIGlobalVariable::get(
      Local.getContext(), Local.getScope()->getSubprogram(), Local.getName(),
      "", Local.getFile(), Local.getLine(), Local.getType(),
      /*IsLocalToUnit=*/true, /*IsDefinition=*/true, nullptr, nullptr,
      Local.getAlignInBits(), nullptr);
  SmallVector<DIGlobalVariableExpression *, 1> Known;
  Global.getDebugInfo(Known);
  if (none_of(Known, [&](const DIGlobalVariableExpression *Entry) {
        return Entry->getVariable() == Variable;
      }))
    Entries.add(Global, Unit, Variable, Expression);
  stopRetaining(Local);
}

static bool describeDeclaredGlobals(Function &F, NewEntries &Entries,
                                    PassContext &Context) {
  bool Changed = false;
  for (DbgVariableRecord *Record : variableRecords(F)) {
    Value *Address = Record->isDbgDeclare() && !Record->hasArgList()
                         ? Record->getAddress()
                         : nullptr;
    DILocalVariable *Local = Record->getVariable();
    if (!Address || !Address->getType()->isPointerTy() ||
        Local->isParameter() || !Local->getType())
      continue;
    const DataLayout &Layout = F.getDataLayout();
    APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
    auto *Global = dyn_cast<GlobalVariable>(
        Address->stripAndAccumulateConstantOffsets(Layout, Offset, true));
    if (!Global || Offset.isNegative())
      continue;
    describeAsStatic(
        *Local, *Global,
        DIExpression::prepend(withoutClass(Record->getExpression()),
                              DIExpression::ApplyOffset, Offset.getZExtValue()),
        *F.getSubprogram()->getUnit(), Entries);
    Context.remark(*Global, "described as the static variable '" +
                                Local->getName() + "'");
    Record->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

/// The IR does not say whether integers are signed, nor name a struct's fields.
static DIType *elementType(DIBuilder &Builder, Type *Element) {
  if (Element->isFloatTy())
    return Builder.createBasicType("float", 32, dwarf::DW_ATE_float);
  if (Element->isDoubleTy())
    return Builder.createBasicType("double", 64, dwarf::DW_ATE_float);
  for (auto [Name, Bits] :
       {std::pair("short", 16), {"int", 32}, {"long long", 64}})
    if (Element->isIntegerTy(Bits))
      return Builder.createBasicType(Name, Bits, dwarf::DW_ATE_signed);
  return Builder.createBasicType("unsigned char", 8,
                                 dwarf::DW_ATE_unsigned_char);
}

/// clang describes no `extern __shared__` array, as none has a definition.
static void describeDynamicShared(Module &M, NewEntries &Entries,
                                  PassContext &Context) {
  DICompileUnit &Unit = **find_if(M.debug_compile_units(), describesVariables);
  DIBuilder Builder(M);
  for (GlobalVariable &Global : M.globals()) {
    auto *Array = dyn_cast<ArrayType>(Global.getValueType());
    if (Global.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED || !Array ||
        Array->getNumElements() || !Global.isDeclaration() ||
        Global.use_empty() || !Global.hasName() || isDescribed(Global))
      continue;
    DIType *Type = Builder.createArrayType(
        0, 0, elementType(Builder, Array->getElementType()),
        Builder.getOrCreateArray(Builder.getOrCreateSubrange(0, -1)));
    auto *Variable = DIGlobalVariable::getDistinct(
        M.getContext(), &Unit, demangle(Global.getName()), "", Unit.getFile(),
        /*Line=*/0, Type, /*IsLocalToUnit=*/false, /*IsDefinition=*/true,
        nullptr, nullptr, 0, nullptr);
    Entries.add(Global, Unit, Variable, Builder.createExpression());
    Context.remark(Global, "described as an array of unknown length");
  }
}

bool describeGlobals(Module &M, PassContext &Context) {
  bool Changed = reattachVariables(M, Context);
  NewEntries Entries;
  for (Function &F : M)
    Changed |= describeDeclaredGlobals(F, Entries, Context);
  describeDynamicShared(M, Entries, Context);
  return Entries.listInUnits() || Changed;
}

} // namespace nvptxopt
