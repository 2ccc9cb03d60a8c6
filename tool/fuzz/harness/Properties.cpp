#include "tool/fuzz/harness/Properties.h"
#include "passes/Registry.h"
#include "tool/cli/CommandLine.h"
#include "tool/driver/BuildPipeline.h"
#include "tool/fuzz/harness/Gpu.h"
#include "tool/fuzz/harness/Modules.h"
#include "tool/fuzz/harness/Reference.h"
#include "tool/fuzz/harness/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptxopt::fuzz {

using oracle::Verdict;

std::vector<std::string> Checks::inputOptions() const {
  std::vector<std::string> Options;
  if (!Defined)
    Options.emplace_back("--any-input");
  if (RunsMain)
    Options.emplace_back("--main");
  if (Threads != Checks().Threads)
    Options.push_back("--block-size=" + utostr(Threads));
  if (Blocks != Checks().Blocks)
    Options.push_back("--grid-size=" + utostr(Blocks));
  return Options;
}

void Report::setDetail(StringRef Text) {
  Detail = {};
  copy(Text.trim().take_front(Detail.size() - 1), Detail.begin());
}

void Report::fail(Property Which, StringRef Text) {
  Broken = Which;
  setDetail(Text);
}

std::string Report::finding() const {
  const char *const Names[] = {
      "crash",      "hang",         "rejected",      "wrong value",
      "second run", "bytes differ", "ptxas rejects", "wrong value on the GPU"};
  return Broken ? std::string(Names[static_cast<int>(*Broken)]) + ": " +
                      Detail.data()
                : "";
}

std::string Report::signature() const {
  constexpr size_t MaxWords = 12;
  std::string Text = finding();
  SmallVector<StringRef> Words;
  SplitString(StringRef(Text).split('\n').first.split(" (in ").first, Words);
  erase_if(Words, [](StringRef Word) {
    return Word.find_first_of("0123456789'\"%@/<") != StringRef::npos;
  });
  return join(ArrayRef(Words).take_front(MaxWords), " ");
}

namespace {

/// Each property is a method that does nothing where it does not apply.
struct Checker {
  const Case &Subject;
  const Checks &Which;
  Config Settings;
  /// The whole program, and the modules that the tool is given.
  std::string IR = Subject.IR;
  std::vector<std::string> Inputs;
  Reference Original{IR, Which};
  Report Found;
  /// What the default pipeline takes: the inputs, or the result of -passes=.
  std::vector<std::string> Prepared;
  Config Finishing;
  std::vector<std::string> Ptx, Fired;

  bool accepts(const ToolRun &Run, bool MayReject, const Twine &What = "");
  void noteChanges(const ToolRun &Run);
  void record(const oracle::Comparison &Result);
  std::string firstWrongStep();

  void parseFlags();
  void prepareInputs();
  void runChosenPasses();
  void generateCode();
  void compareValues();
  void runPassesTwice();
  void runOnOwnOutput();
  void compareBytes();
  void assemble();
  void runOnGpu();
};

} // namespace

static std::optional<size_t> positionOfPass(StringRef Name) {
  for (auto [Position, Pass] : enumerate(registeredPasses()))
    if (Pass.Name == Name && Pass.Form == RegisteredPass::Plain)
      return Position;
  return std::nullopt;
}

bool Checker::accepts(const ToolRun &Run, bool MayReject, const Twine &What) {
  if (Run.Outcome == Status::Usage || (Run.failed() && !MayReject))
    Found.fail(Property::Accepted, (What + Run.problem()).str());
  return !Run.failed();
}

void Checker::noteChanges(const ToolRun &Run) {
  for (const std::string &Pass : Run.Changes)
    if (std::optional<size_t> Position = positionOfPass(Pass)) {
      Found.Fired.set(*Position);
      Fired.push_back(Pass);
    }
}

/// A case is judged only if each of its comparisons is.
void Checker::record(const oracle::Comparison &Result) {
  if (Result.Result == Verdict::Same && Found.Verdict)
    return;
  Found.Verdict = Result.Result;
  Found.setDetail(Result.Detail);
  if (Result.Result == Verdict::Different)
    Found.Broken = Property::SameValues;
}

