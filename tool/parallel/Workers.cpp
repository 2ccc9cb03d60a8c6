#include "tool/parallel/Workers.h"

#include "llvm/Support/Threading.h"
#include "llvm/Support/TimeProfiler.h"

#include <atomic>
#include <csignal>
#include <pthread.h>
#include <vector>

using namespace llvm;

namespace nvptxopt {

/// As on the main thread, so that -j does not decide how deep code may nest.
constexpr unsigned StackBytes = 8 << 20;

/// Starts up to `Count` threads. LLVM's own end the process if one cannot
/// start.
static std::vector<pthread_t> startThreads(size_t Count,
                                           function_ref<void()> &Work) {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  auto Run = [](void *Given) -> void * {
    (*static_cast<function_ref<void()> *>(Given))();
    return nullptr;
  };
  std::vector<pthread_t> Started;
  for (pthread_t Thread; Started.size() < Count &&
                         pthread_create(&Thread, &Attributes, Run, &Work) == 0;)
    Started.push_back(Thread);
  pthread_attr_destroy(&Attributes);
  return Started;
}

void runTasks(size_t Count, unsigned Jobs, function_ref<void(size_t)> Task) {
  assert(Count > 0 && "the caller's thread always gets a task");
  std::atomic<size_t> Next = 1;
  auto TakeTasks = [&] {
    for (size_t Index = Next++; Index < Count; Index = Next++)
      Task(Index);
  };
  auto Work = [&, Tracing = timeTraceProfilerEnabled()] {
    provideSignalStack();
    if (Tracing)
      timeTraceProfilerInitialize(TimeTraceMicroseconds, "nvptx-opt");
    TakeTasks();
    if (Tracing)
      timeTraceProfilerFinishThread();
  };

  size_t Threads = std::min<size_t>(
      Count, hardware_concurrency(Jobs).compute_thread_count());
  function_ref<void()> EachWorker = Work;
  std::vector<pthread_t> Workers = startThreads(Threads - 1, EachWorker);
  Task(0);
  TakeTasks();
  for (pthread_t Worker : Workers)
    pthread_join(Worker, nullptr);
}

void provideSignalStack() {
  constexpr size_t Size = 256 << 10;
  static thread_local std::unique_ptr<char[]> Stack(new char[Size]);
  stack_t Description = {};
  // Sanitizers bring their own, and free it when the thread ends.
  sigaltstack(nullptr, &Description);
  if (!(Description.ss_flags & SS_DISABLE))
    return;
  Description = {.ss_sp = Stack.get(), .ss_flags = 0, .ss_size = Size};
  sigaltstack(&Description, nullptr);
}

} // namespace nvptxopt
