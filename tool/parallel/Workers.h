#ifndef NVPTX_OPT_TOOL_PARALLEL_WORKERS_H
#define NVPTX_OPT_TOOL_PARALLEL_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace nvptxopt {

/// Shorter events are left out of a time trace.
constexpr unsigned TimeTraceMicroseconds = 100;

/// Calls `Task` with each index below `Count`, starting them in order on up to
/// `Jobs` threads (0: one for each core). The caller's thread gets index 0. If
/// a thread cannot start, the others do its share.
void runTasks(size_t Count, unsigned Jobs,
              llvm::function_ref<void(size_t)> Task);

/// Lets a signal handler run on this thread after its stack has overflowed.
void provideSignalStack();

} // namespace nvptxopt

#endif
