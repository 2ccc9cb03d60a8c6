#include "tool/ptx/Module.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace nvptxopt::ptx {

unsigned sizeOfType(StringRef Type) {
  unsigned Count = Type.consume_back("x2") ? 2 : 1, Bits = 0;
  bool IsType = Type.consume_front(".bf") || Type.consume_front(".b") ||
                Type.consume_front(".u") || Type.consume_front(".s") ||
                Type.consume_front(".f");
  return IsType && !Type.getAsInteger(10, Bits) ? Count * Bits / 8 : 0;
}

static Linkage takeLinkage(Lexer &Tokens) {
  Linkage Link = StringSwitch<Linkage>(Tokens.peek())
                     .Case(".visible", Linkage::Visible)
                     .Case(".weak", Linkage::Weak)
                     .Case(".common", Linkage::Common)
                     .Case(".extern", Linkage::Extern)
                     .Default(Linkage::Internal);
  if (Link != Linkage::Internal)
    Tokens.take();
  return Link;
}

static bool isSpace(StringRef Word) {
  return is_contained({".reg", ".param", ".local", ".shared", ".global",
                       ".const", ".texref", ".surfref", ".samplerref"},
                      Word);
}

static uint64_t takeInteger(Lexer &Tokens) {
  return isNumber(Tokens.peek()) ? integerIn(Tokens.take()).value_or(0) : 0;
}

/// Reads, say, `.shared .align 4 .b8`, which may be written without spaces.
static Variable takeQualifiers(Lexer &Tokens) {
  Variable Result;
  uint64_t Stated = 1;
  while (Tokens.peek().starts_with(".")) {
    for (StringRef Rest = Tokens.take(); !Rest.empty();) {
      StringRef Word = Rest.take_front(Rest.find('.', 1));
      Rest = Rest.drop_front(Word.size());
      // What follows `.ptr` describes what is pointed to.
      bool IsPointer = !Result.Pointee.empty();
      if (Word == ".attribute" && Tokens.takeIf("(")) {
        Tokens.takeUntil(")");
      } else if (Word == ".align") {
        uint64_t Alignment = takeInteger(Tokens);
        Stated = IsPointer ? Stated : Alignment;
      } else if (Word == ".v2" || Word == ".v4" || Word == ".v8") {
        Result.VectorLength = Word.back() - '0';
      } else if (sizeOfType(Word) || Word == ".pred") {
        Result.Type = Word;
      } else if (isSpace(Word) || Word == ".ptr") {
        (IsPointer || Word == ".ptr" ? Result.Pointee : Result.Space) = Word;
      }
    }
  }
  Result.Size = sizeOfType(Result.Type) * Result.VectorLength;
  // Unlike a handle, which is `.u64 .ptr .texref`, a reference takes no space.
  // ptxas still aligns what follows it.
  uint64_t Natural = Result.Space.ends_with("ref") ? 4 : Result.Size;
  Result.Alignment = std::max<uint64_t>({Natural, Stated, 1});
  return Result;
}

static void takeNameAndExtents(Lexer &Tokens, Variable &Result) {
  Result.Name = Tokens.take();
  if (Tokens.takeIf("<")) {
    Result.RegisterCount = takeInteger(Tokens);
    Tokens.takeIf(">");
  }
  while (Tokens.takeIf("[")) {
    Result.Size = SaturatingMultiply(Result.Size, takeInteger(Tokens));
    Tokens.takeIf("]");
  }
}

/// Stops before a token that cannot go on with the declaration.
static void takeVariables(Lexer &Tokens, Linkage Link,
                          SmallVectorImpl<Variable> &Into) {
  StringRef First = Tokens.peek();
  Variable Common = takeQualifiers(Tokens);
  Common.Link = Link;
  for (bool HasMore = true; HasMore;) {
    Variable &Next = Into.emplace_back(Common);
    takeNameAndExtents(Tokens, Next);
    Next.Declaration = Tokens.textFrom(First);
    if (Tokens.takeIf("=")) {
      Next.Initializer = Tokens.takeUntil(",;").rtrim();
      HasMore = Tokens.textFrom(First).ends_with(",") && !Tokens.atEnd();
    } else {
      HasMore = Tokens.takeIf(",");
    }
  }
}

SmallVector<Variable, 1> parseVariables(StringRef Declaration) {
  Lexer Tokens(Declaration);
  SmallVector<Variable, 1> Found;
  takeVariables(Tokens, takeLinkage(Tokens), Found);
  return Found;
}

