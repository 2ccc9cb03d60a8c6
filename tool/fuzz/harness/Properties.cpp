#include "tool/fuzz/harness/Properties.h"
#include "passes/Registry.h"
#include "tool/cli/CommandLine.h"
#include "tool/driver/Compile.h"
#include "tool/fuzz/generator/Generator.h"
#include "tool/fuzz/harness/Gpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptxopt::fuzz {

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
      "crash",       "hang",          "rejected",
      "wrong value", "second run",    "bytes differ",
      "no code",     "ptxas rejects", "wrong value on the GPU"};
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

struct Result : Compilation {
  std::string Log;
  /// The passes that reported a change, in order; only with one thread.
  std::vector<std::string> Changes;

  bool failed() const { return Outcome != Status::Done; }
  /// The log from its first error on.
  StringRef problem() const {
    size_t Error = Log.find("error");
    return StringRef(Log).substr(Error == std::string::npos ? 0 : Error);
  }
};

/// Each property is a method that does nothing where it does not apply.
struct Checker {
  const Case &Subject;
  const Checks &Which;
  Config Settings;
  Report Found;
  std::string Output, Ptx;
  std::vector<std::string> Fired;

  void judge(const std::string &After, oracle::Semantics Rules);

  void parseFlags();
  void runPasses();
  void compareValues();
  void runPassesTwice();
  void runOnOwnOutput();
  void compareBytes();
  void generateCode();
  void assemble();
  void runOnGpu();
};

} // namespace

static const oracle::Launch Grid = {.Threads = ThreadsPerBlock,
                                    .Blocks = Blocks};

static Result runTool(Config Settings, const std::string &IR, OutputKind Emit,
                      unsigned Jobs = 1) {
  Settings.Emit = Emit;
  Settings.Jobs = Jobs;
  std::string Log;
  raw_string_ostream Out(Log);
  std::vector<std::string> Changes;
  if (Jobs == 1)
    Settings.OnPassChange = [&](auto &Pass) { Changes.push_back(Pass); };
  Compilation Done = compile(Settings, MemoryBufferRef(IR, "case.ll"), Out);
  return {std::move(Done), std::move(Log), std::move(Changes)};
}

static std::optional<size_t> positionOfPass(StringRef Name) {
  for (auto [Position, Pass] : enumerate(registeredPasses()))
    if (Pass.Name == Name && Pass.Form == RegisteredPass::Plain)
      return Position;
  return std::nullopt;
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
}

void Checker::runPasses() {
  Result First = runTool(Settings, Subject.IR, OutputKind::Text);
  Output = First.Output;
  for (const std::string &Pass : First.Changes)
    if (std::optional<size_t> Position = positionOfPass(Pass)) {
      Found.Fired.set(*Position);
      Fired.push_back(Pass);
    }
  // In a random order, a pass may meet what another should have removed.
  bool MayReject = !Which.Defined || Settings.Pipeline;
  if (First.Outcome == Status::Usage || (First.failed() && !MayReject))
    Found.fail(Property::Accepted, First.problem());
}

void Checker::judge(const std::string &After, oracle::Semantics Rules) {
  constexpr unsigned Trials = 3;
  if (!Which.Defined || Found.Broken)
    return;
  auto [Verdict, Detail] =
      oracle::compare(Subject.IR, After, Grid, Rules, Trials);
  Found.Verdict = Verdict;
  Found.setDetail(Detail);
  if (Verdict == oracle::Verdict::Different)
    Found.Broken = Property::SameValues;
}

void Checker::compareValues() {
  // Only the whole pipeline promises to guard against the back end.
  if (!Settings.Pipeline)
    judge(Output, oracle::Semantics::BackEnd);
  if (Settings.Pipeline || Which.Thorough)
    judge(Output, oracle::Semantics::Source);
}

/// Each pass runs twice in a row, so two changes in a row are one too many. Of
/// the default pipeline, only the passes that did something take part.
void Checker::runPassesTwice() {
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

  Result Run = runTool(Twice, Subject.IR, OutputKind::None);
  for (auto [Pass, Next] :
       zip(Run.Changes, drop_begin(Run.Changes, !Run.Changes.empty())))
    if (Pass == Next && MustSettle(Pass))
      Found.fail(Property::SecondRunIdle, Pass + " changed its own result");
}

/// The tool's output is input of a kind that the generator does not write.
void Checker::runOnOwnOutput() {
  if (!Which.Thorough || Settings.Pipeline)
    return;
  Result Second = runTool(Settings, Output, OutputKind::Text);
  if (Second.failed())
    Found.fail(Property::Accepted, "its own output: " + Second.problem().str());
  else
    judge(Second.Output, oracle::Semantics::BackEnd);
}

void Checker::compareBytes() {
  if (Which.Thorough &&
      runTool(Settings, Subject.IR, OutputKind::Text, 2).Output != Output)
    Found.fail(Property::SameBytes, "the IR, from one thread and from two");
}

void Checker::generateCode() {
  if (Settings.Pipeline || !(Which.Thorough || Which.OnGpu))
    return;
  Result Code = runTool(Settings, Subject.IR, OutputKind::Ptx);
  if (Code.failed())
    return Found.fail(Property::Compiles, Code.problem());
  Found.Compiled = true;
  Ptx = Code.Output;
  Config Split = Settings;
  Split.SplitCost = 1;
  Result One = runTool(Split, Subject.IR, OutputKind::Ptx, 1);
  if (One.failed())
    Found.fail(Property::Compiles, One.problem());
  else if (runTool(Split, Subject.IR, OutputKind::Ptx, 2).Output != One.Output)
    Found.fail(Property::SameBytes, "the PTX, from one thread and from two");
}

void Checker::assemble() {
  if (!Found.Compiled || !Which.Thorough || !Which.Assemble ||
      !sys::findProgramByName("ptxas"))
    return;
  Result Cubin = runTool(Settings, Subject.IR, OutputKind::Cubin);
  Found.Assembled = !Cubin.failed();
  // Each ptxas knows only some GPUs, and none leaves an OpenCL call unresolved.
  bool CannotTell =
      Cubin.problem().contains("option 'gpu-name'") ||
      (Settings.Relocatable && Cubin.problem().contains("Unresolved extern"));
  if (Cubin.failed() && !CannotTell)
    Found.fail(Property::Assembles, Cubin.problem());
}

void Checker::runOnGpu() {
  if (!Found.Compiled || !Which.OnGpu)
    return;
  auto [Verdict, Detail] = compareWithGpu(Subject.IR, Ptx, Grid);
  Found.RanOnGpu = Verdict == oracle::Verdict::Same;
  if (Verdict == oracle::Verdict::Different)
    Found.fail(Property::SameOnGpu, Detail);
}

Report check(const Case &Subject, const Checks &Which) {
  Checker C{Subject, Which};
  C.parseFlags();
  if (!C.Found.Broken)
    C.runPasses();
  for (auto Step :
       {&Checker::compareValues, &Checker::runPassesTwice,
        &Checker::runOnOwnOutput, &Checker::compareBytes,
        &Checker::generateCode, &Checker::assemble, &Checker::runOnGpu})
    if (!C.Found.Broken && !C.Output.empty())
      (C.*Step)();
  return C.Found;
}

} // namespace nvptxopt::fuzz
