// Floating-point arithmetic. A double has more than twice the digits of the
// other types, so rounding its sum, product, quotient or root to nearest once
// more gives the right result. Other rounding modes go through APFloat.

#include "tool/fuzz/executor/Handlers.h"

#include <cmath>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

uint64_t finishFloat(Inst I, uint64_t Bits) {
  if (I.Flushes)
    Bits = flush(I.T, Bits);
  if (!I.Saturates && !I.Rectifies)
    return Bits;
  double Value = toDouble(I.T, Bits);
  if (I.Saturates)
    return Value > 0 ? fromDouble(I.T, std::min(Value, 1.0)) : 0;
  return Value <= 0 ? 0 : Bits;
}

template <auto Compute>
static Word withModifiers(Inst I, Word A, Word B, Word C) {
  if (I.Flushes)
    return finishFloat(I,
                       Compute(I, flush(I.T, A), flush(I.T, B), flush(I.T, C)));
  return finishFloat(I, Compute(I, A, B, C));
}

static Word bitsOf(Type T, const APFloat &Value) {
  return fromDouble(T, Value.convertToDouble());
}

template <typename OnHost, auto Rounded>
static Word binary(Inst I, Word A, Word B, Word) {
  if (I.Rounding == Nearest)
    return fromDouble(I.T, OnHost()(toDouble(I.T, A), toDouble(I.T, B)));
  APFloat Result = toAPFloat(I.T, A);
  (Result.*Rounded)(toAPFloat(I.T, B), I.Rounding);
  return bitsOf(I.T, Result);
}

constexpr auto Add = binary<std::plus<>, &APFloat::add>;
constexpr auto Subtract = binary<std::minus<>, &APFloat::subtract>;
constexpr auto Multiply = binary<std::multiplies<>, &APFloat::multiply>;
constexpr auto Divide = binary<std::divides<>, &APFloat::divide>;

static Word reciprocal(Inst I, Word A, Word, Word) {
  return Divide(I, fromDouble(I.T, 1), A, 0);
}

static Word multiplyAdd(Inst I, Word A, Word B, Word C) {
  if (I.Rounding == Nearest && I.T.Bits >= 32) {
    double X = toDouble(I.T, A), Y = toDouble(I.T, B), Z = toDouble(I.T, C);
    return fromDouble(I.T,
                      I.T.Bits == 32 ? std::fmaf(X, Y, Z) : std::fma(X, Y, Z));
  }
  APFloat Result = toAPFloat(I.T, A);
  Result.fusedMultiplyAdd(toAPFloat(I.T, B), toAPFloat(I.T, C), I.Rounding);
  return bitsOf(I.T, Result);
}

static Word squareRoot(Inst I, Word A, Word, Word) {
  double Value = toDouble(I.T, A);
  Word Bits = fromDouble(I.T, std::sqrt(Value));
  if (I.Rounding == Nearest || !(Value > 0) || std::isinf(Value))
    return Bits;
  // The scale keeps the error of the square from underflowing.
  double Scale = Value < 1 ? 0x1p200 : 1, Root = toDouble(I.T, Bits) * Scale;
  double Excess = std::fma(Root, Root, -Value * Scale * Scale);
  return I.Rounding == RoundingMode::TowardPositive ? Bits + (Excess < 0)
                                                    : Bits - (Excess > 0);
}

/// PTX leaves a NaN's sign and payload open even for `neg` and `abs`.
template <auto OnHost> static Word unary(Inst I, Word A, Word, Word) {
  return fromDouble(I.T, OnHost(toDouble(I.T, A)));
}

enum : uint8_t { KeepsNaN = 1, TakesMagnitudes = 2, CombinesSigns = 4 };

template <bool WantsLarger>
static Word extreme(Inst I, Word A, Word B, Word C) {
  double Chosen = NAN;
  const Word Sources[] = {A, B, C};
  for (Word Bits : ArrayRef(Sources).take_front(I.Count)) {
    double Next = toDouble(I.T, Bits);
    Next = I.Mode & TakesMagnitudes ? std::abs(Next) : Next;
    if (std::isnan(Next) && I.Mode & KeepsNaN)
      return fromDouble(I.T, NAN);
    bool IsLarger = Next == Chosen ? std::signbit(Chosen) : Next > Chosen;
    if (std::isnan(Chosen) || (!std::isnan(Next) && IsLarger == WantsLarger))
      Chosen = Next;
  }
  if (I.Mode & CombinesSigns && (A ^ B) & I.T.signBit())
    Chosen = -Chosen;
  return fromDouble(I.T, Chosen);
}

template <unsigned Sources, auto Compute>
static Handler decodeFloat(Decoder &D) {
  D.I.T = D.packedType();
  D.I.Flushes = D.has("ftz");
  D.destination();
  for (unsigned Index = 0; Index < Sources; ++Index)
    D.source(D.I.T);
  // A bfloat flushes only where it must, and a double only when approximated.
  bool MayFlush = D.I.T.Kind == Type::BFloat
                      ? D.opcode() == "ex2"
                      : D.I.T.Bits != 64 || D.Name.contains(".approx");
  if (D.I.Flushes && !MayFlush)
    return nullptr;
  return onLanes<withModifiers<Compute>>;
}

