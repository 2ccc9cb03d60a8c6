// A PTX name is made of letters, digits, `_` and `$`, and shares its scope with
// the names that the back end and ptxas make up. The back end cleans up only
// local names, and only some of them. This pass gives every symbol a name that
// works. A visible symbol's new name follows from its old one, so that modules
// compiled apart still link.

#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/support/PassContext.h"
#include "passes/utils/AssemblyWords.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptxopt {

/// This goes before a name whose characters are fine.
static constexpr StringLiteral Escape = "_$";

static bool isNumbered(StringRef Name, StringRef Stem) {
  return Name.consume_front(Stem) && !Name.empty() && all_of(Name, isDigit);
}

/// ptxas 13 has a symbol of its own named A7.
static bool isReservedByPtx(StringRef Name) {
  static constexpr StringLiteral Words[] = {
      "_", "$", "A7", "WARP_SZ", "function_name", "inlined_at"};
  return isDigit(Name.front()) || is_contained(Words, Name);
}

/// Whether the back end may declare the name inside any function.
static bool isReservedInFunctions(StringRef Name) {
  static constexpr StringLiteral Stems[] = {"param", "retval", "func_retval",
                                            "prototype_", "__local_depot"};
  return Name.starts_with("$L_") ||
         any_of(Stems, [&](StringRef Stem) { return isNumbered(Name, Stem); });
}

/// The printer leaves these variables out, even when they are used.
static bool isSkippedByPrinter(const GlobalValue &Symbol, StringRef Name) {
  return isa<GlobalVariable>(Symbol) && Symbol.hasPrivateLinkage() &&
         (Name.starts_with("filename") || Name.starts_with("unrollpragma"));
}

static std::string spell(StringRef Name) {
  std::string Spelled;
  for (char C : Name) {
    if (isAlnum(C) || C == '_' || C == '$')
      Spelled += C;
    else if (C == '.')
      Spelled += "_$_";
    else
      Spelled += "$" + toHex(StringRef(&C, 1));
  }
  return Spelled;
}

static StringRef symbolName(const GlobalValue &Symbol) {
  return GlobalValue::dropLLVMManglingEscape(Symbol.getName());
}

static std::string legalNameFor(const GlobalValue &Symbol) {
  std::string Name = spell(symbolName(Symbol));
  if (Name.empty())
    return "__unnamed";
  // The host finds a kernel by name, and functions never mention one.
  const auto *F = dyn_cast<Function>(&Symbol);
  bool MayBeHidden = !F || !isKernel(*F);
  if (isReservedByPtx(Name) || isSkippedByPrinter(Symbol, Name) ||
      (MayBeHidden && isReservedInFunctions(Name)))
    return Escape.str() + Name;
  return Name;
}

static bool isUsedIn(const GlobalValue &Symbol, const Function &F) {
  SmallSetVector<const User *, 8> Users;
  Users.insert_range(Symbol.users());
  for (size_t Next = 0; Next < Users.size(); ++Next) {
    if (const auto *I = dyn_cast<Instruction>(Users[Next])) {
      if (I->getFunction() == &F)
        return true;
    } else if (!isa<GlobalValue>(Users[Next])) {
      Users.insert_range(Users[Next]->users());
    }
  }
  return false;
}

/// The function that uses the symbol but has a parameter of the same PTX name.
static Function *functionHiding(GlobalValue &Symbol) {
  auto [Owner, Number] = Symbol.getName().rsplit("_param_");
  unsigned Index = 0;
  if (Number.getAsInteger(10, Index))
    return nullptr;
  Function *F = Symbol.getParent()->getFunction(Owner);
  // Variadic arguments arrive through one more parameter.
  bool Hides =
      F && Index < F->arg_size() + F->isVarArg() && isUsedIn(Symbol, *F);
  return Hides ? F : nullptr;
}

/// Whether the host or another module may know the symbol by its name.
static bool isVisible(const GlobalValue &Symbol) {
  if (const auto *F = dyn_cast<Function>(&Symbol);
      F && isKernel(*F) && !F->isDeclaration())
    return true;
  return !Symbol.hasLocalLinkage();
}

namespace {

class Renamer {
public:
  Renamer(Module &M, PassContext &Context) : M(M), Context(Context) {}

