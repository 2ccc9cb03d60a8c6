#ifndef NVPTX_OPT_TOOL_FUZZ_EXECUTOR_TYPE_H
#define NVPTX_OPT_TOOL_FUZZ_EXECUTOR_TYPE_H

#include "tool/fuzz/machine/Memory.h"

#include "llvm/ADT/APFloat.h"

namespace nvptxopt::executor {

using namespace machine;

/// The type of an instruction or of one of its operands.
struct Type {
  enum KindType : uint8_t { Untyped, Unsigned, Signed, Float, BFloat, Pred };
  KindType Kind = Untyped;
  /// Of one element.
  uint8_t Bits = 64;
  /// The 2 of `.f16x2`.
  uint8_t Lanes = 1;

  bool operator==(const Type &) const = default;
  bool isFloat() const { return Kind == Float || Kind == BFloat; }
  bool isSigned() const { return Kind == Signed; }
  unsigned bytes() const { return Bits * Lanes / 8; }
  Type element() const { return {Kind, Bits}; }

  // These are for one element of at most 64 bits.
  uint64_t mask() const { return ~uint64_t(0) >> (64 - Bits); }
  uint64_t signBit() const { return uint64_t(1) << (Bits - 1); }
  /// Keeps the low bits, and extends them as the type's sign asks.
  uint64_t extend(uint64_t Value) const {
    unsigned Unused = 64 - Bits;
    return Kind == Signed ? static_cast<int64_t>(Value << Unused) >> Unused
                          : Value << Unused >> Unused;
  }
  uint64_t lane(uint64_t Packed, unsigned Index) const {
    return extend(Packed >> Index * Bits);
  }
  /// The nearest integer of this type.
  uint64_t saturate(__int128 Value) const;
};

constexpr Type Predicate{Type::Pred, 1}, U32{Type::Unsigned, 32},
    S32{Type::Signed, 32}, U64{Type::Unsigned, 64}, F32{Type::Float, 32},
    F64{Type::Float, 64};

/// The names have no dot.
std::optional<Type> typeNamed(llvm::StringRef Name);
std::optional<Space> spaceNamed(llvm::StringRef Name);

// A value of any float type is exact as a double.
using llvm::RoundingMode;
constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

const llvm::fltSemantics &semanticsOf(Type T);
llvm::APFloat toAPFloat(Type T, uint64_t Bits);
double toDouble(Type T, uint64_t Bits);
/// Every NaN becomes the canonical one, in which all bits but the sign are set.
uint64_t fromDouble(Type T, double Value, RoundingMode Rounding = Nearest);
/// Turns a denormal into a zero of its sign.
uint64_t flush(Type T, uint64_t Bits);

} // namespace nvptxopt::executor

#endif
