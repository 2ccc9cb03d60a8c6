// The GPU's memory. Kernels see made-up addresses, never the host's, so every
// access is checked and every run of a module sees the same numbers.

#ifndef NVPTX_OPT_TOOL_FUZZ_MACHINE_MEMORY_H
#define NVPTX_OPT_TOOL_FUZZ_MACHINE_MEMORY_H

#include "tool/fuzz/machine/Launch.h"

#include <optional>

namespace nvptxopt::machine {

using Address = uint64_t;

/// The values are NVPTX's address spaces.
enum class Space : uint8_t {
  Generic = 0,
  Global = 1,
  Shared = 3,
  Constant = 4,
  Local = 5,
  Param = 101
};

std::optional<Space> modelledSpace(unsigned AddressSpace);
std::string nameOf(Space S);

/// As on a GPU, the spaces but global memory are windows of the generic space.
/// Each is 4 GiB long and as aligned, so an address in it fits 32 bits and is
/// the low word of its generic address. All the rest, null too, is global.
Space windowOf(Address Generic);
/// The generic address of an address in `S`. Offset 0 does not become null.
Address toGeneric(Address A, Space S);
/// A cast as in IR. One to the wrong space is poison, since it may be
/// speculated: it gives an address that traps when it is used.
Address castAddress(Address A, Space From, Space To);
/// Describes the cast that spoiled an address, if one did.
std::optional<std::string> wrongCastBehind(Address A);

struct Object {
  Bytes Content;
  bool ReadOnly = false;
  bool IsTexture = false;
  Address Start = 0;
};

/// The objects of one space, with gaps between them.
class Region {
public:
  explicit Region(Space S);

  /// The address has this alignment and no more, so that claiming more traps.
  Address add(Object New, uint64_t Alignment);
  /// Puts an object at offset 0, where a GPU has its first shared and its first
  /// constant variable. The region must be empty, and not global memory.
  Address addAtZero(Object New);
  /// The object that holds all of the range, or null.
  Object *find(Address A, uint64_t Size);
  /// Addresses are not reused until half of the window is spent, so a pointer
  /// to a dropped object traps.
  void keepFirst(size_t Count);

  std::vector<Object> &objects() { return Objects; }

private:
  std::vector<Object> Objects;
  Address First, Next;
};

/// The variables of a program, with their initial values.
struct Image {
  Region Global{Space::Global}, Constant{Space::Constant},
      Shared{Space::Shared};
  std::vector<Address> UninitializedShared;
  /// The variables in global memory that the host can see.
  std::map<std::string, Address> VisibleVariables;
};

} // namespace nvptxopt::machine

#endif
