// Links modules as nvlink does. A name is its module's own if that defines it
// without linkage. Otherwise a visible definition wins over the first weak one,
// and that over the largest common one.

#include "tool/fuzz/executor/Linker.h"
#include "tool/fuzz/executor/Decoder.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace nvptxopt::executor {

namespace {

using ptx::Linkage;

/// The best that the modules have to offer for one name.
struct Candidate {
  size_t Module = 0;
  Linkage Link = Linkage::Extern;
  bool IsDefinition = false;
  // One of these is set.
  const ptx::Variable *Variable = nullptr;
  const ptx::Function *Function = nullptr;
  /// For an alias, the name of the function in the same module.
  StringRef Aliasee;

  Symbol Resolved;
};

/// The module that a name belongs to, or `Everyone`, and the name.
using Key = std::pair<size_t, StringRef>;
constexpr size_t Everyone = UINT32_MAX;

class Linker {
public:
  explicit Linker(Code &Into) : Into(Into) {}
  Error run();

private:
  Error collect(size_t Module);
  Error offer(StringRef Name, Candidate New);
  Candidate *find(size_t Module, StringRef Name);
  Error place(Candidate &Chosen);
  Error placeDynamicShared();
  Error resolveAlias(Candidate &Alias);
  Error complete(const Candidate &Chosen);

  Code &Into;
  MapVector<Key, Candidate> Names;
};

} // namespace

static unsigned strengthOf(const Candidate &C) {
  if (!C.IsDefinition)
    return 0;
  return C.Link == Linkage::Common ? 1 : C.Link == Linkage::Weak ? 2 : 3;
}

static bool isDynamicShared(const Candidate &C) {
  return C.Variable && !C.IsDefinition && C.Variable->Space == ".shared";
}

Error Linker::offer(StringRef Name, Candidate New) {
  Key Where{New.Link == Linkage::Internal ? New.Module : Everyone, Name};
  auto [Entry, IsFirst] = Names.insert({Where, New});
  Candidate &Old = Entry->second;
  if (IsFirst)
    return Error::success();
  unsigned Strength = strengthOf(New);
  if (Strength == 3 && strengthOf(Old) == 3)
    return createStringError("'" + Name + "' is defined twice");
  if (!Old.Variable != !New.Variable ||
      (New.Variable && New.Variable->Space != Old.Variable->Space))
    return createStringError("'" + Name + "' is declared in two ways");
  if (Strength > strengthOf(Old) ||
      (Strength == 1 && strengthOf(Old) == 1 && New.Variable &&
       New.Variable->Size > Old.Variable->Size))
    Old = New;
  return Error::success();
}

Error Linker::collect(size_t Module) {
  const ptx::Module &M = Into.Modules[Module];
  if (M.AddressSize != 64)
    return createStringError("a module without 64-bit addresses");
  for (const ptx::Item &Item : M.Items)
    if (Item.Kind == ptx::Item::Unknown)
      return createStringError("'" + Item.Text + "' at file scope");
  for (const ptx::Variable &V : M.Variables)
    if (Error Failure =
            offer(V.Name, {Module, V.Link, V.Link != Linkage::Extern, &V}))
      return Failure;
  DenseMap<StringRef, StringRef> Aliasees;
  for (const ptx::Alias &Alias : M.Aliases)
    Aliasees[Alias.Name] = Alias.Aliasee;
  for (const ptx::Function &F : M.Functions) {
    StringRef Aliasee = Aliasees.lookup(F.Name);
    if (Error Failure =
            offer(F.Name, {Module, F.Link, F.Body || !Aliasee.empty(), nullptr,
                           &F, Aliasee}))
      return Failure;
  }
  return Error::success();
}

Candidate *Linker::find(size_t Module, StringRef Name) {
  for (size_t Owner : {Module, Everyone})
    if (auto *Found = Names.find({Owner, Name}); Found != Names.end())
      return &Found->second;
  return nullptr;
}

Error Linker::place(Candidate &Chosen) {
  if (isDynamicShared(Chosen) || !Chosen.Aliasee.empty())
    return Error::success();
  if (Chosen.Variable)
    return placeVariable(*Chosen.Variable, Into).moveInto(Chosen.Resolved);
  // A weak function that nobody defines is null.
  if (Chosen.IsDefinition || Chosen.Link != Linkage::Weak) {
    Chosen.Resolved.Value = FirstRoutine + Into.Routines.size();
    Into.Routines.push_back({Chosen.Function->Name, Chosen.Function});
  }
  return Error::success();
}

/// All its names share one address, with room for the most that a launch gives.
Error Linker::placeDynamicShared() {
  ptx::Variable Whole{.Space = ".shared"};
  SmallVector<Candidate *> Users;
  for (Candidate &Each : make_second_range(Names))
    if (isDynamicShared(Each)) {
      Users.push_back(&Each);
      Whole.Alignment = std::max(Whole.Alignment, Each.Variable->Alignment);
    }
  if (Users.empty())
    return Error::success();
  // It follows the variables that functions declare too, which are placed
  // later.
  if (any_of(make_second_range(Names), [](const Candidate &Each) {
        return Each.Function && Each.Function->Body &&
               Each.Function->Body->contains(".shared .");
      }))
    cantFail(placeVariable({.Space = ".shared"}, Into));
  Whole.Size = MaxDynamicShared;
  Expected<Symbol> Placed = placeVariable(Whole, Into);
  if (!Placed)
    return Placed.takeError();
  Into.DynamicShared = Placed->Value;
  Into.Variables.Shared.objects().back().Content.clear();
  for (Candidate *Each : Users)
    Each->Resolved = *Placed;
  return Error::success();
}

Error Linker::resolveAlias(Candidate &Alias) {
  if (Alias.Aliasee.empty())
    return Error::success();
  const Candidate *Target = find(Alias.Module, Alias.Aliasee);
  if (!Target || !Target->Function || !Target->Function->Body)
    return createStringError("an alias of '" + Alias.Aliasee + "'");
  Alias.Resolved = Target->Resolved;
  return Error::success();
}

Error Linker::complete(const Candidate &Chosen) {
  auto Find = [&](StringRef Name) -> std::optional<Symbol> {
    const Candidate *Found = find(Chosen.Module, Name);
    return Found ? std::optional(Found->Resolved) : std::nullopt;
  };
  if (Chosen.Variable)
    return initializeVariable(*Chosen.Variable, Chosen.Resolved, Find, Into);
  if (!Chosen.Function->Body)
    return Error::success();
  return Decoder(Into, Into.Routines[Chosen.Resolved.Value - FirstRoutine],
                 Find)
      .decodeFunction(Into.Modules[Chosen.Module]);
}

Error Linker::run() {
  auto ForAll = [&](auto Step) -> Error {
    for (Candidate &Each : make_second_range(Names))
      if (Error Failure = (this->*Step)(Each))
        return Failure;
    return Error::success();
  };
  for (size_t Module : seq(Into.Modules.size()))
    if (Error Failure = collect(Module))
      return Failure;
  if (Error Failure = ForAll(&Linker::place))
    return Failure;
  if (Error Failure = placeDynamicShared())
    return Failure;
  if (Error Failure = ForAll(&Linker::resolveAlias))
    return Failure;
  return ForAll(&Linker::complete);
}

Error link(ArrayRef<std::string> Modules, Code &Into) {
  for (const std::string &Text : Modules)
    Into.Modules.emplace_back(Into.Texts.emplace_back(Text));
  return Linker(Into).run();
}

} // namespace nvptxopt::executor
