#ifndef NVPTX_OPT_TOOL_DIFF_METRICS_H
#define NVPTX_OPT_TOOL_DIFF_METRICS_H

#include <cstdint>

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt::diff {

/// What the page charts. All three are counted in the IR.
struct Metrics {
  /// The size of the allocas whose size is fixed.
  uint64_t LocalBytes = 0;
  /// Loads, stores and atomics, and sides of a copy, in address space 0.
  uint64_t GenericAccesses = 0;
  uint64_t Instructions = 0;

  Metrics &operator+=(const Metrics &Other);
  bool operator==(const Metrics &) const = default;
};

Metrics measure(const llvm::Function &F);

} // namespace nvptxopt::diff

#endif
