#include "tool/fuzz/machine/Memory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace nvptxopt::machine {

// An address holds, from the top: the target of a wrong cast, the window, and
// the offset in the space.
constexpr unsigned WrongCastShift = 56;
constexpr unsigned WindowShift = 40;
constexpr Address OffsetMask = UINT32_MAX;
constexpr uint64_t Gap = 4096;

std::optional<Space> modelledSpace(unsigned AddressSpace) {
  for (Space S : {Space::Generic, Space::Global, Space::Shared, Space::Constant,
                  Space::Local, Space::Param})
    if (AddressSpace == static_cast<unsigned>(S))
      return S;
  return std::nullopt;
}

std::string nameOf(Space S) {
  switch (S) {
  case Space::Generic:
    return "generic";
  case Space::Global:
    return "global";
  case Space::Shared:
    return "shared";
  case Space::Constant:
    return "constant";
  case Space::Local:
    return "local";
  case Space::Param:
    return "parameter";
  }
  return "";
}

static Address windowStart(Space S) {
  return static_cast<Address>(S) << WindowShift;
}

Space windowOf(Address Generic) {
  Space S = modelledSpace(Generic >> WindowShift).value_or(Space::Global);
  bool Inside = S != Space::Generic && Generic - windowStart(S) <= OffsetMask;
  return Inside ? S : Space::Global;
}

Address toGeneric(Address A, Space S) {
  return S == Space::Generic || S == Space::Global
             ? A
             : windowStart(S) + (A & OffsetMask);
}

static Space wrongCastTarget(Address A) {
  return modelledSpace(A >> WrongCastShift).value_or(Space::Generic);
}

Address castAddress(Address A, Space From, Space To) {
  if (From == To || wrongCastTarget(A) != Space::Generic)
    return A;
  A = toGeneric(A, From);
  if (To == Space::Generic)
    return A;
  if (windowOf(A) != To)
    return A | static_cast<Address>(To) << WrongCastShift;
  return To == Space::Global ? A : A & OffsetMask;
}

std::optional<std::string> wrongCastBehind(Address A) {
  Space Target = wrongCastTarget(A);
  if (Target == Space::Generic)
    return std::nullopt;
  Address Original = A & llvm::maskTrailingOnes<Address>(WrongCastShift);
  return "a " + nameOf(windowOf(Original)) + " pointer was cast to " +
         nameOf(Target) + " memory";
}

// Each space starts at another offset, so that an address of one is not by
// chance valid in the next.
Region::Region(Space S)
    : First((S == Space::Global ? windowStart(S) : 0) +
            (static_cast<Address>(S) << 24)),
      Next(First) {}

Address Region::add(Object New, uint64_t Alignment) {
  New.Start = llvm::alignTo(Next, 2 * Alignment) + Alignment;
  Next = New.Start + New.Content.size() + Gap;
  return Objects.emplace_back(std::move(New)).Start;
}

Address Region::addAtZero(Object New) {
  assert(Objects.empty() && First <= OffsetMask && "offset 0 is not free");
  Next = std::max(Next, New.Content.size() + Gap);
  return Objects.emplace_back(std::move(New)).Start = 0;
}

void Region::keepFirst(size_t Count) {
  Objects.resize(Count);
  if (Next - First > OffsetMask / 2)
    Next = Count ? Objects.back().Start + Objects.back().Content.size() + Gap
                 : First;
}

Object *Region::find(Address A, uint64_t Size) {
  auto After = llvm::partition_point(
      Objects, [A](const Object &O) { return O.Start <= A; });
  if (After == Objects.begin())
    return nullptr;
  Object &Found = *std::prev(After);
  uint64_t Limit = Found.Content.size();
  return Size <= Limit && A - Found.Start <= Limit - Size ? &Found : nullptr;
}

} // namespace nvptxopt::machine
