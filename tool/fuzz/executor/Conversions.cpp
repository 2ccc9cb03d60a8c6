// Moves, and conversions of numbers and of addresses.

#include "tool/fuzz/executor/Handlers.h"

#include <algorithm>
#include <cmath>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;
using Pair = unsigned __int128;

static void pack(Interpreter &X, Inst I) {
  Pair Whole = 0;
  for (unsigned Index = 0; Index < I.Count; ++Index)
    Whole |= Pair(I.From.extend(X.R[I.Op[1 + Index]])) << Index * I.From.Bits;
  X.R[I.Op[0]] = Whole;
  if (I.T.Bits > 64)
    X.R[I.Op[0] + 1] = Whole >> 64;
}

static void unpack(Interpreter &X, Inst I) {
  const Word *Source = &X.R[I.Op[I.Count]];
  Pair Whole = I.T.Bits > 64 ? Pair(Source[1]) << 64 | *Source : *Source;
  for (unsigned Index = 0; Index < I.Count; ++Index)
    X.R[I.Op[Index]] = Whole >> Index * I.From.Bits;
}

static Handler decodeMove(Decoder &D) {
  Type T = D.I.T = D.anyType();
  unsigned Results = D.destinations();
  // The type matters for the elements only if they are float literals.
  unsigned Parts = std::max<unsigned>(Results, count(D.Tokens.Rest, ",") + 1);
  if (!is_contained({1U, 2U, 4U}, Parts) ||
      (Parts > 1 && T.Kind != Type::Untyped))
    return nullptr;
  D.I.Count = Parts;
  D.I.From = {T.Kind, static_cast<uint8_t>(T.Bits / Parts), T.Lanes};
  if (D.sources(D.I.From) * Results != Parts)
    return nullptr;
  if (Parts > 1)
    return Results == 1 ? pack : unpack;
  if (T.Bits > 64)
    return [](Interpreter &X, Inst I) {
      std::copy_n(&X.R[I.Op[1]], 2, &X.R[I.Op[0]]);
    };
  return [](Interpreter &X, Inst I) { X.R[I.Op[0]] = X.R[I.Op[1]]; };
}

/// `Mode` holds these.
enum : uint8_t { ToIntegral = 1, StaysFinite = 2, FlushesInput = 4 };

static double readFloat(Inst I, Word Bits) {
  double Value =
      toDouble(I.From, I.Mode & FlushesInput ? flush(I.From, Bits) : Bits);
  if (!(I.Mode & ToIntegral))
    return Value;
  switch (I.Rounding) {
  case RoundingMode::TowardZero:
    return std::trunc(Value);
  case RoundingMode::TowardPositive:
    return std::ceil(Value);
  case RoundingMode::TowardNegative:
    return std::floor(Value);
  default:
    return std::nearbyint(Value);
  }
}

static Word floatToFloat(Inst I, Word A) {
  Word Bits = fromDouble(I.T, readFloat(I, A), I.Rounding);
  if (I.Mode & StaysFinite && std::isinf(toDouble(I.T, Bits)))
    --Bits;
  return finishFloat(I, Bits);
}

static Word floatToInteger(Inst I, Word A) {
  double Value = readFloat(I, A);
  if (std::isnan(Value))
    return I.T.extend(I.From.Bits == 64 || I.T.Bits == 64 ? I.T.signBit() : 0);
  return I.T.saturate(
      static_cast<__int128>(std::clamp(Value, -0x1p65, 0x1p65)));
}

static Word integerToFloat(Inst I, Word A) {
  APFloat Result(semanticsOf(I.T));
  Result.convertFromAPInt(APInt(64, A), I.From.isSigned(), I.Rounding);
  return finishFloat(I, Result.bitcastToAPInt().getZExtValue());
}

/// A register that is wider than the result gets it extended.
static Word integerToInteger(Inst I, Word A) {
  if (!I.Saturates)
    return I.T.extend(A);
  return I.T.saturate(I.From.isSigned() ? __int128(static_cast<int64_t>(A))
                                        : A);
}

