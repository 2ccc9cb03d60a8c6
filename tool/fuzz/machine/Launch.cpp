#include "tool/fuzz/machine/Launch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace nvptxopt::machine {

static std::string byteDifference(const Twine &Name, ArrayRef<uint8_t> Expected,
                                  ArrayRef<uint8_t> Actual) {
  if (Expected == Actual)
    return "";
  auto [Left, Right] = std::ranges::mismatch(Expected, Actual);
  if (Left == Expected.end() || Right == Actual.end())
    return "";
  size_t Word = alignDown(Left - Expected.begin(), 4);
  return (Name + " has the bytes " +
          toHex(Actual.drop_front(Word).take_front(4)) + " at offset " +
          Twine(Word) + ", not " +
          toHex(Expected.drop_front(Word).take_front(4)))
      .str();
}

std::string difference(const Outcome &Expected, const Outcome &Actual) {
  std::string Found;
  for (auto [I, Left, Right] : enumerate(Expected.Buffers, Actual.Buffers))
    if (Found.empty())
      Found = byteDifference("buffer " + Twine(I), Left, Right);
  // A variable may have been made internal, or renamed.
  for (const auto &[Name, Left] : Expected.Variables)
    if (Found.empty() && Actual.Variables.contains(Name))
      Found = byteDifference("'" + Name + "'", Left, Actual.Variables.at(Name));
  if (Found.empty() && Expected.SurfaceWrites != Actual.SurfaceWrites)
    Found = "the writes to surfaces differ";
  if (Found.empty() && Expected.Printed != Actual.Printed)
    Found =
        "it prints '" + Actual.Printed + "', not '" + Expected.Printed + "'";
  return Found;
}

} // namespace nvptxopt::machine
