// nvptx-fuzz: runs a campaign of generated kernels, or replays saved cases.

#include "tool/fuzz/harness/Campaign.h"
#include "tool/fuzz/harness/Findings.h"
#include "tool/fuzz/harness/Gpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace nvptxopt::fuzz;

namespace {

cl::OptionCategory Ours("Options");

template <typename T> struct Option : cl::opt<T> {
  template <typename... Modifiers>
  Option(const char *Name, const char *Help, const Modifiers &...More)
      : cl::opt<T>(StringRef(Name), cl::desc(Help), cl::cat(Ours), More...) {}
};

cl::list<std::string> Files(cl::Positional, cl::desc("[file to replay...]"),
                            cl::cat(Ours));
Option<uint64_t> Seed("seed", "The first seed (default 1)", cl::init(1));
Option<uint64_t> Count("cases",
                       "How many cases to check (default 1000, or as many as "
                       "fit in --seconds)",
                       cl::init(1000));
Option<unsigned> Seconds("seconds", "Start no more cases after this time");
Option<unsigned> Jobs("jobs", "Processes to use (default: one for each core)");
Option<unsigned>
    ThoroughEvery("thorough-every",
                  "Give the slow checks to one case in this many (default 100)",
                  cl::init(100));
Option<unsigned>
    Timeout("timeout",
            "Seconds after which a case counts as a hang (default 30)",
            cl::init(Checks().Seconds));
Option<std::string> Flags("flags",
                          "nvptx-opt's flags, in place of each case's own");
Option<std::string> MoreFlags("add-flags",
                              "nvptx-opt's flags, after each case's own");
Option<unsigned> Threads("block-size",
                         "Threads in a block, for the files given (default 4)",
                         cl::init(Checks().Threads));
Option<unsigned> GridSize("grid-size",
                          "Blocks, for the files given (default 2)",
                          cl::init(Checks().Blocks));
cl::list<std::string>
    Without("without", cl::CommaSeparated,
            cl::desc("Features that the generator leaves out"), cl::cat(Ours));
Option<bool> Main("main",
                  "Run the main function of each file, which must return 0");
Option<std::string> Folder("findings",
                           "Where to save findings (default: findings)",
                           cl::init("findings"));
Option<bool> Stop("stop", "End the campaign at the first finding");
Option<bool> Shrink("shrink",
                    "Shrink each finding with llvm-reduce, into NAME.min.ll");
Option<bool> Gpu("gpu", "Also run the PTX on a GPU, and compare");
Option<bool> Print("print", "Print the case of --seed, and stop");
Option<bool> AnyInput("any-input", "The files may be illegal or undefined: "
                                   "allow rejection, and ignore values");
Option<bool> Quick("quick", "Leave out the slow checks, such as ptxas");
Option<std::string> Expect("expect",
                           "Succeed only on this kind of finding, as a test "
                           "for llvm-reduce",
                           cl::Hidden);

enum ExitStatus { Clean = 0, Found = 1, Failed = 2 };
ExitOnError ExitOnFailure("nvptx-fuzz: error: ", Failed);

} // namespace

static Recipe chosenRecipe() {
  Recipe Fixed{.MoreFlags = MoreFlags.empty() ? "" : " " + MoreFlags,
               .Without = {Without.begin(), Without.end()}};
  if (Flags.getNumOccurrences())
    Fixed.Flags = Flags;
  for (const std::string &Feature : Without)
    if (!is_contained(featureNames(), Feature))
      ExitOnFailure(createStringError("--without: '" + Feature +
                                      "' is not one of " +
                                      join(featureNames(), ", ")));
  return Fixed;
}

static Case readCase(const std::string &Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    ExitOnFailure(createFileError(Path, File.getError()));
  Case Subject = Case::fromText((*File)->getBuffer().str());
  Recipe Fixed = chosenRecipe();
  Subject.Flags = Fixed.Flags.value_or(Subject.Flags) + Fixed.MoreFlags;
  return Subject;
}

static Checks chosenChecks() {
  return {!AnyInput, !Quick, !Quick, Gpu, Timeout};
}

static Checks checksForFiles() {
  Checks Which = chosenChecks();
  Which.NamesStep = Expect.empty();
  Which.RunsMain = Main;
  Which.Threads = Threads;
  Which.Blocks = GridSize;
  return Which;
}

static void shrinkFile(const std::string &Path, const std::string &Program) {
  StringRef Stem = Path;
  Stem.consume_back(".ll");
  std::string Smaller = (Stem + ".min.ll").str();
  outs() << "shrinking into " << Smaller << '\n';
  outs().flush();
  ExitOnFailure(shrink(readCase(Path), checksForFiles(), Smaller, Program));
}

static ExitStatus replayFiles(const std::string &Program) {
  ExitStatus Status = Clean;
  for (const std::string &Path : Files) {
    Report R = replay(readCase(Path), checksForFiles());
    if (!Expect.empty())
      return R.signature() == Expect ? Clean : Found;
    outs() << Path << ": " << (R.Broken ? R.finding() : "no finding");
    if (!R.Broken && R.Detail[0])
      outs() << ", but the values were not judged: " << R.Detail.data();
    outs() << '\n';
    outs().flush();
    if (R.Broken && Shrink)
      shrinkFile(Path, Program);
    if (R.Broken)
      Status = Found;
  }
  return Status;
}

static ExitStatus campaign(const std::string &Program) {
  CampaignOptions Options{
      .FirstSeed = Seed,
      .Count = Seconds && !Count.getNumOccurrences() ? UINT64_MAX : Count,
      .Seconds = Seconds,
      .Jobs = hardware_concurrency(Jobs).compute_thread_count(),
      .ThoroughEvery = ThoroughEvery,
      .StopAtFinding = Stop,
      .Which = chosenChecks(),
      .Fixed = chosenRecipe(),
      .FindingsFolder = Folder,
      .Program = Program};
  std::vector<std::string> Saved = ExitOnFailure(runCampaign(Options, outs()));
  if (Shrink)
    for (const std::string &Path : Saved)
      shrinkFile(Path, Program);
  return Saved.empty() ? Clean : Found;
}

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Ours);
  if (!cl::ParseCommandLineOptions(
          Argc, Argv,
          "Checks nvptx-opt on generated kernels, or on the files given.\n"
          "Exits with 1 if there is a finding.\n",
          &errs()))
    return Failed;
  if (Print) {
    outs() << generateCase(Choices(Seed), chosenRecipe()).text();
    return Clean;
  }
  if (!Threads || Threads > 1024 || !GridSize)
    ExitOnFailure(createStringError(
        "--block-size takes 1 to 1024, and --grid-size at least 1"));
  if (Main && Files.empty())
    ExitOnFailure(createStringError("--main needs a file"));
  if (Gpu && !hasCudaDriver())
    ExitOnFailure(createStringError(
        "--gpu needs NVIDIA's driver, but libcuda.so.1 could not be loaded"));
  std::string Program = sys::fs::getMainExecutable(Argv[0], &Ours);
  return Files.empty() ? campaign(Program) : replayFiles(Program);
}
