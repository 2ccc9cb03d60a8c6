#include "tool/report/Occupancy.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace nvptxopt {

namespace {

/// The most that one multiprocessor holds at a time.
struct Multiprocessor {
  unsigned Sm;
  uint64_t Warps, Blocks, SharedKiB;
};

} // namespace

constexpr Multiprocessor Multiprocessors[] = {
    {70, 64, 32, 96},   {72, 64, 32, 96},   {75, 32, 16, 64},
    {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {88, 48, 16, 100},  {89, 48, 24, 100},  {90, 64, 32, 228},
    {100, 64, 32, 228}, {101, 48, 24, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100}};

constexpr uint64_t WarpThreads = 32;

/// The register file has four parts, and a warp's registers lie in one of them.
static uint64_t warpsThatFit(uint64_t Registers) {
  constexpr uint64_t Parts = 4, RegistersInPart = 16384, Unit = 256;
  uint64_t ForWarp = alignTo(Registers * WarpThreads, Unit);
  return Parts * (RegistersInPart / std::max(ForWarp, Unit));
}

/// From sm_80 on, the system keeps 1 KiB of each block's shared memory.
static uint64_t sharedBytesOfBlock(unsigned Sm, uint64_t Declared) {
  return Sm >= 80 ? alignTo(Declared + 1024, 128) : alignTo(Declared, 256);
}

std::optional<Occupancy> occupancyOn(unsigned Sm, uint64_t BlockThreads,
                                     uint64_t Registers, uint64_t SharedBytes) {
  assert(BlockThreads && "a block has threads");
  const auto *Has =
      find_if(Multiprocessors, [&](const auto &Each) { return Each.Sm == Sm; });
  if (Has == std::end(Multiprocessors))
    return std::nullopt;
  uint64_t BlockWarps = divideCeil(BlockThreads, WarpThreads);
  uint64_t Shared = std::max<uint64_t>(sharedBytesOfBlock(Sm, SharedBytes), 1);
  // Of equal limits the first is named, since easing a later one gains nothing.
  std::pair<uint64_t, StringRef> Limits[] = {
      {Has->Warps / BlockWarps, "warps"},
      {Has->Blocks, "blocks"},
      {warpsThatFit(Registers) / BlockWarps, "registers"},
      {Has->SharedKiB * 1024 / Shared, "shared_memory"}};
  auto [Blocks, LimitedBy] = *min_element(Limits, less_first());
  return Occupancy{BlockThreads, Blocks, Blocks * BlockWarps, Has->Warps,
                   LimitedBy};
}

} // namespace nvptxopt
