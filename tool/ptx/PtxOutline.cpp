// Reads PTX by statements, not by lines: inline assembly is laid out freely.

#include "tool/ptx/PtxOutline.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {
namespace {

using Words = SmallVector<StringRef, 16>;

class Reader {
public:
  Reader(StringRef Ptx, PtxOutline &Outline) : Rest(Ptx), Outline(Outline) {}
  void readModule();

private:
  StringRef next();
  /// Adds tokens up to one of `Stops`, and returns that one.
  StringRef readUntil(StringRef Stops, Words &Into);
  void readFunction(ArrayRef<StringRef> Head);
  void skipBlock();

  StringRef Rest;
  PtxOutline &Outline;
};

} // namespace

static bool isWordCharacter(char C) {
  return isAlnum(C) || StringRef("_$%.").contains(C);
}

/// A word, with its dots and double colons, or one other character. Comments,
/// strings and the directives that end with their line are passed over.
StringRef Reader::next() {
  while (!(Rest = Rest.ltrim()).empty()) {
    size_t Length = Rest.take_while(isWordCharacter).size();
    while (Rest.substr(Length).starts_with("::"))
      Length += 2 + Rest.substr(Length + 2).take_while(isWordCharacter).size();
    StringRef Token = Rest.take_front(std::max<size_t>(Length, 1));
    if (Rest.starts_with("//") || Token == ".loc" || Token == ".file") {
      Rest = Rest.split('\n').second;
    } else if (Rest.consume_front("/*")) {
      Rest = Rest.split("*/").second;
    } else if (Rest.consume_front("\"")) {
      Rest = Rest.split('"').second;
    } else {
      Rest = Rest.drop_front(Token.size());
      return Token;
    }
  }
  return "";
}

StringRef Reader::readUntil(StringRef Stops, Words &Into) {
  StringRef Token;
  while (!(Token = next()).empty() && !Stops.contains(Token[0]))
    Into.push_back(Token);
  return Token;
}

void Reader::skipBlock() {
  for (unsigned Depth = 1; Depth && !Rest.empty();) {
    StringRef Token = next();
    Depth += (Token == "{") - (Token == "}");
  }
}

static uint64_t numberIn(StringRef Word) {
  uint64_t Number = 0;
  return to_integer(Word, Number, 10) ? Number : 0;
}

static bool isName(StringRef Word) {
  return isAlpha(Word[0]) || Word[0] == '_' || Word[0] == '$';
}

/// Reads, say, `.extern .shared .align 4 .b8 tile[256]`.
static std::pair<StringRef, PtxVariable>
readDeclaration(ArrayRef<StringRef> Declaration) {
  PtxVariable Variable;
  StringRef Name;
  uint64_t Stated = 0;
  bool IsPointer = false;
  for (auto [Index, Word] : enumerate(Declaration)) {
    StringRef Before = Index ? Declaration[Index - 1] : "";
    IsPointer |= Word == ".ptr";
    if (Word == "=")
      break;
    if (Word == ".extern") {
      Variable.IsExtern = true;
    } else if (Word.size() > 2 && Word[0] == '.' && numberIn(Word.substr(2))) {
      Variable.Size = Variable.Alignment = numberIn(Word.substr(2)) / 8;
    } else if (Before == "[") {
      Variable.Size *= numberIn(Word);
    } else if (Before == ".align") {
      // After .ptr it describes what is pointed to.
      Stated = IsPointer ? 0 : numberIn(Word);
    } else if (is_contained({".shared", ".local", ".param", ".texref",
                             ".surfref", ".samplerref"},
                            Word)) {
      Variable.Space = IsPointer ? Variable.Space : Word;
    } else if (isName(Word) && Name.empty()) {
      Name = Word;
    }
  }
  // Unlike a handle, which is `.u64 .ptr .texref`, a reference takes no space.
  // ptxas still aligns what follows it.
  if (Variable.Space.ends_with("ref"))
    Variable.Alignment = 4;
  Variable.Alignment = std::max<uint64_t>({Variable.Alignment, Stated, 1});
  return {Name, Variable};
}

static bool isGenericAccess(StringRef Opcode) {
  SmallVector<StringRef> Parts;
  Opcode.split(Parts, '.');
  return is_contained({"ld", "ldu", "st", "atom", "red"}, Parts[0]) &&
         none_of(Parts, [](StringRef Part) {
           return is_contained({"global", "shared", "local", "const", "param"},
                               Part.split(':').first);
         });
}

