// The part of the machine that stands in for the driver's own functions.

#include "tool/fuzz/machine/Machine.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>
#include <cstring>

using namespace llvm;

namespace nvptxopt::machine {

constexpr uint64_t HeapSize = 8 << 20, HeapAlignment = 16;
constexpr size_t MaxPrinted = 16 << 20, MaxWidth = 1 << 12;

StringRef Machine::stringAt(Address A) {
  constexpr Access Byte{1, Space::Generic, Use::Read, 0};
  size_t Size = 0;
  while (*locate(A + Size, Byte))
    ++Size;
  return {reinterpret_cast<const char *>(locate(A, Byte)), Size};
}

template <typename T> static T takeArgument(Machine &Gpu, Address &Next) {
  T Value;
  Next = alignTo(Next, sizeof(T)) + sizeof(T);
  std::memcpy(
      &Value,
      Gpu.locate(Next - sizeof(T), {sizeof(T), Space::Generic, Use::Read,
                                    ConstantLog2<sizeof(T)>()}),
      sizeof(T));
  return Value;
}

template <typename T>
static void append(std::string &To, const Twine &Format, int Width,
                   int Precision, T Value) {
  raw_string_ostream(To) << format(Format.str().c_str(), Width, Precision,
                                   Value);
}

/// `Format` starts after a `%`. Returns the number of arguments that it took.
unsigned Machine::printOne(StringRef &Format, Address &Next) {
  unsigned Taken = 1;
  auto TakeAll = [&](StringRef Set) {
    StringRef Front = Format.take_front(Format.find_first_not_of(Set));
    Format = Format.drop_front(Front.size());
    return Front;
  };
  auto TakeNumber = [&] {
    int Number = 0;
    if (Format.consume_front("*")) {
      ++Taken;
      Number = takeArgument<int32_t>(*this, Next);
    } else {
      TakeAll("0123456789").getAsInteger(10, Number);
    }
    return std::clamp<int>(Number, -static_cast<int>(MaxWidth), MaxWidth);
  };
  StringRef Flags = TakeAll("-+ #0");
  int Width = TakeNumber();
  int Precision = Format.consume_front(".") ? TakeNumber() : -1;
  StringRef Length = TakeAll("hlzjt"), Kind = Format.take_front();
  Format = Format.substr(1);
  auto Print = [&](auto Value, StringRef Size = "") {
    append(Result.Printed, "%" + Flags + "*.*" + Size + Kind, Width, Precision,
           Value);
  };
  auto IsOneOf = [&](StringRef Set) {
    return !Kind.empty() && Set.contains(Kind);
  };

  if (IsOneOf("diouxX") && !Length.ltrim('h').empty())
    Print(takeArgument<long long>(*this, Next), "ll");
  else if (IsOneOf("cdiouxX") && Length.ltrim('h').empty())
    Print(takeArgument<int>(*this, Next), Length);
  else if (IsOneOf("aAeEfFgG"))
    Print(takeArgument<double>(*this, Next));
  else if (IsOneOf("p"))
    Print(std::bit_cast<void *>(takeArgument<Address>(*this, Next)));
  else if (!IsOneOf("s"))
    stop(Ending::NotSupported, "the printf conversion '" + Kind + "'");
  else if (auto Text = takeArgument<Address>(*this, Next))
    Print(stringAt(Text).data());
  else
    Print(static_cast<const char *>("(null)"));
  return Taken;
}

/// As on a GPU, the result is the number of arguments.
uint64_t Machine::print(Address FormatAddress, Address Next) {
  if (!FormatAddress)
    return -1;
  unsigned Taken = 0;
  for (StringRef Format = stringAt(FormatAddress); !Format.empty();) {
    if (Result.Printed.size() > MaxPrinted)
      stop(Ending::OutOfSteps, "the kernel prints too much");
    if (Format.consume_front("%") && !Format.starts_with("%")) {
      Taken += printOne(Format, Next);
    } else {
      Result.Printed += Format.front();
      Format = Format.drop_front();
    }
  }
  return Taken;
}

Address Machine::allocateOnHeap(uint64_t Size) {
  if (Size > HeapSize - HeapInUse)
    return 0;
  HeapInUse += Size;
  StepsLeft -= std::min(StepsLeft, Size / 64);
  Address A = Variables.Global.add({Bytes(Size, Garbage)}, HeapAlignment);
  OnHeap.insert(A);
  return A;
}

void Machine::freeOnHeap(Address A) {
  if (!A)
    return;
  if (!OnHeap.erase(A))
    stop(Ending::Trapped, "a call to free with no block of the heap");
  HeapInUse -= std::exchange(Variables.Global.find(A, 0)->Content, {}).size();
}

uint64_t Machine::callSystem(StringRef Name, ArrayRef<uint64_t> Operands) {
  if (Name == "vprintf" && Operands.size() == 2)
    return print(Operands[0], Operands[1]);
  if (Name == "malloc" && Operands.size() == 1)
    return allocateOnHeap(Operands[0]);
  if (Name == "free" && Operands.size() == 1)
    freeOnHeap(Operands[0]);
  else if (Name == "__assertfail" && Operands.size() == 5)
    stop(Ending::Trapped,
         "the assertion '" + stringAt(Operands[0]) + "' failed");
  else
    stop(Ending::NotSupported,
         "a call to the external function '" + Name + "'");
  return 0;
}

} // namespace nvptxopt::machine
