// Debug info ties IR to the source, but nothing ties PTX to IR. The back end
// does pass source lines on, so a copy of the module gets debug info in which
// each instruction's "source line" is its line in the IR:
//
//   %sum = add i32 %a, %b, !dbg !9       .loc 1 57 0
//   !9 = !DILocation(line: 57, ...)      add.s32 %r3, %r1, %r2;
//
// Debug info can sway the back end, so the copy's PTX is never shown. Its
// instructions are aligned with those of the real PTX, which take their lines.

#include "tool/diff/Trace.h"
#include "tool/diff/Align.h"
#include "tool/diff/Capture.h"
#include "tool/diff/LineCounter.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace nvptxopt::diff {

namespace {

/// The instructions of a PTX function, as three lists of one length.
struct Instructions {
  std::vector<StringRef> Texts;
  std::vector<uint64_t> Keys;
  /// The line of the last `.loc`, or 0.
  std::vector<unsigned> Lines;
};

/// Whatever the copy could be told, the real module has been told already.
struct Silence : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

} // namespace

static SourceFile describe(const DIFile &File) {
  auto Sum = File.getChecksum();
  return {File.getDirectory().str(), File.getFilename().str(),
          Sum && Sum->Kind == DIFile::CSK_MD5 ? Sum->Value.str() : ""};
}

Trace::Trace(const Module &Final) : Ir(capture(Final)) {
  raw_svector_ostream Out(Bitcode);
  WriteBitcodeToFile(Final, Out, /*ShouldPreserveUseListOrder=*/true);

  DenseMap<const Value *, unsigned> LineOf;
  for (auto [Index, L] : enumerate(Ir->Lines))
    if (L.Subject)
      LineOf[L.Subject] = Index + 1;
  DenseMap<const DIFile *, unsigned> FileIndex;
  auto AddPlace = [&](const Value &Of, const DIFile *File, unsigned Line) {
    if (!File || !Line)
      return;
    auto [Entry, IsNew] = FileIndex.try_emplace(File);
    if (IsNew) {
      SourceFile Described = describe(*File);
      Entry->second = find(Files, Described) - Files.begin();
      if (Entry->second == Files.size())
        Files.push_back(std::move(Described));
    }
    Places[LineOf.lookup(&Of)].emplace_back(Entry->second, Line);
  };

  for (const Function &F : Final) {
    std::vector<unsigned> &Lines = IrLines.emplace_back(1, LineOf.lookup(&F));
    if (const DISubprogram *Defined = F.getSubprogram(); Defined && !F.empty())
      AddPlace(F, Defined->getFile(), Defined->getLine());
    for (const Instruction &I : instructions(F)) {
      Lines.push_back(LineOf.lookup(&I));
      for (const DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
        AddPlace(I, At->getFile(), At->getLine());
    }
  }
}

void Trace::labelWithIrLines(Module &Copy) const {
  StripDebugInfo(Copy);
  Copy.setModuleFlag(Module::Warning, "Debug Info Version",
                     uint32_t(DEBUG_METADATA_VERSION));
  DIBuilder Builder(Copy);
  DIFile *File = Builder.createFile("final.ll", "");
  Builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), File, "",
                            /*isOptimized=*/true, "", 0, "",
                            DICompileUnit::DebugDirectivesOnly);
  DISubroutineType *Type =
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({}));
  for (auto [F, Lines] : zip(Copy, IrLines)) {
    // The reader upgrades some instructions to several others.
    if (F.empty() || F.getInstructionCount() + 1 != Lines.size())
      continue;
    DISubprogram *Scope = Builder.createFunction(
        File, "f", "", File, Lines.front(), Type, Lines.front(),
        DINode::FlagZero, DISubprogram::SPFlagDefinition);
    F.setSubprogram(Scope);
    for (auto [I, Line] : zip(instructions(F), drop_begin(Lines)))
      I.setDebugLoc(DILocation::get(Copy.getContext(), Line, 0, Scope));
  }
  Builder.finalize();
}

/// Equal for instructions that differ only in how registers and labels count.
static uint64_t keyOf(const ptx::Statement &S) {
  SmallString<128> Key(S.Name);
  for (StringRef Operand : S.Operands)
    Key += ptx::isNumber(Operand) ? Operand : Operand.rtrim("0123456789_");
  return xxh3_64bits(Key.str());
}

static Instructions instructionsOf(const ptx::Module &M,
                                   const ptx::Function &F) {
  Instructions Found;
  unsigned Line = 0;
  forEachStatement(M, F, [&](const ptx::Statement &S) {
    if (S.Name == ".loc" && S.Operands.size() > 1)
      Line = ptx::integerIn(S.Operands[1]).value_or(0);
    if (S.Kind != ptx::Statement::Instruction)
      return;
    Found.Texts.push_back(S.Text);
    Found.Keys.push_back(keyOf(S));
    Found.Lines.push_back(Line);
  });
  return Found;
}

void Trace::link(StringRef Ptx, Generator Generate) {
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<Silence>());
  std::unique_ptr<Module> Copy = cantFail(parseBitcodeFile(
      {StringRef(Bitcode.data(), Bitcode.size()), ""}, Context));
  labelWithIrLines(*Copy);
  std::string LabelledText = Generate(*Copy);

  ptx::Module Real(Ptx), Labelled(LabelledText);
  StringMap<const ptx::Function *> Twins;
  for (const ptx::Function &F : Labelled.Functions)
    if (F.Body)
      Twins[F.Name] = &F;
  LineCounter Counter(Ptx);
  for (const ptx::Function &F : Real.Functions) {
    if (!F.Body || !Twins.contains(F.Name))
      continue;
    Instructions Shown = instructionsOf(Real, F),
                 Known = instructionsOf(Labelled, *Twins[F.Name]);
    for (Match M : align(Shown.Keys, Known.Keys)) {
      auto [First, Last] = Counter.linesOf(Shown.Texts[M.Old]);
      for (unsigned Line = First; Known.Lines[M.New] && Line <= Last; ++Line)
        Origins[Line] = Known.Lines[M.New];
    }
  }
}

} // namespace nvptxopt::diff
