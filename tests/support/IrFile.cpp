#include "tests/support/IrFile.h"
#include "tests/support/LaunchLine.h"
#include "tests/support/PassFixture.h"
#include "tool/cli/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptxopt::test {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

namespace {

struct IrFile {
  std::string Path, Text;

  /// What follows `; Key:` on each line that starts so.
  std::vector<std::string> directives(StringRef Key) const {
    std::vector<std::string> Found;
    for (StringRef Line : split(Text, '\n'))
      if (Line.consume_front("; ") && Line.consume_front(Key) &&
          Line.consume_front(":"))
        Found.push_back(Line.trim().str());
    return Found;
  }
  bool has(StringRef Word) const {
    return StringRef(Text).contains(("; " + Word).str());
  }
};

/// The fixture adds its checks of the claimed change and of a second run.
struct PassRun : PassFixture {
  explicit PassRun(const Config &Settings) : PassFixture(*Settings.Pipeline) {
    GpuTarget Target =
        Settings.Cpu.empty() ? Options.Target : GpuTarget{Settings.Cpu};
    Options = Settings.Passes;
    Options.Target = Target;
  }
  void TestBody() override {}
  using PassFixture::run;
};

} // namespace

static Arguments wordsOf(const IrFile &File, StringRef Line) {
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  Arguments Result;
  for (StringRef Word : Words) {
    auto [Before, After] = Word.split("%S");
    Result.push_back(
        Before == Word
            ? Word.str()
            : (Before + sys::path::parent_path(File.Path) + After).str());
  }
  return Result;
}

static AssertionResult checkRefusal(const ToolResult &Run,
                                    ArrayRef<std::string> Wanted) {
  for (const std::string &Words : Wanted)
    if (Run.Status != 1 || !StringRef(Run.Messages).contains(Words))
      return AssertionFailure()
             << "wanted an error with '" << Words << "', got status "
             << Run.Status << ": " << Run.Messages;
  return AssertionSuccess();
}

static AssertionResult checkPasses(const IrFile &File, const Config &Settings) {
  PassResult Result = PassRun(Settings).run(File.Text);
  if (File.has("UNCHANGED") != (Result.Before == Result.After))
    return AssertionFailure() << "the passes left:\n" << Result.After;
  return AssertionSuccess();
}

static AssertionResult checkPtx(const std::string &Ptx,
                                const Config &Settings) {
  if (!hasCudaToolkit())
    return AssertionSuccess();
  ToolResult Cubin =
      assemble(Ptx, Settings.Relocatable ? Arguments{"-c"} : Arguments{});
  return Cubin.Status ? AssertionFailure() << Cubin.Messages << Ptx
                      : AssertionSuccess();
}

static AssertionResult holdsWith(const IrFile &File, const Arguments &Given) {
  Arguments Flags = Given;
  Flags.push_back(File.Path);
  if (!is_contained(Flags, "-S"))
    Flags.emplace_back("--emit=ptx");
  Expected<Request> Parsed = parseCommandLine(Flags);
  if (!Parsed)
    return AssertionFailure() << toString(Parsed.takeError());
  const Config &Settings = Parsed->Settings;

  // A crash saves its inputs in the temporary folder.
  TempDir Scratch;
  Flags.insert(Flags.begin(), {"TMPDIR=" + Scratch.path(""), toolPath()});
  ToolResult Run = runProgram("env", Flags);
  if (File.has("ERROR:"))
    return checkRefusal(Run, File.directives("ERROR"));
  if (Run.Status != 0)
    return AssertionFailure()
           << "status " << Run.Status << ": " << Run.Messages;
  if (File.has("CHECK"))
    if (AssertionResult Shape = matchesChecks(Run.Output, File.Text); !Shape)
      return Shape;
  for (const std::string &Line : File.directives("LAUNCH"))
    if (Settings.Emit == OutputKind::Ptx)
      if (AssertionResult Values =
              launchHolds(Line, Run.Output, File.Text, Given);
          !Values)
        return Values;
  if (Settings.Emit == OutputKind::Ptx)
    return checkPtx(Run.Output, Settings);
  return Settings.Pipeline ? checkPasses(File, Settings) : AssertionSuccess();
}

AssertionResult holds(const std::string &Path, const Arguments &MoreFlags) {
  IrFile File = {Path, readFile(Path)};
  if (!File.has("FLAGS:"))
    return AssertionFailure() << Path << " has no FLAGS line";
  for (const std::string &Line : File.directives("FLAGS")) {
    Arguments Flags = wordsOf(File, Line);
    append_range(Flags, MoreFlags);
    if (AssertionResult Result = holdsWith(File, Flags); !Result)
      return Result << "\nin " << Path << " with the flags '" << Line << "'";
  }
  return AssertionSuccess();
}

std::string testPath(const std::string &Relative) {
  return inputPath("../tests/" + Relative);
}

std::vector<std::string> irFilesIn(const std::string &Folder) {
  std::vector<std::string> Files;
  std::string Root = testPath(Folder + "/");
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator File(Root, Problem), End;
       File != End && !Problem; File.increment(Problem))
    // As in LLVM's tests, a folder named Inputs holds what the tests refer to.
    if (StringRef Path = File->path();
        Path.ends_with(".ll") && !Path.contains("/Inputs/"))
      Files.push_back(Path.drop_front(Root.size()).str());
  sort(Files);
  return Files;
}

std::string testName(const testing::TestParamInfo<std::string> &Info) {
  std::string Name = StringRef(Info.param).rsplit('.').first.str();
  std::ranges::replace_if(
      Name, [](char Letter) { return !isAlnum(Letter); }, '_');
  return Name;
}

} // namespace nvptxopt::test
