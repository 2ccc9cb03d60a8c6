#include "tool/ptx/Statements.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace nvptxopt::ptx {

StringRef Statement::findModifier(StringRef Modifier) const {
  for (StringRef Rest = Name; !(Rest = Rest.substr(Rest.find('.', 1))).empty();)
    if (StringRef Part = Rest.take_front(Rest.find('.', 1)); Part == Modifier)
      return Part;
  return {};
}

SmallVector<StringRef, 2> Statement::fileNumbers() const {
  assert(Name == ".loc" && "only a .loc names files");
  SmallVector<StringRef, 2> Numbers;
  for (auto [Index, Operand] : enumerate(Operands))
    if (Index == 0 || Operands[Index - 1] == "inlined_at")
      Numbers.push_back(Operand);
  return Numbers;
}

static Statement::KindType takeKind(Lexer &Tokens, StringRef Name) {
  switch (Name.empty() ? ';' : Name.front()) {
  case '{':
    return Statement::Open;
  case '}':
    return Statement::Close;
  case '.':
    return Statement::Directive;
  default:
    if (isAssembly(Name))
      return Statement::Assembly;
    return Tokens.takeIf(":") ? Statement::Label : Statement::Instruction;
  }
}

static void takeStatement(Lexer &Tokens, Statement &S) {
  S.Operands.clear();
  bool IsGuarded = Tokens.takeIf("@");
  S.IsGuardNegated = IsGuarded && Tokens.takeIf("!");
  S.Guard = IsGuarded ? Tokens.take() : "";
  S.Name = Tokens.take();
  S.Kind = takeKind(Tokens, S.Name);
  if (S.Name == ".loc" || S.Name == ".file")
    Tokens.takeOperandsOf(S.Name, S.Operands);
  else if (S.Kind == Statement::Instruction || S.Kind == Statement::Directive)
    while (!Tokens.atEnd() && Tokens.peek().front() != ';')
      S.Operands.push_back(Tokens.take());
  S.Text = Tokens.textFrom(S.Name);
}

void forEachStatement(const Module &M, const Function &F,
                      function_ref<void(const Statement &)> Visit) {
  Statement S;
  for (Lexer Tokens(F.Body.value_or(""), M.Mode); !Tokens.atEnd();) {
    if (Tokens.takeIf(";"))
      continue;
    takeStatement(Tokens, S);
    Visit(S);
  }
}

void forEachAssembly(const Module &M, const Function &F,
                     function_ref<void(StringRef)> Visit) {
  if (!F.Body || !F.Body->contains("inline asm"))
    return;
  for (Lexer Tokens(*F.Body, M.Mode); !Tokens.atEnd();)
    if (StringRef Token = Tokens.take(); isAssembly(Token))
      Visit(Token);
}

bool hasLineTable(const Module &M) {
  return !M.Files.empty() && any_of(M.Functions, [&](const Function &F) {
    bool Found = false;
    forEachStatement(M, F,
                     [&](const Statement &S) { Found |= S.Name == ".loc"; });
    return Found;
  });
}

} // namespace nvptxopt::ptx
