// A signal handler cannot remove a folder. So a signal only ends the programs,
// their callers unwind as after any failure, and the last workspace to go
// raises the signal again.

#include "tool/driver/Programs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

static std::atomic<int> PendingSignal = 0, OpenWorkspaces = 0;
/// A program that finds no free slot is waited for instead of being ended.
static std::array<std::atomic<pid_t>, 256> Running;

static void endIfClean() {
  if (int Signal = PendingSignal; Signal && !OpenWorkspaces) {
    std::signal(Signal, SIG_DFL);
    kill(getpid(), Signal);
  }
}

void endAfterCleanup(int Signal) {
  PendingSignal = Signal;
  for (pid_t Child : Running)
    if (Child)
      kill(Child, Signal);
  endIfClean();
}

Workspace::Workspace() { ++OpenWorkspaces; }

Workspace::~Workspace() {
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
  --OpenWorkspaces;
  endIfClean();
}

Expected<std::unique_ptr<Workspace>> Workspace::create() {
  std::unique_ptr<Workspace> Space(new Workspace);
  SmallString<128> Folder;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("nvptx-opt", Folder))
    return createStringError("cannot make a temporary folder: " +
                             Problem.message());
  Space->Folder = Folder.str();
  return Space;
}

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Error Workspace::write(const Twine &Name, StringRef Content) const {
  std::error_code Problem;
  raw_fd_ostream Out(path(Name), Problem);
  if (!Problem) {
    Out << Content;
    Out.close();
    Problem = Out.error();
    Out.clear_error();
  }
  return Problem ? createFileError(path(Name), Problem) : Error::success();
}

std::string Workspace::read(const Twine &Name) const {
  auto Buffer = MemoryBuffer::getFile(path(Name));
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

static Ending execute(ArrayRef<std::string> Command,
                      std::optional<ArrayRef<StringRef>> Environment,
                      ArrayRef<std::optional<StringRef>> Redirects) {
  std::vector<StringRef> Words(Command.begin(), Command.end());
  Ending Result = {-1};
  sys::ProcessInfo Child = sys::ExecuteNoWait(Words[0], Words, Environment,
                                              Redirects, 0, &Result.Failure);
  if (Child.Pid == sys::ProcessInfo::InvalidPid)
    return Result;
  auto *Slot = std::ranges::find_if(Running, [&](std::atomic<pid_t> &Each) {
    pid_t Free = 0;
    return Each.compare_exchange_strong(Free, Child.Pid);
  });
  if (PendingSignal)
    kill(Child.Pid, PendingSignal);
  Result.Status = sys::Wait(Child, std::nullopt, &Result.Failure).ReturnCode;
  if (Slot != Running.end())
    *Slot = 0;
  return Result;
}

Ending Workspace::run(ArrayRef<std::string> Command) const {
  return execute(Command, std::nullopt, {});
}

Ending Workspace::capture(ArrayRef<std::string> Command,
                          std::string &Printed) const {
  std::string Temporaries = "TMPDIR=" + Folder, Log = path("printed");
  std::vector<StringRef> Environment = {Temporaries};
  for (char **Entry = environ; *Entry; ++Entry)
    if (!StringRef(*Entry).starts_with("TMPDIR="))
      Environment.emplace_back(*Entry);
  // LLVM opens the file without emptying it.
  std::ignore = sys::fs::remove(Log);
  Ending Result = execute(Command, Environment, {"", Log, Log});
  Printed = read("printed");
  return Result;
}

} // namespace nvptxopt