  void rename(GlobalValue &Symbol, std::string Name);
  /// Refuses a new name that other modules could not work out for themselves.
  void requireFinalLink(const GlobalValue &Symbol, const Twine &Clash);
  bool changed() const { return Changed; }

private:
  std::string unusedName(const Twine &Stem);
  void setName(GlobalValue &Symbol, const Twine &Stem);
  void report(const GlobalValue &Symbol, StringRef OldName);

  Module &M;
  PassContext &Context;
  std::optional<StringSet<>> AssemblyWords;
  unsigned LastSuffix = 0;
  bool Changed = false;
};

} // namespace

std::string Renamer::unusedName(const Twine &Stem) {
  std::string Name = Stem.str();
  while (M.getNamedValue(Name))
    Name = (Stem + "$" + Twine(++LastSuffix)).str();
  return Name;
}

/// Assembly is the user's text, and a word in it may as well mean a register or
/// a keyword. So it is never rewritten.
void Renamer::setName(GlobalValue &Symbol, const Twine &Stem) {
  std::string OldName = symbolName(Symbol).str();
  Symbol.setName(unusedName(Stem));
  if (!AssemblyWords)
    AssemblyWords = wordsInAssembly(M);
  if (Symbol.getName() != OldName && AssemblyWords->contains(OldName))
    Context.error(Symbol, "assembly mentions '" + OldName +
                              "', which must be renamed for PTX; give the "
                              "symbol another name, or pass it as an operand");
}

void Renamer::requireFinalLink(const GlobalValue &Symbol, const Twine &Clash) {
  const PassOptions &Options = Context.options();
  if (Options.WritesPtx && !Options.Link.RequireDefinitions)
    Context.error(Symbol, "in PTX, the name of " + describe(Symbol) +
                              " clashes with " + Clash +
                              ", and other modules would not know a new one; "
                              "rename it, or compile without --relocatable");
}

void Renamer::report(const GlobalValue &Symbol, StringRef OldName) {
  std::string Printable;
  raw_string_ostream Out(Printable);
  printEscapedString(OldName, Out);
  Context.warning(Symbol, "PTX cannot use the name '" + Printable +
                              "'; the host and other modules must call it '" +
                              Symbol.getName() + "'");
  LLVMContext &Owner = M.getContext();
  M.getOrInsertNamedMetadata(mark::RenamedSymbols)
      ->addOperand(
          MDNode::get(Owner, {MDString::get(Owner, OldName),
                              MDString::get(Owner, Symbol.getName())}));
}

void Renamer::rename(GlobalValue &Symbol, std::string Name) {
  std::string OldName = symbolName(Symbol).str();
  GlobalValue *Holder = M.getNamedValue(Name);
  if (Holder && isVisible(Symbol) && !OldName.empty()) {
    if (isVisible(*Holder)) {
      requireFinalLink(Symbol, "that of " + describe(*Holder));
      Name += "$" + utohexstr(static_cast<uint32_t>(xxh3_64bits(OldName)));
    } else {
      setName(*Holder, Name);
    }
  }
  setName(Symbol, Name);
  Changed = true;
  bool IsPrinted = !Symbol.isDeclaration() || !Symbol.use_empty();
  if (isVisible(Symbol) && IsPrinted && !OldName.empty() &&
      Symbol.getName() != OldName)
    report(Symbol, OldName);
}

/// Returns whether there was anything to do.
static bool uncoverHiddenSymbols(Module &M, Renamer &Names) {
  bool Found = false;
  for (GlobalValue &Symbol : M.global_values())
    if (Function *Hider = functionHiding(Symbol)) {
      GlobalValue &Loser =
          isVisible(Symbol) && !isVisible(*Hider) ? *Hider : Symbol;
      if (isVisible(Loser))
        Names.requireFinalLink(Loser, "a parameter of " + describe(*Hider));
      Names.rename(Loser, (Escape + Loser.getName()).str());
      Found = true;
    }
  return Found;
}

bool legalizeNames(Module &M, PassContext &Context) {
  Renamer Names(M, Context);
  for (GlobalValue &Symbol : M.global_values())
    if (!Symbol.getName().starts_with("llvm."))
      if (std::string Name = legalNameFor(Symbol); Name != Symbol.getName())
        Names.rename(Symbol, std::move(Name));
  // A new name may be hidden in its turn.
  while (uncoverHiddenSymbols(M, Names)) {
  }
  return Names.changed();
}

} // namespace nvptxopt
