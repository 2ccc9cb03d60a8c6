#include "passes/link/program/ModuleFlags.h"
#include "passes/support/Diagnostic.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// One module's value for a flag.
struct Setting {
  Module *Owner;
  Module::ModFlagBehavior Behavior;
  Metadata *Value;

  const ConstantInt *number() const {
    return mdconst::dyn_extract_or_null<ConstantInt>(Value);
  }
};

} // namespace

/// Flags whose highest value serves everyone, whatever behaviour they declare.
static bool highestWins(StringRef Key) {
  return is_contained({"Debug Info Version", "Dwarf Version", "PIC Level",
                       "PIE Level", "frame-pointer", "uwtable"},
                      Key);
}

static std::string spell(const Setting &S) {
  std::string Text;
  raw_string_ostream Out(Text);
  if (const ConstantInt *Number = S.number())
    Out << Number->getValue();
  else if (S.Value)
    S.Value->print(Out, S.Owner);
  return Text + " in '" + S.Owner->getModuleIdentifier() + "'";
}

static std::string conflict(StringRef Key, const Setting &A, const Setting &B) {
  return "module flag '" + Key.str() + "' is " + spell(A) + " but " + spell(B);
}

static Setting settleWithWarning(StringRef Key, const Setting &A,
                                 const Setting &B, const Setting &Winner) {
  A.Owner->getContext().diagnose(SourceDiagnostic(
      DS_Warning, nullptr,
      conflict(Key, A, B) + "; the value " + spell(Winner) + " is used"));
  return Winner;
}

static Expected<Setting> settle(StringRef Key, const Setting &A,
                                const Setting &B) {
  if (A.Value == B.Value)
    return A;
  if (A.number() && B.number()) {
    bool Rises = A.number()->getLimitedValue() < B.number()->getLimitedValue();
    if (highestWins(Key))
      return Rises ? B : A;
    // Code that tolerates the quick library functions is right with the exact.
    if (Key == "nvvm-reflect-ftz")
      return settleWithWarning(Key, A, B, Rises ? A : B);
    if (Key == "nvvm-reflect-prec-sqrt")
      return settleWithWarning(Key, A, B, Rises ? B : A);
  }
  if ((A.Behavior == Module::Override) != (B.Behavior == Module::Override))
    return A.Behavior == Module::Override ? A : B;
  if (A.Behavior == Module::Warning && B.Behavior == Module::Warning)
    return settleWithWarning(Key, A, B, A);
  return createStringError(conflict(Key, A, B) +
                           "; compile both with the same options");
}

static bool linkerCombines(ArrayRef<Setting> Settings) {
  Module::ModFlagBehavior First = Settings.front().Behavior;
  return is_contained(
             {Module::Append, Module::AppendUnique, Module::Max, Module::Min},
             First) &&
         all_of(Settings,
                [&](const Setting &S) { return S.Behavior == First; });
}

static Error reconcile(StringRef Key, ArrayRef<Setting> Settings) {
  Setting Agreed = Settings.front();
  for (const Setting &Next : Settings.drop_front())
    if (Error Conflict = settle(Key, Agreed, Next).moveInto(Agreed))
      return Conflict;
  for (const Setting &S : Settings)
    S.Owner->setModuleFlag(Agreed.Behavior, Key, Agreed.Value);
  return Error::success();
}

Error reconcileModuleFlags(ArrayRef<Module *> Modules) {
  MapVector<StringRef, SmallVector<Setting, 2>> Flags;
  for (Module *M : Modules) {
    SmallVector<Module::ModuleFlagEntry> Entries;
    M->getModuleFlagsMetadata(Entries);
    for (const Module::ModuleFlagEntry &Entry : Entries)
      if (Entry.Behavior != Module::Require)
        Flags[Entry.Key->getString()].push_back({M, Entry.Behavior, Entry.Val});
  }
  Error Conflicts = Error::success();
  for (const auto &[Key, Settings] : Flags)
    if (Settings.size() > 1 && !linkerCombines(Settings))
      Conflicts = joinErrors(std::move(Conflicts), reconcile(Key, Settings));
  return Conflicts;
}

} // namespace nvptxopt
