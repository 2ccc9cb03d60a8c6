#include "tool/parallel/Pieces.h"
#include "passes/support/Diagnostic.h"
#include "tool/parallel/Workers.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Holds a piece's messages back until those before it are done. Remarks go
/// straight to the main context: they are on only when pieces take turns.
struct PieceDiagnostics : DiagnosticHandler {
  PieceDiagnostics(LLVMContext *Main, std::vector<Message> &Held)
      : Main(Main), Held(Held) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (Main)
      Main->diagnose(Info);
    else if (Info.getSeverity() != DS_Remark)
      Held.push_back(messageFor(Info));
    return true;
  }
  bool isAnyRemarkEnabled() const override {
    return Main && (Main->getLLVMRemarkStreamer() ||
                    Main->getDiagHandlerPtr()->isAnyRemarkEnabled());
  }
  bool isPassedOptRemarkEnabled(StringRef) const override {
    return isAnyRemarkEnabled();
  }
  bool isMissedOptRemarkEnabled(StringRef) const override {
    return isAnyRemarkEnabled();
  }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Main && Main->getDiagHandlerPtr()->isAnalysisRemarkEnabled(Pass);
  }

  LLVMContext *Main;
  std::vector<Message> &Held;
};

} // namespace

SmallVector<char, 0> toBitcode(const Module &M) {
  TimeTraceScope Trace("WritePiece");
  SmallVector<char, 0> Bitcode;
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(M);
  Writer.writeStrtab();
  return Bitcode;
}

std::unique_ptr<Module> lazilyFromBitcode(ArrayRef<char> Bitcode,
                                          LLVMContext &Context) {
  return cantFail(getLazyBitcodeModule(
      MemoryBufferRef(StringRef(Bitcode.data(), Bitcode.size()), "piece"),
      Context));
}

bool hasDwarfSections(const Module &M) {
  return any_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
    return Unit->getEmissionKind() != DICompileUnit::DebugDirectivesOnly;
  });
}

static void makeDeclaration(GlobalObject &Symbol) {
  if (auto *F = dyn_cast<Function>(&Symbol)) {
    F->deleteBody();
    // LLVM would take a declaration named like malloc for the C library's.
    F->addFnAttr(Attribute::NoBuiltin);
  } else {
    cast<GlobalVariable>(Symbol).setInitializer(nullptr);
  }
  Symbol.setLinkage(GlobalValue::ExternalLinkage);
  Symbol.setComdat(nullptr);
}

static void cutDown(Module &M, const Piece &Kept) {
  TimeTraceScope Trace("CutPiece");
  SmallVector<GlobalObject *, 0> Others;
  for (GlobalObject &Symbol : M.global_objects())
    if (!Symbol.isDeclaration() && !Kept.Defined.contains(Symbol.getName())) {
      makeDeclaration(Symbol);
      Others.push_back(&Symbol);
    }
  cantFail(M.materializeAll());
  for (GlobalObject *Symbol : Others) {
    Symbol->removeDeadConstantUsers();
    if (Symbol->use_empty())
      Symbol->eraseFromParent();
  }
}

SmallVector<char, 0> forEachPiece(const SplitOptions &Options, Module &M,
                                  ArrayRef<Piece> Pieces,
                                  function_ref<void(size_t, Module &)> Task) {
  assert(!Pieces.empty() && "the module itself is the first piece");
  LLVMContext &Main = M.getContext();
  bool TakeTurns = Options.TakeTurns || Main.getLLVMRemarkStreamer() ||
                   Main.getDiagHandlerPtr()->isAnyRemarkEnabled();
  bool DiscardNames = Main.shouldDiscardValueNames();
  SmallVector<char, 0> Whole = toBitcode(M);
  std::vector<std::vector<Message>> Held(Pieces.size());

  runTasks(Pieces.size(), TakeTurns ? 1 : Options.Jobs, [&](size_t Index) {
    if (Index == 0) {
      cutDown(M, Pieces[0]);
      return Task(0, M);
    }
    LLVMContext Context;
    Context.setDiscardValueNames(DiscardNames);
    Context.setDiagnosticHandler(std::make_unique<PieceDiagnostics>(
        TakeTurns ? &Main : nullptr, Held[Index]));
    std::unique_ptr<Module> Copy = lazilyFromBitcode(Whole, Context);
    cutDown(*Copy, Pieces[Index]);
    Task(Index, *Copy);
  });
  for (const std::vector<Message> &Messages : Held)
    for (const Message &Said : Messages)
      Main.diagnose(SourceDiagnostic(Said));
  return Whole;
}

} // namespace nvptxopt
