#include "tests/support/LaunchLine.h"
#include "tests/support/Executor.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::test {

using machine::Bytes;

static uint64_t bitsOf(StringRef Type, const std::string &Number) {
  if (Type == "f32")
    return std::bit_cast<uint32_t>(std::strtof(Number.c_str(), nullptr));
  if (Type == "f64")
    return std::bit_cast<uint64_t>(std::strtod(Number.c_str(), nullptr));
  return std::stoull(Number, nullptr, 0);
}

/// Reads a list such as `i16:1,-2,0x30`.
static Bytes bytesIn(StringRef List) {
  auto [Type, Numbers] = List.split(':');
  unsigned Size = std::stoi(Type.drop_front().str()) / 8;
  Bytes Result;
  for (StringRef Number : split(Numbers, ','))
    for (uint64_t Bits = bitsOf(Type, Number.str()); unsigned Byte : seq(Size))
      Result.push_back(Bits >> 8 * Byte);
  return Result;
}

testing::AssertionResult launchHolds(StringRef Line, const std::string &Ptx,
                                     const std::string &IR,
                                     const Arguments &Flags) {
  Launch Setup;
  std::map<unsigned, Bytes> Expected;
  SmallVector<StringRef> Words;
  SplitString(Line, Words);
  for (StringRef Word : Words) {
    auto [Key, Value] = Word.split('=');
    auto [Type, Number] = Value.split(':');
    if (Key == "kernel")
      Setup.Kernel = Value;
    else if (Key == "threads" || Key == "blocks")
      (Key == "threads" ? Setup.Threads : Setup.Blocks) =
          std::stoi(Value.str());
    else if (Key.consume_front("arg"))
      Setup.Values[std::stoi(Key.str())] =
          bitsOf(Type, (Number.empty() ? Value : Number).str());
    else if (Key.consume_front("in"))
      Setup.Buffers[std::stoi(Key.str())] = bytesIn(Value);
    else if (Key.consume_front("out"))
      Expected[std::stoi(Key.str())] = bytesIn(Value);
    else
      return testing::AssertionFailure() << "LAUNCH has no " << Key.str();
  }
  if (Expected.empty())
    return sameBehaviourAsPtx(IR, Flags, Setup);

  machine::Outcome Run = executor::runPtx({Ptx}, Setup);
  if (Run.How != machine::Ending::Finished)
    return testing::AssertionFailure() << Run.Problem << " in:\n" << Ptx;
  for (const auto &[Buffer, Wanted] : Expected) {
    ArrayRef<uint8_t> Got =
        ArrayRef(Run.Buffers.at(Buffer)).take_front(Wanted.size());
    if (Got != ArrayRef(Wanted))
      return testing::AssertionFailure()
             << "for '" << Line.str() << "' buffer " << Buffer
             << " holds the bytes " << toHex(Got) << ", not " << toHex(Wanted)
             << ", in:\n"
             << Ptx;
  }
  return testing::AssertionSuccess();
}

} // namespace nvptxopt::test