/// Runs ever longer prefixes of the passes on the program as one module.
std::string Checker::firstWrongStep() {
  auto IsWrong = [](const oracle::Comparison &Result) {
    return Result.Result == Verdict::Different;
  };
  if (IsWrong(Original.compareWithIr(IR)))
    return "";
  std::string Input = IR;
  for (const Config *Stage : {&Settings, &Finishing}) {
    std::string Text = pipelineText(*Stage), Last = Input;
    Config Prefix = *Stage;
    for (StringRef Pass : split(Text, ',')) {
      StringRef Passes(Text.data(), Pass.end() - Text.data());
      if (Passes.count('(') != Passes.count(')'))
        continue;
      Prefix.Pipeline = Passes.str();
      ToolRun Run = runTool(Prefix, Input, OutputKind::Text);
      if (!Run.failed() &&
          std::exchange(Last, Run.Outputs[0]) != Run.Outputs[0] &&
          IsWrong(Original.compareWithIr(Last)))
        return Pass.str();
    }
    if (!Stage->Pipeline)
      break;
    Input = Last;
  }
  ToolRun Whole = runTool(Finishing, Input, OutputKind::Ptx);
  return Inputs.size() == 1 || Whole.failed() ||
                 IsWrong(Original.compareWithPtx(Whole.Outputs))
             ? "code generation"
             : "compiling as two modules";
}

void Checker::parseFlags() {
  SmallVector<StringRef> Words;
  SplitString(Subject.Flags, Words);
  Expected<Request> Parsed =
      parseCommandLine(std::vector<std::string>(Words.begin(), Words.end()));
  if (!Parsed)
    return Found.fail(Property::Accepted, toString(Parsed.takeError()));
  Settings = Parsed->Settings;
  Settings.Relocatable |= !Which.Defined;
  Finishing = Settings;
  Finishing.Pipeline.reset();
}

void Checker::prepareInputs() {
  Error Problem =
      Which.RunsMain ? addMainKernel(IR).moveInto(IR) : Error::success();
  Problem = joinErrors(std::move(Problem), splitModules(IR).moveInto(Inputs));
  std::string Message = toString(std::move(Problem));
  if (!Message.empty() && Which.Defined)
    Found.fail(Property::Accepted, Message);
  if (!Settings.Pipeline)
    Prepared = Inputs;
}

void Checker::runChosenPasses() {
  if (!Settings.Pipeline || Inputs.empty())
    return;
  // In a random order, a pass may meet what another should have removed.
  ToolRun Run = runTool(Settings, Inputs, OutputKind::Text);
  noteChanges(Run);
  if (!accepts(Run, /*MayReject=*/true))
    return;
  Prepared = Run.Outputs;
  if (Which.Defined && Prepared.size() == 1)
    record(Original.compareWithIr(Prepared[0]));
}

void Checker::generateCode() {
  if (Prepared.empty())
    return;
  ToolRun Run = runTool(Finishing, Prepared, OutputKind::Ptx);
  if (!Settings.Pipeline)
    noteChanges(Run);
  Found.Compiled = accepts(Run, !Which.Defined || Settings.Pipeline);
  if (Found.Compiled)
    Ptx = Run.Outputs;
  else
    Found.Verdict.reset();
}

void Checker::compareValues() {
  if (Found.Compiled && Which.Defined)
    record(Original.compareWithPtx(Ptx));
}

/// Each pass runs twice in a row, so two changes in a row are one too many. Of
/// the default pipeline, only the passes that did something take part.
void Checker::runPassesTwice() {
  if (!Which.RunsPassesTwice || Inputs.size() > 1)
    return;
  std::string Once = Settings.Pipeline.value_or(join(Fired, ","));
  auto MustSettle = [&](StringRef Pass) {
    // With a parameter, the same name is another pass.
    return is_contained(Fired, Pass) &&
           !StringRef(Once).contains(Pass.str() + "<");
  };
  SmallVector<StringRef> Passes;
  for (StringRef Pass : split(Once, ','))
    Passes.append(MustSettle(Pass) ? 2 : 1, Pass);
  Config Twice = Settings;
  Twice.Pipeline = join(Passes, ",");
  if (Twice.Pipeline == Once)
    return;

  ToolRun Run = runTool(Twice, IR, OutputKind::None);
  for (auto [Pass, Next] :
       zip(Run.Changes, drop_begin(Run.Changes, !Run.Changes.empty())))
    if (Pass == Next && MustSettle(Pass))
      Found.fail(Property::SecondRunIdle, Pass + " changed its own result");
}

