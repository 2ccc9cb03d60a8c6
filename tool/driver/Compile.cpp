#include "tool/driver/Compile.h"
#include "passes/Pipeline.h"
#include "passes/link/program/LoadProgram.h"
#include "passes/verify/PtxVersion.h"
#include "passes/workarounds/Hooks.h"
#include "tool/driver/BuildPipeline.h"
#include "tool/driver/CodeGen.h"
#include "tool/driver/Compiler.h"
#include "tool/driver/Diagnostics.h"
#include "tool/driver/Fatbin.h"
#include "tool/driver/InlinedLines.h"
#include "tool/driver/Optimize.h"
#include "tool/driver/PassRunner.h"
#include "tool/driver/Ptxas.h"
#include "tool/driver/Target.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace nvptxopt {

/// Names of local values cost time, and only llc's PTX has them.
static bool showsValueNames(const Config &Settings) {
  return Settings.Emit < OutputKind::Ptx || Settings.imitatesLlc() ||
         Settings.Diff.enabled() || Settings.Report ||
         Settings.Passes.Annotations.KernelArgInfo ||
         !Settings.LlvmArguments.empty() || !Settings.Remarks.Passed.empty() ||
         !Settings.Remarks.Missed.empty();
}

static Error setLlvmOptions(ArrayRef<std::string> Arguments) {
  if (Arguments.empty())
    return Error::success();
  std::vector<const char *> Words = {"-mllvm"};
  for (const std::string &Word : Arguments)
    Words.push_back(Word.c_str());
  std::string Complaint;
  raw_string_ostream Out(Complaint);
  if (cl::ParseCommandLineOptions(Words.size(), Words.data(), "", &Out))
    return Error::success();
  return createStringError(Complaint.empty() ? "-mllvm: bad value" : Complaint);
}

Compiler::Compiler(const Config &Given, raw_ostream &Log,
                   std::function<void(Stage)> OnStage)
    : Work{Given}, Log(Log), OnStage(std::move(OnStage)) {
  Settings.Passes.OptimizeInPieces = [this](Module &Whole, StringRef Level) {
    optimizeInParallel(Work, Whole, Level);
  };
  Settings.Passes.WritesPtx = Settings.Emit >= OutputKind::Ptx;
  Settings.Passes.Link.Relocatable = Settings.Relocatable;
  Settings.Passes.Link.RequireDefinitions =
      Settings.Passes.WritesPtx && !Settings.Relocatable;

  auto Handler = std::make_unique<DiagnosticLog>(Settings, Log);
  Work.Diagnostics = Handler.get();
  Context.setDiagnosticHandler(std::move(Handler));
  Context.setDiscardValueNames(!showsValueNames(Settings));
}

bool Compiler::check(Error Problem, Status IfFailed) {
  if (!Problem)
    return true;
  Work.Diagnostics->report({DS_Error, "", toString(std::move(Problem))});
  Result.Outcome = std::max(Result.Outcome, IfFailed);
  return false;
}

bool Compiler::checkDiagnostics() {
  if (Work.Diagnostics->failed())
    Result.Outcome = Status::Rejected;
  return !Work.Diagnostics->failed();
}

bool Compiler::configure() {
  initializeLlvm();
  if (!Settings.PtxasArguments.empty() && Settings.Emit != OutputKind::Cubin &&
      !Settings.Report && Settings.Diff.HtmlFile.empty())
    Work.Diagnostics->report(
        {DS_Warning, "",
         "-Xptxas and --maxrregcount have no effect, since ptxas does not run "
         "for this output"});
  return check(checkTargetFlags(Settings), Status::Usage) &&
         check(setLlvmOptions(Settings.LlvmArguments), Status::Usage) &&
         check(Watching.emplace(Work, Context, Log).start(), Status::Usage);
}

bool Compiler::load(ArrayRef<MemoryBufferRef> Inputs) {
  OnStage(Stage::Reading);
  TimeTraceScope Trace("Load");
  LoadOptions Options{Settings.Triple};
  if (pipelineText(Settings).starts_with(InputPasses))
    Options.BeforeLinking = [this](Module &Input) {
      PassRunner Runner(Work, Input, /*Machine=*/nullptr);
      ModulePassManager Passes;
      cantFail(Runner.builder().parsePassPipeline(Passes, InputPasses));
      Watching->attach(Runner.callbacks());
      Runner.run(Passes);
    };
  // Printing the pipeline takes no input, only a target.
  MemoryBufferRef Nothing("source_filename = \"\"", "");
  if (Settings.PrintPipeline)
    Inputs = Nothing;
  if (!check(loadProgram(Inputs, Context, Options).moveInto(M),
             Status::Rejected))
    return false;
  // What -march asks for is known only once the module's triple is.
  if (Triple Wanted = M->getTargetTriple();
      !Settings.Arch.empty() && Wanted.getArchName() != Settings.Arch) {
    Wanted.setArchName(Settings.Arch);
    Settings.Triple = Wanted.str();
    M.reset();
    Settings.Arch.clear();
    return load(Inputs);
  }
  if (Settings.OnLoaded)
    Settings.OnLoaded(*M);
  return check(chooseTarget(Settings, *M).moveInto(Settings.Passes.Target),
               Status::Rejected);
}