template <auto Convert> static void convert(Interpreter &X, Inst I) {
  X.R[I.Op[0]] = Convert(I, I.From.extend(X.R[I.Op[1]]));
}

static void convertPair(Interpreter &X, Inst I) {
  X.R[I.Op[0]] = floatToFloat(I, U32.extend(X.R[I.Op[1]])) << I.T.Bits |
                 floatToFloat(I, U32.extend(X.R[I.Op[2]]));
}

/// A `.tf32` is a float whose low 13 bits are zero.
static Word toTensorFloat(Inst I, Word A, Word, Word) {
  constexpr Word Dropped = 0x1fff;
  if (std::isnan(toDouble(F32, A)))
    return fromDouble(F32, NAN) & ~Dropped;
  Word Bias = I.Mode == 0 ? 0 : Dropped / 2 + (I.Mode == 1 ? A >> 13 & 1 : 1);
  return (A + Bias) & ~Dropped;
}

static Handler decodeConvert(Decoder &D) {
  Instruction &I = D.I;
  if (D.has("tf32")) {
    I.Mode = D.oneOf({"rz", "rn", "rna"});
    return decodePlain<1, toTensorFloat>(D);
  }
  I.T = D.packedType();
  I.From = D.type();
  I.Saturates = D.has("sat");
  D.operands({I.From});
  if (!I.T.isFloat() && !I.From.isFloat())
    return I.T.Lanes == 1 ? convert<integerToInteger> : nullptr;

  if (std::optional<unsigned> Integral =
          D.choice({"rzi", "rni", "rpi", "rmi"})) {
    I.Mode |= ToIntegral;
    I.Rounding = static_cast<RoundingMode>(*Integral);
  } else {
    I.Rounding = D.rounding().value_or(Nearest);
  }
  if ((I.T == F32 || I.From == F32) && D.has("ftz")) {
    I.Flushes = I.T == F32;
    I.Mode |= I.From == F32 ? FlushesInput : 0;
  }
  if (!I.T.isFloat())
    return I.Mode & ToIntegral ? convert<floatToInteger> : nullptr;
  if (!I.From.isFloat())
    return I.T.Lanes == 1 ? convert<integerToFloat> : nullptr;
  I.Rectifies = D.has("relu");
  I.Mode |= D.has("satfinite") ? StaysFinite : 0;
  if (I.T.Lanes == 1)
    return convert<floatToFloat>;
  D.source(I.From);
  return I.From == F32 ? convertPair : nullptr;
}

/// Neither direction looks at null. The shared and local windows are made of
/// the low word alone, as on sm_90; the others are offsets from a base.
static Handler decodeConvertAddress(Decoder &D) {
  bool IsToWindow = D.has("to");
  Space S = D.I.Through = D.space();
  if (S == Space::Generic || D.type() != U64)
    return nullptr;
  D.destination();
  if (std::optional<Space> Home = D.spaceOfVariable(); Home && Home != S)
    return nullptr;
  D.source(U64);
  Word Base = toGeneric(0, S);
  D.I.Offset = IsToWindow ? -Base : Base;
  D.I.T = S == Space::Shared || S == Space::Local ? U32 : U64;
  if (IsToWindow && D.I.T == U32)
    D.I.Offset = 0;
  return onValues<[](Inst I, Word A, Word, Word) { return A + I.Offset; }>;
}

static Handler decodeIsInSpace(Decoder &D) {
  D.I.Through = D.space();
  D.operands({U64});
  return onValues<[](Inst I, Word A, Word, Word) -> Word {
    // The window of parameters lies within that of global memory.
    Space Window = windowOf(A);
    return Window == I.Through ||
           (Window == Space::Param && I.Through == Space::Global);
  }>;
}

ArrayRef<Opcode> conversionOpcodes() {
  static constexpr Opcode Table[] = {{"mov", decodeMove},
                                     {"cvt", decodeConvert},
                                     {"cvta", decodeConvertAddress},
                                     {"isspacep", decodeIsInSpace}};
  return Table;
}

} // namespace nvptxopt::executor
