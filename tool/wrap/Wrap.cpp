// --wrap asks clang for its jobs with -###, and runs them in clang's order.
// Each job that would write PTX becomes two: clang's frontend, and this
// executable. All others stay as they are, so the host and the device agree as
// they would without us, on the SDK's version and on the names of static
// kernels.

#include "tool/wrap/Wrap.h"
#include "tool/cli/Settle.h"
#include "tool/driver/Compile.h"
#include "tool/driver/Diagnostics.h"
#include "tool/driver/Programs.h"
#include "tool/driver/Ptxas.h"
#include "tool/wrap/DeviceJob.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

static int fail(Status Outcome, const Twine &Text) {
  printMessage(errs(), {DS_Error, "", Text.str()});
  return static_cast<int>(Outcome);
}

static int replaceProcess(Command Whole) {
  std::vector<char *> Words;
  for (std::string &Word : Whole)
    Words.push_back(Word.data());
  Words.push_back(nullptr);
  execv(Words[0], Words.data());
  return fail(Status::Rejected,
              "cannot run '" + Whole[0] + "': " + sys::StrError());
}

static std::string ownPath() { return sys::fs::getMainExecutable("", nullptr); }

namespace {

class Wrapper {
public:
  Wrapper(const Request &Asked, const Command &Clang, const Workspace &Space)
      : Asked(Asked), Clang(Clang), Space(Space) {}

  /// The exit status, or nothing if the command is for clang alone.
  std::optional<int> run();

private:
  bool has(StringRef Flag) const { return is_contained(Clang, Flag); }
  Command clangWith(ArrayRef<std::string> Flags) const;
  int warnOfClangsCode(const Twine &Reason) const;
  std::vector<Command> rewrite(std::vector<Command> Jobs) const;
  int runJob(Command Job) const;

  const Request &Asked;
  const Command &Clang;
  const Workspace &Space;
};

} // namespace

/// The flags go ahead of any `--`, after which all words are inputs.
Command Wrapper::clangWith(ArrayRef<std::string> Flags) const {
  Command Whole = Clang;
  Whole.insert(find(Whole, "--"), Flags.begin(), Flags.end());
  return Whole;
}

int Wrapper::warnOfClangsCode(const Twine &Reason) const {
  DiagnosticLog Log(Asked.Settings, errs());
  Log.report({DS_Warning, "",
              ("--wrap compiles no device code here, since " + Reason).str()});
  return static_cast<int>(Log.failed() ? Status::Rejected : Status::Done);
}

std::vector<Command> Wrapper::rewrite(std::vector<Command> Jobs) const {
  std::vector<Command> Rewritten;
  bool HasLinesOnly = false;
  for (auto [Index, Job] : enumerate(Jobs)) {
    if (is_contained(Job, "--gpu-name") && is_contained(Job, "--output-file")) {
      // We write line tables as directives, and ptxas -g would miss the DWARF.
      if (HasLinesOnly && is_contained(Job, "-g")) {
        *find(Job, "-g") = "-lineinfo";
        Job.emplace_back("-O0");
      }
      append_range(Job, requestedPtxasFlags(Asked.Settings));
    }
    if (!writesPtx(Job)) {
      Rewritten.push_back(Job);
      continue;
    }
    HasLinesOnly = is_contained(Job, "-debug-info-kind=line-tables-only");
    Command Ours = {ownPath()};
    append_range(
        Ours, splitDeviceJob(Job, Space.path("device" + Twine(Index) + ".bc")));
    // The user's options come last, and win.
    copy_if(Asked.Options, std::back_inserter(Ours), [](StringRef Option) {
      return !Option.starts_with("-Xptxas=") &&
             !Option.starts_with("-maxrregcount=");
    });
    append_values(Rewritten, Job, Ours);
  }
  return Rewritten;
}

int Wrapper::runJob(Command Job) const {
  if (ErrorOr<std::string> Found = sys::findProgramByName(Job[0]))
    Job[0] = *Found;
  Ending End = Space.run(Job);
  // As clang does, this trusts compilers to have explained themselves.
  bool IsCompiler = Job == Clang || Job[0] == ownPath() ||
                    (Job.size() > 1 && StringRef(Job[1]).starts_with("-cc1"));
  if (End.Status == 0 || (End.Status > 0 && IsCompiler))
    return End.Status;
  std::string How = End.Status < 0
                        ? ": " + End.Failure
                        : " with exit code " + std::to_string(End.Status) +
                              " (use -v to see invocation)";
  printMessage(errs(),
               {DS_Error, sys::path::filename(Clang[0]).str(),
                sys::path::filename(Job[0]).str() + " command failed" + How});
  // clang gives 1 for a signal, and for the 255 with which ptxas fails.
  constexpr int HighestPlainStatus = 128;
  return End.Status < 0 || End.Status > HighestPlainStatus ? 1 : End.Status;
}

std::optional<int> Wrapper::run() {
  // clang decides on colours by its standard error, which is captured here.
  Command Query = {"-###"};
  if (errs().has_colors() && none_of(Clang, [](StringRef Word) {
        return Word.starts_with("-f") && Word.contains("color");
      }))
    Query.emplace_back("-fcolor-diagnostics");
  std::string Printed;
  if (Space.capture(clangWith(Query), Printed).Status != 0) {
    // Usually the command is wrong, and clang says why.
    int Own = runJob(Clang);
    return Own ? Own : warnOfClangsCode("'" + Clang[0] + "' is not clang");
  }

  ClangPlan Plan = readClangPlan(Printed);
  auto DeviceJobs = count_if(Plan.Jobs, writesPtx);
  if (any_of(Plan.Jobs, defersToLinker))
    if (int Failed = warnOfClangsCode("-foffload-lto leaves it to the linker"))
      return Failed;
  if (DeviceJobs == 0)
    return std::nullopt;
  if (StringRef Single = optionForOneGpu(Asked.Settings);
      DeviceJobs > 1 && !Single.empty())
    return fail(Status::Usage,
                Single + " describes one file for one GPU, and clang has " +
                    Twine(DeviceJobs) + " device compiles");

  bool IsDryRun = has("-###"), IsVerbose = IsDryRun || has("-v");
  errs() << (IsVerbose ? Plan.Banner : "") << Plan.Messages;
  // Only the driver writes this entry of a compilation database.
  if (!IsDryRun &&
      any_of(Clang, [](StringRef Word) { return Word.starts_with("-MJ"); }))
    Space.capture(clangWith({"-fdriver-only"}), Printed);
  for (const Command &Job : rewrite(Plan.Jobs)) {
    if (IsVerbose)
      errs() << spellJob(Job);
    if (IsDryRun || has("-fdriver-only"))
      continue;
    if (int Failed = runJob(Job))
      return Failed;
  }
  return 0;
}

int wrapClang(const Request &Asked) {
  Command Clang = Asked.Wrapped;
  ErrorOr<std::string> Found =
      Clang[0].empty()
          ? std::make_error_code(std::errc::no_such_file_or_directory)
          : sys::findProgramByName(Clang[0]);
  if (!Found || !sys::fs::can_execute(*Found))
    return fail(Status::Rejected,
                "--wrap: there is no program '" + Clang[0] + "'");
  Clang[0] = *Found;

  std::unique_ptr<Workspace> Space;
  if (Error Problem = Workspace::create().moveInto(Space))
    return fail(Status::Rejected, toString(std::move(Problem)));
  if (std::optional<int> Done = Wrapper(Asked, Clang, *Space).run())
    return *Done;
  Space.reset();
  return replaceProcess(Clang);
}

} // namespace nvptxopt