static void readStatement(ArrayRef<StringRef> Statement, PtxFunction &Into) {
  // Past a guard: `@%p1` or `@!%p1`.
  if (Statement.size() > 2 && Statement[0] == "@")
    Statement = Statement.drop_front(Statement[1] == "!" ? 3 : 2);
  if (Statement.empty())
    return;
  StringRef Opcode = Statement[0];
  if (Opcode == ".shared")
    Into.Shared.push_back(readDeclaration(Statement).second);
  if (Opcode == ".local")
    Into.FrameBytes += readDeclaration(Statement).second.Size;
  if (Opcode[0] == '.')
    return;

  Into.GenericAccesses += isGenericAccess(Opcode);
  Into.HasDynamicFrame |= Opcode.starts_with("alloca.");
  Into.Mentions.insert_range(make_filter_range(Statement.drop_front(), isName));
  if (Opcode.split('.').first != "call")
    return;
  // The callee is the first operand outside parentheses.
  bool Inside = false;
  for (StringRef Word : Statement.drop_front()) {
    Inside = Word == "(" || (Inside && Word != ")");
    if (!Inside && isWordCharacter(Word[0])) {
      Into.Callees.insert(Word);
      return;
    }
  }
}

/// `Head` is, say, `.entry k ( .param .u32 a , .param .u64 b ) .maxntid 32`.
static void readKernelHead(ArrayRef<StringRef> Head, PtxFunction &Kernel) {
  Kernel.IsKernel = true;
  Head = Head.drop_until([](StringRef Word) { return Word == "("; });
  while (Head.size() > 1 && Head[0] != ")") {
    ArrayRef<StringRef> Declaration = Head.drop_front().take_until(
        [](StringRef Word) { return Word == "," || Word == ")"; });
    if (!Declaration.empty())
      Kernel.Parameters.push_back(readDeclaration(Declaration).second);
    Head = Head.drop_front(Declaration.size() + 1);
  }
  for (StringRef Word : Head)
    if (Word.consume_front("."))
      Kernel.Directives.emplace_back(Word, std::vector<uint64_t>());
    else if (isDigit(Word[0]) && !Kernel.Directives.empty())
      Kernel.Directives.back().second.push_back(numberIn(Word));
}

void Reader::readFunction(ArrayRef<StringRef> Head) {
  bool IsKernel = is_contained(Head, ".entry");
  // A result, declared in parentheses, may precede the name.
  const StringRef *Name = find(Head, IsKernel ? ".entry" : ".func") + 1;
  if (Name != Head.end() && *Name == "(")
    Name = std::min(find(Head, ")") + 1, Head.end());
  PtxFunction &F = Outline.Functions[Name == Head.end() ? "" : *Name];
  if (IsKernel)
    readKernelHead(Head, F);

  // Braces may enclose a vector operand, so they end no statement.
  Words Statement;
  for (unsigned Depth = 1; Depth;) {
    StringRef Stop = readUntil(";:{}", Statement);
    if (Stop.empty())
      return;
    Depth += (Stop == "{") - (Stop == "}");
    if (Stop == ";")
      readStatement(Statement, F);
    if (Stop == ";" || Stop == ":")
      Statement.clear();
  }
}

void Reader::readModule() {
  for (Words Head; !Rest.empty(); Head.clear()) {
    StringRef Stop = readUntil(";{", Head);
    for (auto [Word, Following] : zip(Head, drop_begin(Head, !Head.empty())))
      if (Word == ".version")
        Outline.Version = Following;
      else if (Word == ".target")
        Outline.Cpu = Following;

    bool IsFunction =
        is_contained(Head, ".entry") || is_contained(Head, ".func");
    if (IsFunction && Stop == "{")
      readFunction(Head);
    else if (Stop == "{")
      skipBlock();
    if (IsFunction)
      continue;
    ArrayRef<StringRef> Declaration =
        ArrayRef(Head).drop_until([](StringRef Word) {
          return is_contained({".extern", ".global", ".shared"}, Word);
        });
    if (!Declaration.empty())
      Outline.Variables.insert(readDeclaration(Declaration));
  }
}

PtxOutline::PtxOutline(StringRef Ptx) { Reader(Ptx, *this).readModule(); }

} // namespace nvptxopt