/// The tool's output is input of a kind that the generator does not write.
void Checker::runOnOwnOutput() {
  if (!Found.Compiled || !Which.Thorough || Settings.Pipeline)
    return;
  ToolRun Run = runTool(Settings, Inputs, OutputKind::Text);
  if (!accepts(Run, /*MayReject=*/false))
    return;
  if (runTool(Settings, Inputs, OutputKind::Text, 2).Outputs != Run.Outputs)
    return Found.fail(Property::SameBytes,
                      "the IR, from one thread and from two");
  Run = runTool(Settings, Run.Outputs, OutputKind::Ptx);
  if (!accepts(Run, /*MayReject=*/false, "its own output: ") || !Which.Defined)
    return;
  auto [Result, Detail] = Original.compareWithPtx(Run.Outputs);
  if (Result == Verdict::Different)
    Found.fail(Property::SameValues, "from its own output: " + Detail);
}

void Checker::compareBytes() {
  if (!Found.Compiled || !Which.Thorough)
    return;
  Config Split = Finishing;
  Split.SplitCost = 1;
  ToolRun One = runTool(Split, Prepared, OutputKind::Ptx, 1);
  if (accepts(One, /*MayReject=*/false, "in pieces: ") &&
      runTool(Split, Prepared, OutputKind::Ptx, 2).Outputs != One.Outputs)
    Found.fail(Property::SameBytes, "the PTX, from one thread and from two");
}

void Checker::assemble() {
  // What the executor does not know may be no PTX at all.
  bool IsSuspect = Found.Verdict == Verdict::NotSupported;
  if (!Found.Compiled || !(Which.Thorough || IsSuspect) || !Which.Assemble ||
      !sys::findProgramByName("ptxas"))
    return;
  ToolRun Cubin = runTool(Finishing, Prepared, OutputKind::Cubin);
  Found.Assembled = !Cubin.failed();
  // Each ptxas knows only some GPUs, and none leaves an OpenCL call unresolved.
  bool CannotTell =
      Cubin.problem().contains("option 'gpu-name'") ||
      (!Which.Defined && Cubin.problem().contains("Unresolved extern"));
  if (Cubin.failed() && !CannotTell)
    Found.fail(Property::Assembles, Cubin.problem());
}

void Checker::runOnGpu() {
  if (Ptx.size() != 1 || !Which.OnGpu)
    return;
  auto [Result, Detail] = compareWithGpu(
      IR, Ptx[0], {.Threads = Which.Threads, .Blocks = Which.Blocks});
  Found.RanOnGpu = Result == Verdict::Same;
  if (Result == Verdict::Different)
    Found.fail(Property::SameOnGpu, Detail);
}

Report check(const Case &Subject, const Checks &Which) {
  Checker C{Subject, Which};
  for (auto Step : {&Checker::parseFlags, &Checker::prepareInputs,
                    &Checker::runChosenPasses, &Checker::generateCode,
                    &Checker::compareValues, &Checker::runPassesTwice,
                    &Checker::runOnOwnOutput, &Checker::compareBytes,
                    &Checker::assemble, &Checker::runOnGpu})
    if (!C.Found.Broken)
      (C.*Step)();
  if (Which.NamesStep && C.Found.Verdict == Verdict::Different)
    if (std::string Step = C.firstWrongStep(); !Step.empty())
      C.Found.setDetail(C.Found.Detail.data() +
                        ("\nthe result first differs after " + Step));
  return C.Found;
}

} // namespace nvptxopt::fuzz
