#include "tool/process/CrashGuard.h"
#include "tool/driver/Diagnostics.h"
#include "tool/parallel/Workers.h"
#include "tool/process/SaveFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <cstring>
#include <fstream>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

/// Reading may take this much, plus so much for each byte of input: about ten
/// times what the densest real bitcode needs.
constexpr uint64_t ReadingBytes = 1 << 30, ReadingBytesPerByte = 400;
constexpr uint64_t ReadingSeconds = 3, BytesPerReadingSecond = 500'000;

constexpr int CrashSignals[] = {SIGSEGV, SIGBUS,  SIGILL,   SIGFPE,
                                SIGABRT, SIGTRAP, SIGVTALRM};

static CrashGuard *Active = nullptr;

static void handleSignal(int Signal, void (*Handler)(int)) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  Action.sa_flags = SA_ONSTACK | SA_NODEFER;
  sigaction(Signal, &Action, nullptr);
}

CrashGuard::CrashGuard(const Config &Settings, ArrayRef<std::string> Arguments,
                       ArrayRef<MemoryBufferRef> Inputs)
    : Settings(Settings), Arguments(Arguments), Inputs(Inputs) {
  assert(!Active && "a process has one set of signal handlers");
  Active = this;
  getrlimit(RLIMIT_DATA, &UsualMemoryLimit);
  provideSignalStack();
  for (int Signal : CrashSignals)
    handleSignal(Signal, onSignal);
  install_fatal_error_handler(onFatalError);
}

CrashGuard::~CrashGuard() {
  liftCaps();
  remove_fatal_error_handler();
  for (int Signal : CrashSignals)
    handleSignal(Signal, SIG_DFL);
  Active = nullptr;
}

void CrashGuard::enter(Stage Next) {
  Current = Next;
  if (Next == Stage::Reading) {
    BeingRead = "'" + join(Settings.Inputs, "', '") + "'";
    startReading(Inputs);
  } else if (Reading) {
    stopReading();
  }
}

void CrashGuard::readLibrary(MemoryBufferRef Library,
                             function_ref<void()> Read) {
  assert(!Reading && "libraries are linked after the inputs have been read");
  BeingRead = ("the library '" + Library.getBufferIdentifier() + "'").str();
  startReading(Library);
  Read();
  stopReading();
}

/// Returns what already counts against RLIMIT_DATA, which limits the total.
static uint64_t dataBytesInUse() {
  constexpr unsigned DataField = 5;
  std::ifstream Statistics("/proc/self/statm");
  uint64_t Pages = 0;
  for (unsigned Field = 0; Field <= DataField; ++Field)
    Statistics >> Pages;
  return Pages * sys::Process::getPageSizeEstimate();
}

void CrashGuard::startReading(ArrayRef<MemoryBufferRef> Files) {
  Reading = true;
  uint64_t Size = 0;
  for (MemoryBufferRef File : Files)
    Size += File.getBufferSize();
  rlimit Memory = UsualMemoryLimit;
  Memory.rlim_cur =
      std::min<rlim_t>(Memory.rlim_cur, dataBytesInUse() + ReadingBytes +
                                            Size * ReadingBytesPerByte);
  // A sanitizer maps memory of its own, and aborts if it cannot.
  if (LLVM_ADDRESS_SANITIZER_BUILD + LLVM_THREAD_SANITIZER_BUILD == 0)
    setrlimit(RLIMIT_DATA, &Memory);
  itimerval Time = {};
  Time.it_value.tv_sec = ReadingSeconds + Size / BytesPerReadingSecond;
  setitimer(ITIMER_VIRTUAL, &Time, nullptr);
}

void CrashGuard::stopReading() {
  liftCaps();
  Reading = false;
}

void CrashGuard::liftCaps() const {
  itimerval Never = {};
  setrlimit(RLIMIT_DATA, &UsualMemoryLimit);
  setitimer(ITIMER_VIRTUAL, &Never, nullptr);
}

void CrashGuard::onSignal(int Signal) {
  if (Active->Settings.AbortOnCrash && !Active->Reading) {
    handleSignal(Signal, SIG_DFL);
    raise(Signal);
  }
  Active->die(Status::InternalError,
              Signal == SIGVTALRM ? "it takes too long" : strsignal(Signal));
}

void CrashGuard::watchMemory() {
  install_bad_alloc_error_handler(onOutOfMemory);
  install_out_of_memory_new_handler();
}

