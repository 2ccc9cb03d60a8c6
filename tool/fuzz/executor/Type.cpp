#include "tool/fuzz/executor/Type.h"

#include "llvm/ADT/StringSwitch.h"

#include <algorithm>
#include <bit>
#include <cmath>

using namespace llvm;

namespace nvptxopt::executor {

uint64_t Type::saturate(__int128 Value) const {
  __int128 Largest = isSigned() ? signBit() - 1 : mask();
  return std::clamp<__int128>(Value, isSigned() ? -Largest - 1 : 0, Largest);
}

std::optional<Type> typeNamed(StringRef Name) {
  if (Name == "pred")
    return Predicate;
  Type T;
  T.Lanes = Name.consume_back("x2") ? 2 : 1;
  if (Name.consume_front("bf"))
    T.Kind = Type::BFloat;
  else if (Name.consume_front("f"))
    T.Kind = Type::Float;
  else if (Name.consume_front("s"))
    T.Kind = Type::Signed;
  else if (Name.consume_front("u"))
    T.Kind = Type::Unsigned;
  else if (!Name.consume_front("b"))
    return std::nullopt;
  if (Name.getAsInteger(10, T.Bits) || !std::has_single_bit(T.Bits))
    return std::nullopt;
  unsigned Least = T.isFloat() ? 16 : 8;
  unsigned Most = T.Kind == Type::BFloat    ? 16
                  : T.Kind == Type::Untyped ? 128 / (T.Lanes * T.Lanes)
                                            : 64 / T.Lanes;
  return T.Bits >= Least && T.Bits <= Most ? std::optional(T) : std::nullopt;
}

std::optional<Space> spaceNamed(StringRef Name) {
  // Each block is a cluster of its own, so the two shared spaces are one.
  return StringSwitch<std::optional<Space>>(Name)
      .Case("global", Space::Global)
      .Cases({"shared", "shared::cta", "shared::cluster"}, Space::Shared)
      .Case("const", Space::Constant)
      .Case("local", Space::Local)
      .Cases({"param", "param::entry", "param::func"}, Space::Param)
      .Default(std::nullopt);
}

const fltSemantics &semanticsOf(Type T) {
  if (T.Kind == Type::BFloat)
    return APFloat::BFloat();
  return T.Bits == 16   ? APFloat::IEEEhalf()
         : T.Bits == 32 ? APFloat::IEEEsingle()
                        : APFloat::IEEEdouble();
}

APFloat toAPFloat(Type T, uint64_t Bits) {
  return {semanticsOf(T), APInt(T.Bits, Bits & T.mask())};
}

double toDouble(Type T, uint64_t Bits) {
  if (T.Bits == 64)
    return std::bit_cast<double>(Bits);
  if (T.Bits == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(Bits));
  return toAPFloat(T, Bits).convertToDouble();
}

uint64_t fromDouble(Type T, double Value, RoundingMode Rounding) {
  if (std::isnan(Value))
    return T.signBit() - 1;
  if (T.Bits == 64)
    return std::bit_cast<uint64_t>(Value);
  if (T.Bits == 32 && Rounding == Nearest)
    return std::bit_cast<uint32_t>(static_cast<float>(Value));
  APFloat Rounded(Value);
  bool IsInexact = false;
  Rounded.convert(semanticsOf(T), Rounding, &IsInexact);
  return Rounded.bitcastToAPInt().getZExtValue();
}

uint64_t flush(Type T, uint64_t Bits) {
  unsigned FractionBits = APFloat::semanticsPrecision(semanticsOf(T)) - 1;
  return (Bits & (T.signBit() - 1)) >> FractionBits ? Bits : Bits & T.signBit();
}

} // namespace nvptxopt::executor
