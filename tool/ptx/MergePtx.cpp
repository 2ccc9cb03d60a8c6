#include "tool/ptx/MergePtx.h"
#include "tool/ptx/Edits.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {
namespace {

using ptx::Item;

/// Each of its steps fails on what it does not know.
class Merger {
public:
  bool add(StringRef Ptx);
  std::string finish();

private:
  bool addFunctions(const ptx::Module &Piece, StringRef Text);

  StringRef Header, Trailer;
  std::string Declarations, Functions;
  DenseSet<StringRef> Declared, Defined;
  /// From the quoted path to the number that `.loc` uses.
  MapVector<StringRef, unsigned> FileNumbers;
};

} // namespace

/// Takes the leading items of these kinds.
static ArrayRef<Item> takeItems(ArrayRef<Item> &Items,
                                std::initializer_list<Item::KindType> Kinds) {
  ArrayRef<Item> Taken = Items.take_while(
      [&](const Item &Next) { return is_contained(Kinds, Next.Kind); });
  Items = Items.drop_front(Taken.size());
  return Taken;
}

/// Takes the text up to the end of the line on which `Items` end.
static StringRef takeLines(StringRef &Text, ArrayRef<Item> Items) {
  if (Items.empty())
    return "";
  size_t End = Text.find('\n', Items.back().Text.end() - Text.begin());
  StringRef Lines = Text.take_front(std::min(End, Text.size()) + 1);
  Text = Text.drop_front(Lines.size());
  return Lines;
}

/// The printer ends a module with line tables with this, and nothing in it.
static bool isPlaceholder(const ptx::Section &Section) {
  return Section.Name == ".debug_macinfo" && Section.Body.empty();
}

/// Users' assembly is not edited, so its numbers would name other files.
static bool namesSourceFiles(StringRef Assembly) {
  for (ptx::Lexer Tokens(Assembly); !Tokens.atEnd();)
    if (StringRef Word = Tokens.take(); Word == ".loc" || Word == ".file")
      return true;
  return false;
}

bool Merger::addFunctions(const ptx::Module &Piece, StringRef Text) {
  DenseMap<StringRef, unsigned> NewNumbers;
  for (const ptx::SourceFile &File : Piece.Files)
    NewNumbers[File.Number] =
        FileNumbers.insert({File.Path, FileNumbers.size() + 1}).first->second;

  ptx::Edits Changes(Text);
  bool IsKnown = true;
  auto Renumber = [&](const ptx::Statement &S) {
    if (S.Name != ".loc")
      return;
    for (StringRef Number : S.fileNumbers()) {
      IsKnown &= NewNumbers.contains(Number);
      Changes.replace(Number, utostr(NewNumbers.lookup(Number)));
    }
  };
  for (const ptx::Function &F : Piece.Functions) {
    IsKnown &= !F.Body || Defined.insert(F.Name).second;
    forEachAssembly(Piece, F, [&](StringRef Assembly) {
      IsKnown &= !namesSourceFiles(Assembly);
    });
    if (!NewNumbers.empty())
      forEachStatement(Piece, F, Renumber);
  }
  Functions += Changes.apply();
  return IsKnown;
}

bool Merger::add(StringRef Ptx) {
  ptx::Module Piece(Ptx, ptx::Assembly::Opaque);
  ArrayRef<Item> Items = Piece.Items;
  StringRef OwnHeader = takeLines(Ptx, takeItems(Items, {Item::Header}));
  if (Header.empty())
    Header = OwnHeader;

  ArrayRef<Item> Ahead = takeItems(Items, {Item::Variables, Item::Prototype});
  takeLines(Ptx, Ahead);
  for (const Item &Declaration : Ahead)
    if (Declared.insert(Declaration.Text).second)
      Declarations.append(Declaration.Text).append("\n");

  StringRef Bodies = takeLines(Ptx, takeItems(Items, {Item::Definition}));
  for (const Item &Last : takeItems(Items, {Item::Section, Item::File}))
    if (Last.Kind == Item::Section)
      Trailer = Last.Text;
  return Items.empty() && !OwnHeader.empty() && OwnHeader == Header &&
         all_of(Piece.Sections, isPlaceholder) && addFunctions(Piece, Bodies);
}

std::string Merger::finish() {
  std::string Whole = (Header + "\n" + Declarations + Functions).str();
  if (!Trailer.empty())
    Whole += ("\t" + Trailer + "\n").str();
  for (auto [Path, Number] : FileNumbers)
    Whole += ("\t.file\t" + Twine(Number) + " " + Path + "\n").str();
  return Whole;
}

std::optional<std::string> mergePtx(ArrayRef<std::string> Pieces) {
  Merger Result;
  for (const std::string &Piece : Pieces)
    if (!Result.add(Piece))
      return std::nullopt;
  return Result.finish();
}

} // namespace nvptxopt