void CrashGuard::onOutOfMemory(void *, const char *, bool) {
  if (!Active) {
    errs() << "nvptx-opt: error: out of memory\n";
    _exit(static_cast<int>(Status::Rejected));
  }
  rlimit InForce, AddressSpace;
  getrlimit(RLIMIT_DATA, &InForce);
  getrlimit(RLIMIT_AS, &AddressSpace);
  // Only reaching our own cap shows that the input is at fault.
  if (InForce.rlim_cur >=
      std::min(Active->UsualMemoryLimit.rlim_cur, AddressSpace.rlim_cur))
    Active->Reading = false;
  Active->liftCaps();
  Active->die(Status::Rejected, "out of memory");
}

/// Puts a failure of instruction selection in the user's terms.
static std::string explain(StringRef Reason) {
  if (!Reason.consume_front("Cannot select: "))
    return Reason.trim().str();
  // The rest is a dump of the selection graph; one word of it names the cause.
  SmallVector<StringRef> Match;
  Regex("(intrinsic %|= )([A-Za-z0-9_.:]+)").match(Reason, &Match);
  return "this target has no instruction for '" +
         (Match.empty() ? "an operation" : Match[2].str()) +
         "'; a newer -mcpu or -mattr=+ptxNN may have one";
}

void CrashGuard::onFatalError(void *, const char *Reason, bool IsInternal) {
  // A fatal error is how the back end refuses what it cannot compile.
  bool IsOurs = IsInternal && Active->Current != Stage::GeneratingCode;
  Active->die(IsOurs ? Status::InternalError : Status::Rejected,
              explain(Reason));
}

/// Both pass managers record the running pass and function for crash reports.
static std::string currentActivity() {
  const auto *Innermost =
      static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
  if (!Innermost)
    return "";
  std::string Text;
  raw_string_ostream Out(Text);
  Innermost->print(Out);
  Text[0] = toLower(Text[0]);
  return "while " + StringRef(Text).trim().str() + ": ";
}

static std::string shellWord(StringRef Word) {
  std::string Quoted = "'";
  for (char Letter : Word)
    Quoted += Letter == '\'' ? "'\\''" : std::string(1, Letter);
  return Quoted + "'";
}

std::string CrashGuard::saveReproducer() const {
  SmallString<128> Folder;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("nvptx-opt-crash", Folder))
    return "no reproducer could be saved: " + Problem.message();
  std::ignore = sys::fs::make_absolute(Folder);

  std::string Command = shellWord(sys::fs::getMainExecutable("", nullptr));
  for (auto [Index, Input] : enumerate(Inputs)) {
    std::string Copy = (Folder + "/input" + Twine(Index + 1)).str();
    consumeError(saveFile(Copy, Input.getBuffer()));
    Command += " " + shellWord(Copy);
  }
  for (const std::string &Argument : Arguments)
    Command += " " + shellWord(Argument);
  // The last -o wins, and keeps a replay from touching the user's output.
  Command +=
      " -o " +
      shellWord(
          (Folder + "/output" + sys::path::extension(Settings.Output)).str());
  // Libraries and other files may be named from the folder that we ran in.
  SmallString<128> Here;
  if (!sys::fs::current_path(Here))
    Command = "cd " + shellWord(Here) + " && " + Command;
  std::string Script = (Folder + "/command.sh").str();
  consumeError(saveFile(Script, Command + "\n"));
  return "this is a fault in nvptx-opt; to repeat it, run: sh " +
         shellWord(Script);
}

void CrashGuard::die(Status Outcome, const std::string &Cause) const {
  static std::atomic<int> ExitStatus = 0;
  static thread_local bool Dying = false;
  if (Reading)
    Outcome = Status::Rejected;
  if (std::exchange(Dying, true))
    _exit(ExitStatus);
  // Of several threads that fail, the first reports and ends the process.
  if (int None = 0; !ExitStatus.compare_exchange_strong(None, int(Outcome)))
    for (;;)
      pause();
  // The heap may be damaged or locked, so the report may never finish.
  handleSignal(SIGALRM, [](int) { _exit(ExitStatus); });
  alarm(5);

  printMessage(errs(), {DS_Error, "",
                        Reading ? "cannot read " + BeingRead +
                                      ": the IR is corrupt or nested too "
                                      "deeply (" +
                                      Cause + ")"
                                : currentActivity() + Cause});
  if (Outcome == Status::InternalError && Settings.AbortOnCrash)
    std::abort();
  if (Outcome == Status::InternalError)
    printMessage(errs(), {DS_Note, "", saveReproducer()});
  _exit(ExitStatus);
}

} // namespace nvptxopt
