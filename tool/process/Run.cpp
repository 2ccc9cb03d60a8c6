#include "tool/process/Run.h"
#include "tool/cli/Help.h"
#include "tool/driver/Diagnostics.h"
#include "tool/process/CrashGuard.h"
#include "tool/process/Progress.h"
#include "tool/process/SaveFile.h"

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
                  Settings.Emit == OutputKind::Cubin;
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

Status run(const std::vector<std::string> &Arguments) {
  // A closed pipe is an error to report, not a reason to die silently.
  std::signal(SIGPIPE, SIG_IGN);
  Expected<Request> Parsed = parseCommandLine(Arguments);
  Status Outcome = !Parsed ? fail(Status::Usage, Parsed.takeError())
                   : Parsed->What == Action::Compile
                       ? compileFiles(Parsed->Settings, Parsed->Options)
                       : save("-", helpText(Parsed->What));
  // LLVM would abort at exit over messages that nobody was there to read.
  errs().clear_error();
  return Outcome;
}

} // namespace nvptxopt
