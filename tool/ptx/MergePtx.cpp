#include "tool/ptx/MergePtx.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {
namespace {

constexpr StringRef FileDirective = "\t.file\t", LocDirective = "\t.loc\t";
constexpr StringRef DebugSection = "\t.section\t.debug_macinfo";

/// The parts of the printer's output, in their order.
struct Sections {
  StringRef Header, Declarations, Functions;
  /// From the number that `.loc` uses to the quoted path.
  MapVector<StringRef, StringRef> Files;
  StringRef Trailer;
};

class Merger {
public:
  void add(StringRef Ptx);
  std::string finish();

private:
  void addDeclarations(StringRef Text);
  void addFunctions(const Sections &Piece);

  std::string Head, Body;
  StringRef Trailer;
  DenseSet<StringRef> Declared;
  MapVector<StringRef, unsigned> FileNumbers;
};

} // namespace

static StringRef takeFront(StringRef &Text, size_t Size) {
  StringRef Front = Text.take_front(Size);
  Text = Text.drop_front(Front.size());
  return Front;
}

static Sections dissect(StringRef Text) {
  Sections Parts;
  Parts.Header =
      takeFront(Text, Text.find('\n', Text.find(".address_size")) + 1);
  // The last declaration ends before the first function's opening brace.
  size_t LastEnd = Text.take_front(Text.find("\n{\n")).rfind(";\n");
  if (LastEnd != StringRef::npos)
    Parts.Declarations = takeFront(Text, LastEnd + 2);

  while (!Text.empty()) {
    StringRef Line = Text.substr(Text.drop_back().rfind('\n') + 1);
    size_t Size = Line.size();
    if (Line.consume_front(FileDirective))
      Parts.Files.insert(Line.rtrim().split(' '));
    else if (Line.starts_with(DebugSection))
      Parts.Trailer = Line;
    else
      break;
    Text = Text.drop_back(Size);
  }
  Parts.Functions = Text;
  return Parts;
}

void Merger::addDeclarations(StringRef Text) {
  for (StringRef Statement : split(Text, ";\n")) {
    // A comment about the first function comes ahead of the variables.
    while ((Statement = Statement.ltrim()).starts_with("//"))
      Statement = Statement.split('\n').second;
    if (!Statement.empty() && Declared.insert(Statement).second)
      Head.append(Statement).append(";\n");
  }
}

void Merger::addFunctions(const Sections &Piece) {
  for (StringRef Path : make_second_range(reverse(Piece.Files)))
    FileNumbers.insert({Path, FileNumbers.size() + 1});
  StringRef Text = Piece.Functions;
  while (!Piece.Files.empty() && !Text.empty()) {
    Body += takeFront(Text, Text.find(LocDirective));
    Body += takeFront(Text, LocDirective.size());
    StringRef Number = takeFront(Text, Text.find(' '));
    unsigned Merged = FileNumbers.lookup(Piece.Files.lookup(Number));
    Body += Merged ? utostr(Merged) : Number.str();
  }
  Body += Text;
}

void Merger::add(StringRef Ptx) {
  Sections Piece = dissect(Ptx);
  if (Head.empty())
    Head = Piece.Header.str() + "\n";
  if (Trailer.empty())
    Trailer = Piece.Trailer;
  addDeclarations(Piece.Declarations);
  addFunctions(Piece);
}

std::string Merger::finish() {
  Head.append(Body).append(Trailer);
  for (auto [Path, Number] : FileNumbers)
    Head += (FileDirective + Twine(Number) + " " + Path + "\n").str();
  return std::move(Head);
}

std::string mergePtx(ArrayRef<std::string> Pieces) {
  Merger Result;
  for (const std::string &Piece : Pieces)
    Result.add(Piece);
  return Result.finish();
}

} // namespace nvptxopt
