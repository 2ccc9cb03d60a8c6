#include "tool/fuzz/machine/Arguments.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"

#include <bit>
#include <random>

using namespace llvm;

namespace nvptxopt::machine {

void Arguments::setAddress(const Buffer &Of, Address A) {
  StoreIntToMemory(APInt(64, A), &Parameters[Of.Parameter][Of.Offset],
                   Of.AddressSize);
}

/// Random words that are also ordinary floats and doubles of similar size.
static Bytes randomBytes(size_t Size, std::mt19937_64 &Random) {
  Bytes Result(alignTo(Size, 8));
  for (size_t I = 0; I < Result.size(); I += 8)
    support::endian::write64le(&Result[I], (Random() & 0x83ffffff83ffffff) |
                                               0x3c0000003c000000);
  Result.resize(Size);
  return Result;
}

static APInt randomValue(const Field &F, std::mt19937_64 &Random) {
  double Number = static_cast<double>(Random() % 64) / 4 - 4;
  if (F.Kind == Field::Float && F.Bits == 32)
    return APInt::floatToBits(static_cast<float>(Number));
  if (F.Kind == Field::Float && F.Bits == 64)
    return APInt::doubleToBits(Number);
  uint64_t Value = F.Kind == Field::SmallInteger ? Random() % 4 : Random();
  return APInt(64, Value).sextOrTrunc(F.Bits);
}

static void overwrite(Bytes &Target, ArrayRef<uint8_t> Start) {
  copy(Start.take_front(Target.size()), Target.begin());
}

Arguments makeArguments(const Signature &Parameters, const Launch &Setup) {
  std::mt19937_64 Random(Setup.Seed);
  Arguments Result;
  for (auto [Position, P] : enumerate(Parameters)) {
    Bytes &Value = Result.Parameters.emplace_back(randomBytes(P.Size, Random));
    for (const Field &F : P.Fields) {
      if (F.Kind == Field::Pointer)
        Result.Buffers.push_back({randomBytes(Setup.BufferSize, Random),
                                  F.Pointee, static_cast<unsigned>(Position),
                                  F.Offset, F.Bits / 8});
      else if (F.Bits)
        StoreIntToMemory(randomValue(F, Random), &Value[F.Offset],
                         divideCeil(F.Bits, 8));
    }
  }
  for (auto [Position, Value] : Setup.Values)
    if (Position < Result.Parameters.size())
      overwrite(Result.Parameters[Position],
                std::bit_cast<std::array<uint8_t, 8>>(Value));
  for (const auto &[Number, Start] : Setup.Buffers)
    if (Number < Result.Buffers.size()) {
      Bytes &Content = Result.Buffers[Number].Content;
      Content.resize(std::max(Content.size(), Start.size()));
      overwrite(Content, Start);
    }
  return Result;
}

} // namespace nvptxopt::machine
