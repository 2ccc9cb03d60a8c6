// LLVM's readers trust their input, and its back end ends the process over what
// it cannot compile, while a library must leave its host running.
//
// LLVM's CrashRecoveryContext does not survive a stack overflow, and hands
// other threads' signals on without their details, which run times such as
// Julia's and Java's need. The handlers here are in place only while work is
// running.

#include "tool/nvvm/Recovery.h"
#include "tool/parallel/Workers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <pthread.h>
#include <utility>

using namespace llvm;

namespace nvptxopt {

namespace {

struct Attempt {
  function_ref<void()> Work;
  sigjmp_buf Exit;
  /// Empty after a success. A handler must not allocate.
  char Cause[512] = "";
};

/// Installs the handlers for as long as any thread has one of these.
class Handlers {
public:
  Handlers();
  Handlers(const Handlers &) = delete;
  ~Handlers();
};

} // namespace

constexpr int CrashSignals[] = {SIGSEGV, SIGBUS,  SIGILL,
                                SIGFPE,  SIGABRT, SIGTRAP};
/// As the executable's main thread has, whatever the caller's has.
constexpr size_t StackBytes = 8 << 20;

static std::mutex HandlerLock;
static unsigned HandlerUsers = 0;
static struct sigaction HostActions[NSIG];
/// Unlike a thread_local, a key is read without allocating on a host's thread.
static pthread_key_t AttemptKey;

constexpr uint64_t Unlimited = ~0ULL;
/// Limited only while the thread reads IR.
static thread_local uint64_t BytesLeft = Unlimited;

static void abandonAttempt(const char *Cause) {
  if (auto *Current = static_cast<Attempt *>(pthread_getspecific(AttemptKey))) {
    bool WasReading = std::exchange(BytesLeft, Unlimited) != Unlimited;
    std::snprintf(Current->Cause, sizeof Current->Cause, "%s: %s",
                  WasReading ? "the IR is corrupt or nested too deeply"
                             : "the compiler had to stop",
                  Cause);
    siglongjmp(Current->Exit, 1);
  }
}

void startReading(uint64_t InputBytes) {
  // Over ten times what the densest real bitcode needs.
  constexpr uint64_t Fixed = 1 << 30, PerInputByte = 1000;
  BytesLeft = Fixed + InputBytes * PerInputByte;
}

void stopReading() { BytesLeft = Unlimited; }

void countAllocation(uint64_t Bytes) {
  if (BytesLeft == Unlimited)
    return;
  if (Bytes > BytesLeft)
    abandonAttempt("it asks for too much memory");
  BytesLeft -= Bytes;
}

static void onSignal(int Signal, siginfo_t *Info, void *Context) {
  abandonAttempt(sigdescr_np(Signal));
  const struct sigaction &Host = HostActions[Signal];
  if (Host.sa_handler == SIG_DFL || Host.sa_handler == SIG_IGN) {
    sigaction(Signal, &Host, nullptr);
    raise(Signal);
  } else if (Host.sa_flags & SA_SIGINFO) {
    Host.sa_sigaction(Signal, Info, Context);
  } else {
    Host.sa_handler(Signal);
  }
}

static void onFatalError(void *, const char *Reason, bool) {
  abandonAttempt(Reason);
  std::fprintf(stderr, "LLVM ERROR: %s\n", Reason);
}

static void onOutOfMemory(void *, const char *, bool) {
  abandonAttempt("out of memory");
  std::abort();
}

Handlers::Handlers() {
  static std::once_flag KeyIsMade;
  std::call_once(KeyIsMade, pthread_key_create, &AttemptKey, nullptr);
  std::lock_guard Locked(HandlerLock);
  if (HandlerUsers++ != 0)
    return;
  struct sigaction Ours = {};
  Ours.sa_sigaction = onSignal;
  Ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (int Signal : CrashSignals) {
    sigaction(Signal, nullptr, &HostActions[Signal]);
    sigaction(Signal, &Ours, nullptr);
  }
  install_fatal_error_handler(onFatalError);
  install_bad_alloc_error_handler(onOutOfMemory);
}

Handlers::~Handlers() {
  std::lock_guard Locked(HandlerLock);
  if (--HandlerUsers != 0)
    return;
  remove_fatal_error_handler();
  remove_bad_alloc_error_handler();
  for (int Signal : CrashSignals) {
    // A handler that the host has installed meanwhile stays.
    struct sigaction Current = {};
    sigaction(Signal, nullptr, &Current);
    if (Current.sa_sigaction == onSignal)
      sigaction(Signal, &HostActions[Signal], nullptr);
  }
}

static void *attempt(void *Argument) {
  auto &Current = *static_cast<Attempt *>(Argument);
  // The host's other signals are for its own threads.
  sigset_t Blocked;
  sigfillset(&Blocked);
  for (int Signal : CrashSignals)
    sigdelset(&Blocked, Signal);
  pthread_sigmask(SIG_SETMASK, &Blocked, nullptr);
  provideSignalStack();
  pthread_setspecific(AttemptKey, &Current);
  if (sigsetjmp(Current.Exit, /*savemask=*/1) == 0) {
    try {
      Current.Work();
    } catch (const std::bad_alloc &) {
      abandonAttempt("out of memory");
    }
  }
  pthread_setspecific(AttemptKey, nullptr);
  return nullptr;
}

Error runRecoverably(function_ref<void()> Work) {
  Handlers Installed;
  Attempt Current = {Work};
  // llvm::thread would end the process if no thread can start.
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  pthread_t Thread;
  int Problem = pthread_create(&Thread, &Attributes, attempt, &Current);
  pthread_attr_destroy(&Attributes);
  if (Problem)
    return createStringError("cannot start a thread: " +
                             Twine(std::strerror(Problem)));
  pthread_join(Thread, nullptr);
  return *Current.Cause ? createStringError(Twine(Current.Cause))
                        : Error::success();
}

} // namespace nvptxopt