/// All operands but the last are halves or bfloats, as in `add.f32.f16`.
template <unsigned Sources, auto Compute>
static Handler decodeMixed(Decoder &D) {
  D.I.T = D.type();
  D.I.From = D.type();
  D.destination();
  for (unsigned Index = 1; Index <= Sources; ++Index)
    D.source(Index < Sources ? D.I.From : D.I.T);
  return [](Interpreter &X, Inst I) {
    auto Operand = [&](unsigned Index) {
      Word Bits = X.R[I.Op[Index]];
      return Index < Sources
                 ? fromDouble(I.T, toDouble(I.From, I.From.lane(Bits, 0)))
                 : I.T.lane(Bits, 0);
    };
    X.R[I.Op[0]] =
        finishFloat(I, Compute(I, Operand(1), Operand(2), Operand(3)));
  };
}

template <unsigned Sources, auto Compute>
static Handler decodeArithmetic(Decoder &D) {
  D.I.Rounding = D.rounding().value_or(Nearest);
  D.I.Saturates = D.has("sat");
  if ((D.Name.ends_with(".f32.f16") || D.Name.ends_with(".f32.bf16")) &&
      is_contained({"add", "sub", "fma"}, D.opcode()))
    return decodeMixed<Sources, Compute>(D);
  D.I.Rectifies = Sources == 3 && D.has("relu");
  return decodeFloat<Sources, Compute>(D);
}

/// An approximation gives the nearest result, which is within any bound.
template <unsigned Sources, auto Compute>
static Handler decodeRoundedOrNot(Decoder &D) {
  if (!D.choice({"approx", "full"}))
    D.I.Rounding = D.rounding().value_or(Nearest);
  return decodeFloat<Sources, Compute>(D);
}

template <auto OnHost> static Handler decodeApproximate(Decoder &D) {
  D.require("approx");
  return decodeFloat<1, unary<OnHost>>(D);
}

template <bool WantsLarger> static Handler decodeExtreme(Decoder &D) {
  D.I.Mode = (D.has("NaN") ? KeepsNaN : 0) |
             (D.has("abs") ? TakesMagnitudes : 0) |
             (D.has("xorsign") ? CombinesSigns : 0);
  Handler Run = decodeFloat<2, extreme<WantsLarger>>(D);
  if (D.hasOperand())
    D.source(D.I.T);
  D.I.Count = D.Op.size() - 1;
  return Run;
}

static Word copySign(Inst I, Word A, Word B, Word) {
  return (A & I.T.signBit()) | (B & ~I.T.signBit());
}

/// For `testp`, a zero is normal.
static constexpr FPClassTest Classes[] = {
    fcFinite, fcInf, fcFinite | fcInf, fcNan, fcNormal | fcZero, fcSubnormal};

static Word isOfClass(Inst I, Word A, Word, Word) {
  return (toAPFloat(I.T, A).classify() & Classes[I.Mode]) != fcNone;
}

static Handler decodeTest(Decoder &D) {
  D.I.Mode = D.oneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  return decodePlain<1, isOfClass>(D);
}

static double negated(double X) { return -X; }
static double magnitude(double X) { return std::abs(X); }
static double inverseRoot(double X) {
  return 1 / std::sqrt(static_cast<long double>(X));
}
static double sine(double X) { return std::sin(X); }
static double cosine(double X) { return std::cos(X); }
static double logarithm(double X) { return std::log2(X); }
static double power(double X) { return std::exp2(X); }
static double hyperbolicTangent(double X) { return std::tanh(X); }

ArrayRef<Opcode> floatOpcodes() {
  static constexpr Opcode Table[] = {
      {"add", decodeArithmetic<2, Add>},
      {"sub", decodeArithmetic<2, Subtract>},
      {"mul", decodeArithmetic<2, Multiply>},
      {"fma", decodeArithmetic<3, multiplyAdd>},
      {"mad", decodeArithmetic<3, multiplyAdd>},
      {"div", decodeRoundedOrNot<2, Divide>},
      {"rcp", decodeRoundedOrNot<1, reciprocal>},
      {"sqrt", decodeRoundedOrNot<1, squareRoot>},
      {"rsqrt", decodeApproximate<inverseRoot>},
      {"sin", decodeApproximate<sine>},
      {"cos", decodeApproximate<cosine>},
      {"lg2", decodeApproximate<logarithm>},
      {"ex2", decodeApproximate<power>},
      {"tanh", decodeApproximate<hyperbolicTangent>},
      {"neg", decodeFloat<1, unary<negated>>},
      {"abs", decodeFloat<1, unary<magnitude>>},
      {"min", decodeExtreme<false>},
      {"max", decodeExtreme<true>},
      {"copysign", decodePlain<2, copySign>},
      {"testp", decodeTest}};
  return Table;
}

} // namespace nvptxopt::executor
