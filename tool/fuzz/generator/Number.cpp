#include "tool/fuzz/generator/Number.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt::fuzz {

const fltSemantics &Number::semantics() const {
  assert(Kind != Integer && "an integer has no format");
  return Kind == BrainFloat ? APFloat::BFloat()
         : Bits == 16       ? APFloat::IEEEhalf()
         : Bits == 32       ? APFloat::IEEEsingle()
                            : APFloat::IEEEdouble();
}

std::string Number::text() const {
  if (Lanes > 1)
    return "<" + utostr(Lanes) + " x " + element().text() + ">";
  return Kind == Integer      ? "i" + utostr(Bits)
         : Kind == BrainFloat ? "bfloat"
         : Bits == 16         ? "half"
         : Bits == 32         ? "float"
                              : "double";
}

std::string Number::suffix() const {
  const char *const Prefixes[] = {"i", "f", "bf"};
  return (Lanes > 1 ? "v" + utostr(Lanes) : "") + Prefixes[Kind] + utostr(Bits);
}

std::string Number::constant(const APInt &Value) const {
  std::string One = toString(Value, 10, /*Signed=*/true);
  if (Kind != Integer)
    One = "bitcast (i" + utostr(Bits) + " " + One + " to " + element().text() +
          ")";
  return Lanes > 1 ? "splat (" + element().text() + " " + One + ")" : One;
}

std::string Number::constant(int64_t Value) const {
  return constant(APInt(64, Value).sextOrTrunc(Bits));
}

static std::vector<APInt> floatEdges(const fltSemantics &Format) {
  std::vector<APInt> Edges;
  auto Add = [&](const APFloat &X) {
    Edges.push_back(X.bitcastToAPInt());
    Edges.push_back(neg(X).bitcastToAPInt());
  };
  auto Power = [&](int Exponent) {
    return scalbn(APFloat::getOne(Format), Exponent,
                  APFloat::rmNearestTiesToEven);
  };
  APInt Payload(8, 0x15);
  for (const APFloat &X :
       {APFloat::getZero(Format), APFloat::getInf(Format),
        APFloat::getQNaN(Format, false, &Payload), APFloat::getSNaN(Format),
        APFloat::getSmallest(Format), APFloat::getSmallestNormalized(Format),
        APFloat::getLargest(Format),
        Power(APFloat::semanticsMinExponent(Format) - 2),
        Power(APFloat::semanticsPrecision(Format) - 1), Power(31)})
    Add(X);
  for (const char *Text : {"1", "0.5", "2.5", "0.3", "255.7"})
    Add(APFloat(Format, Text));
  return Edges;
}

std::vector<APInt> Number::edges() const {
  if (Kind != Integer)
    return floatEdges(semantics());
  std::vector<APInt> Edges;
  for (const APInt &Middle :
       {APInt::getZero(Bits), APInt::getSignedMinValue(Bits), APInt(Bits, Bits),
        APInt::getOneBitSet(Bits, Bits / 2),
        APInt::getOneBitSet(Bits, Bits / 2 - 1), APInt(Bits, 4),
        APInt::getSplat(Bits, APInt(8, 0xa7))})
    Edges.insert(Edges.end(), {Middle - 1, Middle, Middle + 1});
  // Just above halfway between two bfloats, but not once rounded to a float.
  if (Bits >= 32)
    Edges.emplace_back(Bits, 0x40400001);
  return Edges;
}

} // namespace nvptxopt::fuzz
