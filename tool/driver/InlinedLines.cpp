// The back end prints the first line below, and ptxas wants the other two:
//
//   .loc 2 7 32768
//
//   .loc 1 21 3
//   .loc 2 7 12, function_name $L__inlined0, inlined_at 1 21 3
//
// An `inlined_at` refers to the latest `.loc` of that position, so the callers
// are printed first wherever that would be another one. Names are strings in
// .debug_str, the one DWARF section that does not make the target `debug`.

#include "tool/driver/InlinedLines.h"
#include "tool/parallel/Pieces.h"
#include "tool/ptx/Edits.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptxopt {

/// Columns have 16 bits, and those from here up are made up.
constexpr unsigned FirstMark = 1 << 15;

void InlinedLines::mark(Module &M) {
  // Full debug info describes inlining in DWARF.
  if (M.debug_compile_units().empty() || hasDwarfSections(M))
    return;
  DenseMap<const DILocation *, DILocation *> Replacements;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      const DILocation *Real = I.getDebugLoc();
      if (!Real || !Real->getLine() ||
          (!Real->getInlinedAt() && Real->getColumn() < FirstMark))
        continue;
      DILocation *&Replacement = Replacements[Real];
      if (!Replacement) {
        auto &OnLine = Marked[Real->getLine()];
        // A line that has used up its marks loses its columns.
        unsigned Column =
            OnLine.size() < FirstMark ? FirstMark + OnLine.size() : 0;
        OnLine.push_back(Real);
        Replacement = DILocation::get(M.getContext(), Real->getLine(), Column,
                                      Real->getScope(), Real->getInlinedAt());
      }
      I.setDebugLoc(Replacement);
    }
}

namespace {

class DirectiveWriter {
public:
  explicit DirectiveWriter(const ptx::Module &Model);

  void startFunction() { Latest.clear(); }
  /// Notes a directive that stays as the back end printed it.
  void sawPlain(const Twine &Position) { Latest[Position.str()] = nullptr; }
  std::string directivesFor(const DILocation &At);
  /// The names and files that the directives refer to.
  std::string trailer() const;

private:
  std::string positionOf(const DILocation &At);
  std::string fileNumber(const DILocation &At);

  StringMap<uint64_t> FileNumbers;
  DenseMap<const DIFile *, uint64_t> KnownFiles;
  uint64_t LastFile = 0;
  std::string NewFiles;
  MapVector<StringRef, size_t> Names;
  /// For each position, the call that its latest directive was inlined at.
  StringMap<const DILocation *> Latest;
};

} // namespace

DirectiveWriter::DirectiveWriter(const ptx::Module &Model) {
  for (const ptx::SourceFile &File : Model.Files) {
    uint64_t Number = ptx::integerIn(File.Number).value_or(0);
    FileNumbers[File.Path] = Number;
    LastFile = std::max(LastFile, Number);
  }
}

static std::string quotedPath(const DILocation &At) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(At.getFilename()))
    Path = At.getDirectory();
  sys::path::append(Path, At.getFilename());
  std::string Quoted = "\"";
  for (unsigned char Letter : Path)
    if (isPrint(Letter) && Letter != '"' && Letter != '\\')
      Quoted += char(Letter);
    else
      Quoted += {'\\', hexdigit(Letter >> 6), hexdigit(Letter >> 3 & 7),
                 hexdigit(Letter & 7)};
  return Quoted + '"';
}

/// A caller's file has no number yet if none of its own code is left.
std::string DirectiveWriter::fileNumber(const DILocation &At) {
  uint64_t &Known = KnownFiles[At.getFile()];
  if (!Known) {
    std::string Path = quotedPath(At);
    auto [Entry, IsNew] = FileNumbers.try_emplace(Path, LastFile + 1);
    if (IsNew)
      NewFiles += "\t.file\t" + utostr(++LastFile) + " " + Path + "\n";
    Known = Entry->second;
  }
  return utostr(Known);
}

std::string DirectiveWriter::positionOf(const DILocation &At) {
  return fileNumber(At) + " " + utostr(At.getLine()) + " " +
         utostr(At.getColumn());
}

std::string DirectiveWriter::directivesFor(const DILocation &At) {
  SmallVector<const DILocation *> Frames = {&At};
  while (const DILocation *Call = Frames.back()->getInlinedAt())
    Frames.push_back(Call);
  // Callers that are in force need no repeating, from the outermost inwards.
  while (Frames.size() > 1) {
    auto Found = Latest.find(positionOf(*Frames.back()));
    if (Found == Latest.end() || Found->second != Frames.back()->getInlinedAt())
      break;
    Frames.pop_back();
  }

  SmallVector<std::string> Directives;
  for (const DILocation *Frame : reverse(Frames)) {
    std::string Position = positionOf(*Frame);
    std::string &Text = Directives.emplace_back(".loc\t" + Position);
    const DILocation *Call = Latest[Position] = Frame->getInlinedAt();
    if (!Call)
      continue;
    const DISubprogram &Callee = *Frame->getScope()->getSubprogram();
    StringRef Name = Callee.getLinkageName().empty() ? Callee.getName()
                                                     : Callee.getLinkageName();
    Text += ", function_name $L__inlined" +
            utostr(Names.insert({Name, Names.size()}).first->second) +
            ", inlined_at " + positionOf(*Call);
  }
  return join(Directives, "\n\t");
}

std::string DirectiveWriter::trailer() const {
  if (Names.empty())
    return NewFiles;
  std::string Text = NewFiles + "\t.section\t.debug_str\n\t{\n";
  for (auto [Name, Number] : Names) {
    Text += "$L__inlined" + utostr(Number) + ":\n.b8 ";
    for (unsigned char Letter : Name)
      Text += utostr(Letter) + ",";
    Text += "0\n";
  }
  return Text + "\t}\n";
}

void InlinedLines::restoreIn(std::string &Ptx) const {
  if (empty())
    return;
  ptx::Module Model(Ptx);
  ptx::Edits Changes(Ptx);
  DirectiveWriter Writer(Model);
  for (const ptx::Function &F : Model.Functions) {
    Writer.startFunction();
    forEachStatement(Model, F, [&](const ptx::Statement &Each) {
      if (Each.Name != ".loc" || Each.Operands.size() != 3)
        return;
      ArrayRef<StringRef> Words = Each.Operands;
      auto OnLine = Marked.find(uint32_t(ptx::integerIn(Words[1]).value_or(0)));
      uint64_t Mark = ptx::integerIn(Words[2]).value_or(0) - FirstMark;
      if (OnLine != Marked.end() && Mark < OnLine->second.size())
        Changes.replace(Each.Text, Writer.directivesFor(*OnLine->second[Mark]));
      else
        Writer.sawPlain(Words[0] + " " + Words[1] + " " + Words[2]);
    });
  }
  std::string Trailer = Writer.trailer();
  Ptx = Changes.apply() + Trailer;
}

} // namespace nvptxopt
