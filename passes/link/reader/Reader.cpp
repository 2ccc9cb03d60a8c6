#include "passes/link/reader/Reader.h"
#include "passes/link/reader/Annotations.h"
#include "passes/link/reader/DebugInfo.h"
#include "passes/link/reader/Nesting.h"
#include "passes/link/reader/Repair.h"
#include "passes/link/reader/Target.h"
#include "passes/link/reader/TextScan.h"
#include "passes/utils/AliasChains.h"
#include "passes/workarounds/Hooks.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace nvptxopt {

using ExpectedModule = Expected<std::unique_ptr<Module>>;

static Error syntaxError(const SMDiagnostic &Problem) {
  std::string Text = Problem.getFilename().str();
  raw_string_ostream Out(Text);
  int Column = std::max(Problem.getColumnNo(), 0);
  if (Problem.getLineNo() > 0)
    Out << ':' << Problem.getLineNo() << ':' << Column + 1;
  Out << ": " << Problem.getMessage();
  StringRef Line = Problem.getLineContents();
  if (!Line.empty() && Line.size() <= 200 && all_of(Line, isPrint)) {
    Out << '\n' << Line << '\n';
    Out.indent(Column) << '^';
  }
  return createStringError(Text);
}

static ExpectedModule readText(MemoryBufferRef Bytes, LLVMContext &Context,
                               const DataLayoutCallbackFuncTy &ChooseLayout) {
  assert(*Bytes.getBufferEnd() == 0 && "text must end in a NUL");
  StringRef Name = Bytes.getBufferIdentifier();
  Expected<std::string> Edited = prepareText(Bytes.getBuffer(), Name);
  if (!Edited)
    return Edited.takeError();
  if (!Edited->empty())
    Bytes = MemoryBufferRef(*Edited, Name);
  SMDiagnostic Problem;
  // The parser finds local values by their names.
  bool DiscardedNames = Context.shouldDiscardValueNames();
  Context.setDiscardValueNames(false);
  std::unique_ptr<Module> M =
      parseAssembly(Bytes, Problem, Context, nullptr, ChooseLayout);
  Context.setDiscardValueNames(DiscardedNames);
  if (!M)
    return syntaxError(Problem);
  revealAnnotations(*M);
  if (Error Malformed = checkAnnotations(*M))
    return createFileError(Name, std::move(Malformed));
  return M;
}

static Error corrupt(Error Cause) {
  return createStringError(
      "the bitcode is truncated, corrupt or from a newer LLVM: " +
      toString(std::move(Cause)));
}

static ExpectedModule
openBitcode(MemoryBufferRef Bytes, LLVMContext &Context,
            const DataLayoutCallbackFuncTy &ChooseLayout) {
  auto Modules = getBitcodeModuleList(Bytes);
  if (!Modules)
    return corrupt(Modules.takeError());
  if (Modules->size() != 1)
    return corrupt(createStringError("expected one module"));
  if (Error TooDeep = checkTypeTable(Modules->front().getBuffer()))
    return TooDeep;
  ExpectedModule M = Modules->front().getLazyModule(
      Context, /*ShouldLazyLoadMetadata=*/false, /*IsImporting=*/false,
      ParserCallbacks(ChooseLayout));
  if (!M)
    return corrupt(M.takeError());
  // Reading the bodies also upgrades annotations and intrinsics.
  if (Error Malformed = checkAnnotations(**M))
    return Malformed;
  hideAtomicIntrinsics(**M);
  return M;
}

/// The start of the verifier's report: its first complaint, and what about.
static std::string firstComplaint(StringRef Report) {
  auto [Complaint, Rest] = Report.split('\n');
  StringRef Subject = Rest.split('\n').first.trim();
  return Subject.empty() ? Complaint.str()
                         : (Complaint + "\n  " + Subject.take_front(200)).str();
}

Error completeInput(Module &M) {
  // The reader would abort on a broken module, before it could be repaired.
  ScopedLlvmFlag Unverified(LlvmFlag::KeepDebugInfoAsRead, true);
  if (Error Cause = M.materializeAll())
    return corrupt(std::move(Cause));
  UpgradeNVVMAnnotations(M);
  // The verifier walks each alias's whole chain.
  shortenAliasChains(M);
  std::vector<MDNode *> Nodes;
  if (Error TooDeep = checkNesting(M, Nodes))
    return TooDeep;
  if (Error Broken = checkDebugNodes(Nodes))
    return Broken;
  supplyMissingTypes(Nodes);
  repairOldIR(M);
  dropOutdatedDebugInfo(M);

  std::string Report;
  raw_string_ostream Out(Report);
  bool BrokenDebugInfo = false;
  if (verifyModule(M, &Out, &BrokenDebugInfo))
    return createStringError("invalid IR: " + firstComplaint(Report));
  if (BrokenDebugInfo)
    return brokenDebugInfo(firstComplaint(Report));
  return Error::success();
}

Expected<Input> openInput(const Source &From, LLVMContext &Context,
                          StringRef RequestedTriple) {
  // The parser, too, would abort on a broken module.
  ScopedLlvmFlag Unverified(LlvmFlag::KeepDebugInfoAsRead, true);
  std::string Stated;
  auto ChooseLayout = [&](StringRef Triple, StringRef Layout) {
    auto Chosen = backEndLayout(Triple, Layout, RequestedTriple);
    Stated = Layout.empty() ? *Chosen : Layout.str();
    return Chosen;
  };
  ExpectedModule M = From.IsBitcode
                         ? openBitcode(*From.Bytes, Context, ChooseLayout)
                         : readText(*From.Bytes, Context, ChooseLayout);
  if (!M)
    return M.takeError();
  return Input{std::move(*M), DataLayout(Stated)};
}

Expected<Input> readInput(const Source &From, LLVMContext &Context,
                          StringRef RequestedTriple) {
  StringRef Name = From.Bytes->getBufferIdentifier();
  Expected<Input> In = openInput(From, Context, RequestedTriple);
  if (!In)
    return From.IsBitcode ? createFileError(Name, In.takeError())
                          : In.takeError();
  if (Error Foreign = checkTriple(*In->IR, RequestedTriple))
    return createFileError(Name, std::move(Foreign));
  if (Error Problem = completeInput(*In->IR))
    return createFileError(Name, std::move(Problem));
  return In;
}

} // namespace nvptxopt
