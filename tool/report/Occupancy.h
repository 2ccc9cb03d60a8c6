#ifndef NVPTX_OPT_TOOL_REPORT_OCCUPANCY_H
#define NVPTX_OPT_TOOL_REPORT_OCCUPANCY_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace nvptxopt {

/// How much of one multiprocessor a kernel can fill.
struct Occupancy {
  uint64_t BlockThreads, Blocks, Warps, MaxWarps;
  /// What allows no further block: "warps", "blocks", "registers" or
  /// "shared_memory".
  llvm::StringRef LimitedBy;
};

/// `Sm` is 90 for sm_90a. There is no result for a GPU whose sizes are unknown.
/// `BlockThreads` must not be 0.
std::optional<Occupancy> occupancyOn(unsigned Sm, uint64_t BlockThreads,
                                     uint64_t Registers, uint64_t SharedBytes);

} // namespace nvptxopt

#endif
