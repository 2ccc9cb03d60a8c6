#include "tool/process/Run.h"
#include "tool/cli/Help.h"
#include "tool/driver/Diagnostics.h"
#include "tool/driver/Programs.h"
#include "tool/process/CrashGuard.h"
#include "tool/process/FileClashes.h"
#include "tool/process/Progress.h"
#include "tool/process/SaveFile.h"
#include "tool/wrap/Wrap.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"

#include <csignal>

using namespace llvm;

namespace nvptxopt {

static Status fail(Status Outcome, Error Problem) {
  printMessage(errs(), {DS_Error, "", toString(std::move(Problem))});
  return Outcome;
}

static Status save(const std::string &Path, StringRef Content) {
  if (Error Problem = saveFile(Path, Content))
    return fail(Status::Rejected, std::move(Problem));
  return Status::Done;
}

static Expected<std::unique_ptr<MemoryBuffer>> read(const std::string &Path) {
  // Not mapped: a file that shrinks meanwhile would end in a bus error.
  auto Buffer = Path == "-" ? MemoryBuffer::getSTDIN()
                            : MemoryBuffer::getFile(Path, /*IsText=*/false,
                                                    /*RequiresNull=*/true,
                                                    /*IsVolatile=*/true);
  if (!Buffer)
    return createStringError("cannot read '" + Path +
                             "': " + Buffer.getError().message());
  return std::move(*Buffer);
}

static bool wouldGarbleTerminal(const Config &Settings) {
  bool IsBinary = Settings.Emit == OutputKind::Bitcode ||
                  Settings.Emit >= OutputKind::Cubin;
  return IsBinary && !Settings.PrintPipeline && Settings.Output == "-" &&
         sys::Process::StandardOutIsDisplayed();
}

static Status saveResults(const Config &Settings, const Compilation &Result) {
  Status Outcome = Result.Outcome;
  for (const OutputFile &File : Result.SideFiles)
    Outcome = std::max(Outcome, save(File.Path, File.Content));
  if (Outcome != Status::Done)
    return Outcome;
  if (Settings.PrintPipeline)
    return save("-", Result.Output);
  return Settings.Emit == OutputKind::None
             ? Status::Done
             : save(Settings.Output, Result.Output);
}

static Status compileFiles(Config Settings, ArrayRef<std::string> Arguments) {
  if (wouldGarbleTerminal(Settings))
    return fail(Status::Usage,
                createStringError("not writing binary output to a terminal; "
                                  "use -S, --emit=ptx or -o FILE"));
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  std::vector<MemoryBufferRef> Inputs;
  for (const std::string &Path : Settings.Inputs) {
    if (Settings.PrintPipeline)
      break;
    auto File = read(Path);
    if (!File)
      return fail(Status::Rejected, File.takeError());
    Inputs.push_back(**File);
    Files.push_back(std::move(*File));
  }

  Settings.SkipTeardown = true;
  CrashGuard Guard(Settings, Arguments, Inputs);
  Settings.Passes.Link.GuardReading =
      std::bind_front(&CrashGuard::readLibrary, &Guard);
  Progress Meter(Settings);
  Compilation Result = compile(Settings, Inputs, Meter.log(), [&](Stage Next) {
    Guard.enter(Next);
    Meter.enter(Next);
  });
  Meter.finish();
  return saveResults(Settings, Result);
}

/// Signals that the caller has us ignore stay ignored.
static void cleanUpOn(std::initializer_list<int> Signals) {
  for (int Signal : Signals)
    if (std::signal(Signal, endAfterCleanup) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
}

static int serve(const std::vector<std::string> &Arguments) {
  Request Asked;
  Error Problem = parseCommandLine(Arguments).moveInto(Asked);
  if (!Problem && (Asked.What == Action::Compile || Asked.What == Action::Wrap))
    Problem = checkFileClashes(Asked);
  if (!Problem && Asked.What == Action::Wrap)
    return wrapClang(Asked);
  // A closed pipe or a file size limit is an error to report, not a reason to
  // die silently. The jobs of --wrap would inherit this.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(Problem ? fail(Status::Usage, std::move(Problem))
                          : Asked.What == Action::Compile
                              ? compileFiles(Asked.Settings, Asked.Options)
                              : save("-", helpText(Asked.What)));
}

int run(const std::vector<std::string> &Arguments) {
  cleanUpOn({SIGHUP, SIGINT, SIGTERM, SIGPIPE});
  CrashGuard::watchMemory();
  int Outcome = serve(Arguments);
  // LLVM would abort at exit over messages that nobody was there to read.
  errs().clear_error();
  return Outcome;
}

} // namespace nvptxopt