bool Compiler::runPasses() {
  OnStage(Stage::RunningPasses);
  TimeTraceScope Trace("RunPasses");
  Work.Machine = machineFor(Work, *M, Settings.Passes.Target.minimumPtx());
  Work.Program = M.get();
  PassRunner Runner(Work, *M, Work.Machine.get());
  ModulePassManager Passes;
  if (!check(buildPipeline(Work, Runner.builder()).moveInto(Passes),
             Status::Usage))
    return false;
  if (Settings.PrintPipeline) {
    Result.Output = Runner.spell(Passes) + "\n";
    return false;
  }

  Watching->sawInput(*M);
  Watching->attach(Runner.callbacks());
  Runner.run(Passes);
  if (!checkDiagnostics())
    return false;

  TimeTraceScope Verifying("Verify");
  std::string Broken;
  raw_string_ostream Out(Broken);
  if (!Passes.isEmpty() && verifyModule(*M, &Out))
    reportFatalInternalError("the passes left invalid IR: " + Twine(Broken));
  return true;
}

void Compiler::generateCode() {
  const GpuTarget &Target = Settings.Passes.Target;
  unsigned Version =
      Target.PtxIsFixed ? Target.minimumPtx() : requiredPtxVersion(*M, Target);
  Watching->sawFinal(*M);
  InlinedLines Inlined;
  if (!Settings.imitatesLlc() &&
      (!Target.PtxIsFixed || Version >= InlinedLines::FirstPtx))
    Inlined.mark(*M);
  if (!Inlined.empty())
    Version = std::max(Version, InlinedLines::FirstPtx);
  Ptx = generatePtx(Work, *M, Version);
  Inlined.restoreIn(Ptx);
}

bool Compiler::emit() {
  OnStage(Stage::GeneratingCode);
  TimeTraceScope Trace("Emit");
  raw_string_ostream Out(Result.Output);
  if (Settings.Emit == OutputKind::Text)
    Out << *M;
  if (Settings.Emit == OutputKind::Bitcode)
    WriteBitcodeToFile(*M, Out);

  // Only the default pipeline is sure to leave what the back end can compile.
  bool PageWantsPtx = !Settings.Diff.HtmlFile.empty() && !Settings.Pipeline;
  if (Settings.Emit < OutputKind::Ptx && !Settings.Report && !PageWantsPtx)
    return true;
  generateCode();
  if (!checkDiagnostics())
    return false;

  if (Settings.Emit != OutputKind::Cubin)
    return true;
  OnStage(Stage::Assembling);
  Result.AssembledPtx = Ptx;
  return check(assembleCubin(Work, Ptx).moveInto(Result.Output),
               Status::Rejected) &&
         checkDiagnostics();
}

Status Compiler::read(ArrayRef<MemoryBufferRef> Inputs) {
  IsLoaded = configure() && load(Inputs);
  return IsLoaded && Work.Diagnostics->failed() ? Status::Rejected
                                                : Result.Outcome;
}

Compilation Compiler::finish() {
  // Each piece of a split module would be verified again when it is read.
  ScopedLlvmFlag Unverified(LlvmFlag::KeepDebugInfoAsRead, true);
  if (IsLoaded) {
    if (runPasses())
      emit();
    check(Watching->finish(Ptx, Result), Status::Rejected);
  }
  // The observers are done with it, and a large table makes it huge.
  if (Settings.Emit == OutputKind::Ptx && !Ptx.empty())
    Result.Output = std::move(Ptx);
  if (Result.Outcome != Status::Done)
    Result.Output.clear();
  return std::move(Result);
}

Compilation compile(const Config &Settings, ArrayRef<MemoryBufferRef> Inputs,
                    raw_ostream &Log,
                    const std::function<void(Stage)> &OnStage) {
  if (Settings.Emit == OutputKind::Fatbin && !Settings.PrintPipeline)
    return compileFatbin(Settings, Inputs, Log, OnStage);
  auto Instance = std::make_unique<Compiler>(Settings, Log, OnStage);
  Instance->read(Inputs);
  Compilation Result = Instance->finish();
  if (Settings.SkipTeardown)
    BuryPointer(std::move(Instance));
  return Result;
}

} // namespace nvptxopt
