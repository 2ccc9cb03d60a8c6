#include "tool/diff/FunctionFilter.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace nvptxopt::diff {

FunctionFilter::FunctionFilter(ArrayRef<std::string> Texts) {
  // A name such as `operator[]` is no valid glob, and matches as it stands.
  for (StringRef Text : Texts) {
    Text.consume_front("@");
    Patterns.push_back({Text, expectedToOptional(GlobPattern::create(Text))});
  }
}

std::vector<std::string> spellings(const std::string &Symbol) {
  std::vector<std::string> Names = {Symbol, demangle(Symbol)};
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Symbol.c_str()) || !Parts.isFunction())
    return Names;
  auto Take = [](char *Allocated) {
    std::string Text = Allocated ? Allocated : "";
    std::free(Allocated);
    return Text;
  };
  std::string Base = Take(Parts.getFunctionBaseName(nullptr, nullptr));
  append_values(Names, Take(Parts.getFunctionName(nullptr, nullptr)),
                Take(Parts.getFunctionDeclContextName(nullptr, nullptr)) +
                    "::" + Base,
                Base);
  return Names;
}

bool FunctionFilter::matches(StringRef Symbol) {
  if (Patterns.empty())
    return true;
  auto [Verdict, IsNew] = Verdicts.try_emplace(Symbol, false);
  if (IsNew)
    for (const std::string &Name : spellings(Symbol.str()))
      for (Pattern &P : Patterns)
        if (P.Text == Name || (P.Glob && P.Glob->match(Name)))
          Verdict->second = P.Matched = true;
  return Verdict->second;
}

std::vector<StringRef> FunctionFilter::unmatched() const {
  std::vector<StringRef> Texts;
  for (const Pattern &P : Patterns)
    if (!P.Matched)
      Texts.push_back(P.Text);
  return Texts;
}

/// Adds to some functions the annotations that name them, and everything but
/// functions that they refer to. A compile unit would lead to all debug info.
static void addRelated(const Snapshot &Shot, SetVector<const Entity *> &Kept) {
  DenseMap<StringRef, const Entity *> ByKey;
  for (const Entity &E : Shot.Entities)
    ByKey[E.Key] = &E;
  auto Mentioned = [&](const Entity &In) {
    SmallVector<const Entity *> Found;
    for (const Line &L : Shot.lines(In))
      for (const Token &Word : tokenize(L.Text))
        if (const Entity *E = ByKey.lookup(Word.Text))
          Found.push_back(E);
    return Found;
  };

  auto IsKeptFunction = [&](const Entity *E) {
    return E->Kind == EntityKind::Function && Kept.contains(E);
  };
  for (const Entity &E : Shot.Entities)
    if (E.Kind == EntityKind::Metadata && any_of(Mentioned(E), IsKeptFunction))
      Kept.insert(&E);

  for (size_t I = 0; I != Kept.size(); ++I)
    if (opcode(Shot.head(*Kept[I]).Text) != "!DICompileUnit")
      for (const Entity *E : Mentioned(*Kept[I]))
        if (E->Kind != EntityKind::Function)
          Kept.insert(E);
}

void FunctionFilter::narrow(Comparison &Changes) {
  if (Patterns.empty())
    return;
  auto Chosen = [&](const Entity *E) {
    return E && E->Kind == EntityKind::Function && matches(E->Symbol);
  };
  SetVector<const Entity *> InOld, InNew;
  for (const Section &S : Changes.Sections) {
    if (Chosen(S.Old))
      InOld.insert(S.Old);
    if (Chosen(S.New))
      InNew.insert(S.New);
  }
  addRelated(Changes.Old, InOld);
  addRelated(Changes.New, InNew);
  erase_if(Changes.Sections, [&](const Section &S) {
    return !InOld.contains(S.Old) && !InNew.contains(S.New);
  });
}

} // namespace nvptxopt::diff
