#include "tool/ptx/Lexer.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace llvm;

namespace nvptxopt::ptx {

static constexpr std::array<bool, 256> WordCharacters = [] {
  std::array<bool, 256> Table{};
  for (unsigned char C : std::string_view("abcdefghijklmnopqrstuvwxyz"
                                          "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                          "0123456789_$%."))
    Table[C] = true;
  return Table;
}();

bool isName(StringRef Token) {
  return !Token.empty() &&
         (isAlpha(Token[0]) || Token[0] == '_' || Token[0] == '$');
}

bool isNumber(StringRef Token) {
  Token.consume_front(".");
  return !Token.empty() && isDigit(Token[0]);
}

std::optional<uint64_t> integerIn(StringRef Token) {
  Token.consume_back("U");
  uint64_t Value = 0;
  return Token.getAsInteger(0, Value) ? std::nullopt : std::optional(Value);
}

/// Whether `Word` is a decimal number that stops just before its exponent.
static bool awaitsExponent(StringRef Word) {
  return isNumber(Word) && toLower(Word.back()) == 'e' &&
         Word.drop_back().find_first_not_of("0123456789.") == StringRef::npos;
}

static size_t sizeOfWord(StringRef Text) {
  const char *First = Text.data();
  size_t Size = 0, Limit = Text.size();
  while (true) {
    while (Size < Limit && WordCharacters[static_cast<uint8_t>(First[Size])])
      ++Size;
    if (Size == 0 || Size + 1 >= Limit)
      return Size;
    if (First[Size] == ':' && First[Size + 1] == ':')
      Size += 2;
    else if ((First[Size] == '-' || First[Size] == '+') &&
             awaitsExponent(Text.take_front(Size)))
      ++Size;
    else
      return Size;
  }
}

static size_t sizeOfString(StringRef Text) {
  size_t Size = 1;
  while (Size < Text.size() && Text[Size] != '"' && Text[Size] != '\n')
    Size += Text[Size] == '\\' ? 2 : 1;
  return Size + 1;
}

Lexer::Lexer(StringRef Text, Assembly Mode)
    : Rest(Text), Last(Text.take_front(0)), Mode(Mode) {
  Next = scan();
}

/// Zero unless the comment at the start of the rest opens a piece of assembly.
size_t Lexer::sizeOfAssembly() const {
  if (Mode != Assembly::Opaque || !Rest.starts_with(AssemblyOpening))
    return 0;
  size_t End = Rest.find(AssemblyClosing);
  return End == StringRef::npos ? 0 : End + AssemblyClosing.size();
}

StringRef Lexer::scan() {
  size_t Size = 0;
  while (Size == 0) {
    const char *First = Rest.begin(), *End = Rest.end();
    while (First != End &&
           (*First == ' ' || (*First >= '\t' && *First <= '\r')))
      ++First;
    Rest = StringRef(First, End - First);
    if (First == End)
      break;
    if (*First == '"')
      Size = sizeOfString(Rest);
    else if (*First != '/')
      Size = std::max<size_t>(sizeOfWord(Rest), 1);
    else if (Rest.starts_with("/*"))
      Rest = Rest.substr(Rest.find("*/", 2)).substr(2);
    else if (!Rest.starts_with("//"))
      Size = 1;
    else if (Size = sizeOfAssembly(); Size == 0)
      Rest = Rest.substr(Rest.find('\n'));
  }
  StringRef Token = Rest.substr(0, Size);
  Rest = Rest.substr(Size);
  return Token;
}

StringRef Lexer::take() {
  if (atEnd())
    return Next;
  Last = std::exchange(Next, scan());
  return Last;
}

bool Lexer::takeIf(StringRef Token) {
  if (Next != Token)
    return false;
  take();
  return true;
}

StringRef Lexer::textFrom(StringRef First) const {
  return {
      First.begin(),
      static_cast<size_t>(std::max(Last.end(), First.begin()) - First.begin())};
}

StringRef Lexer::takeUntil(StringRef Stops) {
  // Whole function bodies are skipped in this way, so only the tokens that can
  // end the text or hide its end are scanned.
  std::array<bool, 256> Table{};
  bool *Matters = Table.data();
  for (StringRef Set : {Stops, StringRef("{}()\"/")})
    for (uint8_t C : Set)
      Matters[C] = true;

  const char *First = Next.begin();
  for (size_t Depth = 0; !atEnd(); take()) {
    char C = Next.front();
    if (Depth == 0 && Stops.contains(C))
      break;
    if (C == '{' || C == '(')
      ++Depth;
    else if (Depth && (C == '}' || C == ')'))
      --Depth;
    const char *Ahead = Rest.begin(), *End = Rest.end();
    while (Ahead != End && !Matters[static_cast<uint8_t>(*Ahead)])
      ++Ahead;
    Rest = StringRef(Ahead, End - Ahead);
  }
  StringRef Before(First, Next.begin() - First);
  take();
  return Before;
}

void Lexer::takeOperandsOf(StringRef Directive,
                           SmallVectorImpl<StringRef> &Operands) {
  // Each is a list of groups. A group has numbers and strings, after at most a
  // keyword; only `function_name` is followed by a label and an offset.
  do {
    bool MayHaveKeyword = !Operands.empty() || Directive == ".target";
    if (MayHaveKeyword && isName(Next)) {
      Operands.push_back(take());
      if (Operands.back() == "function_name")
        Operands.push_back(take());
    }
    while (isNumber(Next) || isString(Next) || Next == "+")
      Operands.push_back(take());
  } while (takeIf(","));
}

} // namespace nvptxopt::ptx