static std::vector<Variable> takeParameters(Lexer &Tokens) {
  std::vector<Variable> Parameters;
  if (!Tokens.takeIf("("))
    return Parameters;
  while (!Tokens.atEnd() && !Tokens.takeIf(")")) {
    takeNameAndExtents(Tokens, Parameters.emplace_back(takeQualifiers(Tokens)));
    Tokens.takeIf(",");
  }
  return Parameters;
}

/// Reads what follows `.entry`, `.func` or `.callprototype`, up to the body.
static Function parseSignature(Lexer &Tokens) {
  Function F;
  if (Tokens.takeIf(".attribute") && Tokens.takeIf("("))
    Tokens.takeUntil(")");
  F.Results = takeParameters(Tokens);
  F.Name = Tokens.take();
  F.Parameters = takeParameters(Tokens);
  while (!Tokens.atEnd() && Tokens.peek() != "{" && Tokens.peek() != ";") {
    StringRef Word = Tokens.take();
    if (Word == ".pragma")
      Tokens.takeUntil(";");
    else if (isNumber(Word) && !F.Directives.empty())
      F.Directives.back().second.push_back(integerIn(Word).value_or(0));
    else if (Word.consume_front("."))
      F.Directives.emplace_back(Word, std::vector<uint64_t>());
  }
  return F;
}

static Item::KindType takeFunction(Lexer &Tokens, Linkage Link, Module &M) {
  bool IsKernel = Tokens.take() == ".entry";
  Function &F = M.Functions.emplace_back(parseSignature(Tokens));
  F.Link = Link;
  F.IsKernel = IsKernel;
  StringRef Brace = Tokens.take();
  if (Brace != "{")
    return Item::Prototype;
  F.Body = StringRef(Brace.end(), Tokens.takeUntil("}").end() - Brace.end());
  return Item::Definition;
}

static Item::KindType takeDirective(Lexer &Tokens, Module &M) {
  StringRef Word = Tokens.take();
  SmallVector<StringRef, 4> Operands;
  if (Word == ".version") {
    M.Version = Tokens.take();
    return Item::Header;
  }
  if (Word == ".address_size") {
    M.AddressSize = takeInteger(Tokens);
    return Item::Header;
  }
  if (Word == ".target") {
    Tokens.takeOperandsOf(Word, Operands);
    M.Cpu = Operands.empty() ? "" : Operands.front();
    M.IsDebug = is_contained(Operands, "debug");
    return Item::Header;
  }
  if (Word == ".file") {
    Tokens.takeOperandsOf(Word, Operands);
    if (Operands.size() < 2)
      return Item::Unknown;
    M.Files.push_back({Operands[0], Tokens.textFrom(Operands[1])});
    return Item::File;
  }
  if (Word == ".section") {
    StringRef Name = Tokens.takeUntil("{").rtrim();
    M.Sections.push_back({Name, Tokens.takeUntil("}")});
    return Item::Section;
  }
  if (Word == ".alias") {
    StringRef Name = Tokens.takeUntil(",").rtrim();
    M.Aliases.push_back({Name, Tokens.takeUntil(";").rtrim()});
    return Item::Alias;
  }
  if (Word == ".pragma") {
    Tokens.takeUntil(";");
    return Item::Pragma;
  }
  return isAssembly(Word) ? Item::Assembly : Item::Unknown;
}

static Item::KindType takeItem(Lexer &Tokens, Module &M) {
  Linkage Link = takeLinkage(Tokens);
  StringRef Word = Tokens.peek();
  if (Word == ".entry" || Word == ".func")
    return takeFunction(Tokens, Link, M);
  if (!isSpace(Word.take_front(Word.find('.', 1))))
    return takeDirective(Tokens, M);
  SmallVector<Variable, 1> Found;
  takeVariables(Tokens, Link, Found);
  append_range(M.Variables, Found);
  bool IsEnded = Tokens.textFrom(Word).ends_with(";") || Tokens.takeIf(";");
  return IsEnded ? Item::Variables : Item::Unknown;
}

Module::Module(StringRef Text, Assembly Mode) : Text(Text), Mode(Mode) {
  for (Lexer Tokens(Text, Mode); !Tokens.atEnd();) {
    StringRef First = Tokens.peek();
    Item::KindType Kind = takeItem(Tokens, *this);
    Items.push_back({Kind, Tokens.textFrom(First)});
  }
}

} // namespace nvptxopt::ptx
