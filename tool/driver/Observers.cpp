#include "tool/driver/Observers.h"
#include "passes/Registry.h"
#include "tool/driver/CodeGen.h"
#include "tool/driver/Depfile.h"
#include "tool/driver/Diagnostics.h"
#include "tool/driver/Ptxas.h"
#include "tool/parallel/Workers.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/LLVMRemarkStreamer.h"

#include "llvm/Pass.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"

using namespace llvm;

namespace nvptxopt {

Observers::Observers(Job &Work, LLVMContext &Context, raw_ostream &Log)
    : Work(Work), Context(Context), Log(Log), FilesRead(Work.Settings.Inputs) {
  append_range(FilesRead, Work.Settings.ResponseFiles);
}

Observers::~Observers() {
  if (Context.getLLVMRemarkStreamer())
    finalizeLLVMOptimizationRemarks(Context);
  if (Work.Settings.TimeTrace)
    timeTraceProfilerCleanup();
  if (Work.Settings.TimePasses) {
    TimePassesIsEnabled = false;
    TimerGroup::clearAll();
  }
}

Error Observers::startDiffs() {
  auto Sources = diff::SourceFolders::open(Work.Settings.Diff.SourceFolders);
  if (!Sources)
    return Sources.takeError();
  SmallVector<StringRef, 0> Steps = {"optimize"};
  for (const RegisteredPass &Pass : registeredPasses())
    if (Pass.Form == RegisteredPass::Plain ||
        Pass.Form == RegisteredPass::Group)
      Steps.push_back(Pass.Name);
  Diffs.emplace(Work.Settings.Diff, std::move(*Sources), Log, Steps,
                Work.Settings.Pipeline ? StringRef(*Work.Settings.Pipeline)
                                       : "");
  Work.Diagnostics->listen(
      {[this](StringRef Pass) { return Diffs->watches(Pass); },
       [this](const auto &Remark) { Diffs->remark(Remark); }});
  if (Diffs->watchesInside())
    Work.WatchInside = [this](auto &Callbacks) {
      Diffs->attachToPiece(Callbacks);
    };
  Work.Diagnostics->OnError = [this](const Message &Said) {
    Diffs->error(Said.Location + (Said.Location.empty() ? "" : ": ") +
                 Said.Text);
  };
  return Error::success();
}

bool Observers::needsReport() const {
  return Work.Settings.Report || !Work.Settings.Diff.HtmlFile.empty();
}

void Observers::collectKeptCopies() {
  auto RemovesCopies = [](StringRef Pass) {
    return Pass == "read-params-in-place" || Pass == "copy-byval-params";
  };
  auto Keep = [this](const DiagnosticInfoOptimizationBase &Remark) {
    if (Remark.isMissed())
      KeptCopies.push_back({Remark.getFunction().getName().str(),
                            Remark.getPassName().str(), Remark.getMsg()});
  };
  Work.Diagnostics->listen({RemovesCopies, Keep});
}

Error Observers::start() {
  Config &Settings = Work.Settings;
  if (Settings.Diff.enabled())
    if (Error Problem = startDiffs())
      return Problem;
  if (needsReport())
    collectKeptCopies();
  if (Settings.TimeTrace)
    timeTraceProfilerInitialize(TimeTraceMicroseconds, "nvptx-opt");
  if (Settings.TimePasses)
    TimePassesIsEnabled = true;
  if (!Settings.Depfile.empty())
    Settings.Passes.Link.OnLibraryRead = [this](const std::string &Path) {
      FilesRead.push_back(Path);
    };
  if (Settings.Remarks.File.empty())
    return Error::success();
  return setupLLVMOptimizationRemarks(
      Context, RemarkStream, Settings.Remarks.FileFilter,
      Settings.Remarks.FileFormat, /*RemarksWithHotness=*/false);
}

void Observers::attach(PassInstrumentationCallbacks &Callbacks) {
  if (Diffs)
    Diffs->attach(Callbacks);
}

void Observers::sawInput(const Module &M) {
  if (Diffs)
    Diffs->start(M);
}

void Observers::sawFinal(const Module &M) {
  if (needsReport())
    Report = reportOn(M);
  if (Diffs)
    Diffs->end(M);
}

/// What `ptxas -v` prints. Nothing of this run reaches the log.
static Expected<std::string> ptxasStatistics(Job Work, StringRef Ptx) {
  Work.Settings.PtxasArguments.emplace_back("-v");
  Work.Settings.Warnings = WarningPolicy::Hide;
  std::string Printed;
  raw_string_ostream Out(Printed);
  DiagnosticLog Aside(Work.Settings, Out);
  Work.Diagnostics = &Aside;
  if (Error Problem = assembleCubin(Work, Ptx).takeError())
    return Problem;
  return Printed;
}

void Observers::finishReport(StringRef Ptx, const Compilation &Result) {
  completeReport(Report, Ptx, KeptCopies);
  if (Result.Outcome != Status::Done && Work.Settings.Emit < OutputKind::Cubin)
    return;
  // ptxas compiles a callee anew for each kernel, which can take it hours.
  constexpr uint64_t MostRepeatedCallees = 10'000;
  if (Report.RepeatedCallees > MostRepeatedCallees &&
      !Work.Settings.Relocatable && Work.Settings.Emit < OutputKind::Cubin)
    return Work.Diagnostics->report(
        {DS_Note, "",
         "the report leaves out registers, spills and occupancy, since ptxas "
         "would compile shared functions again more than " +
             std::to_string(MostRepeatedCallees) +
             " times; with --emit=cubin it runs anyway"});
  // The figures are an extra, so only an output that needs ptxas fails with it.
  Expected<std::string> Printed = ptxasStatistics(Work, Ptx);
  if (Printed)
    addPtxasFigures(Report, *Printed);
  else if (Diffs && Result.Outcome != Status::Done)
    Diffs->error(toString(Printed.takeError()));
  else
    consumeError(Printed.takeError());
}

void Observers::printReport(Compilation &Result) {
  const Config &Settings = Work.Settings;
  std::string Text;
  raw_string_ostream Out(Text);
  bool IsTable = Settings.Report->empty();
  (IsTable ? printTable : printJson)(Report, Out);
  if (IsTable && Settings.Output == "-" && Settings.Emit != OutputKind::None)
    Log << Text;
  else
    Result.SideFiles.push_back({IsTable ? "-" : *Settings.Report, Text});
}

Error Observers::finishDiffs(StringRef Ptx, const Compilation &Result) {
  std::string Json;
  raw_string_ostream Out(Json);
  printJson(Report, Out);
  auto Generate = [&](Module &Copy) {
    auto [Major, Minor] = StringRef(Report.PtxVersion).split('.');
    return generatePtx(Work, Copy, std::stoul((Major + Minor).str()));
  };
  return Diffs->finish({Result.Outcome != Status::Done, Ptx, Json, Generate});
}

static OutputFile timeTrace(const Config &Settings) {
  SmallString<0> Json;
  raw_svector_ostream Out(Json);
  timeTraceProfilerWrite(Out);
  return {Settings.timeTraceFile(), std::string(Json)};
}

Error Observers::finish(StringRef Ptx, Compilation &Result) {
  const Config &Settings = Work.Settings;
  if (Settings.TimePasses)
    TimerGroup::printAll(Log);
  if (Context.getLLVMRemarkStreamer()) {
    finalizeLLVMOptimizationRemarks(Context);
    Result.SideFiles.push_back({Settings.Remarks.File, Remarks});
  }
  if (Settings.TimeTrace)
    Result.SideFiles.push_back(timeTrace(Settings));
  if (needsReport() && !Ptx.empty())
    finishReport(Ptx, Result);
  if (Settings.Report && Result.Outcome == Status::Done && !Ptx.empty())
    printReport(Result);
  if (!Settings.Depfile.empty() && Result.Outcome == Status::Done)
    Result.SideFiles.push_back(
        {Settings.Depfile, dependencyRule(Settings.Output, FilesRead)});
  return Diffs ? finishDiffs(Ptx, Result) : Error::success();
}

} // namespace nvptxopt
