#ifndef NVPTX_OPT_PASSES_ANALYSIS_BYTERANGE_H
#define NVPTX_OPT_PASSES_ANALYSIS_BYTERANGE_H

#include <algorithm>
#include <compare>
#include <cstdint>

namespace nvptxopt {

/// Byte offsets from `Begin` up to, but without, `End`. An end at `Far` or
/// `-Far` is open, and stays so in sums.
struct ByteRange {
  static constexpr int64_t Far = int64_t(1) << 40;

  int64_t Begin = 0, End = 0;

  static ByteRange all() { return {-Far, Far}; }
  static ByteRange first(uint64_t Count) {
    return {0, int64_t(std::min<uint64_t>(Count, Far))};
  }
  static ByteRange at(int64_t Offset) {
    return Offset > -Far && Offset < Far - 1 ? ByteRange{Offset, Offset + 1}
                                             : all();
  }

  auto operator<=>(const ByteRange &) const = default;

  bool empty() const { return End <= Begin; }
  int64_t size() const { return empty() ? 0 : End - Begin; }
  bool contains(ByteRange Other) const {
    return Other.empty() || (Begin <= Other.Begin && Other.End <= End);
  }
  bool overlaps(ByteRange Other) const { return !(*this & Other).empty(); }

  ByteRange operator&(ByteRange Other) const {
    return {std::max(Begin, Other.Begin), std::min(End, Other.End)};
  }
  /// The smallest range that holds both.
  ByteRange operator|(ByteRange Other) const {
    if (empty() || Other.empty())
      return empty() ? Other : *this;
    return {std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  /// Every sum of an offset from each.
  ByteRange operator+(ByteRange Other) const {
    if (empty() || Other.empty())
      return {};
    bool OpenBelow = Begin == -Far || Other.Begin == -Far;
    bool OpenAbove = End == Far || Other.End == Far;
    return {OpenBelow ? -Far : std::clamp(Begin + Other.Begin, -Far, Far - 1),
            OpenAbove ? Far : std::clamp(End + Other.End - 1, 1 - Far, Far)};
  }
};

} // namespace nvptxopt

#endif
