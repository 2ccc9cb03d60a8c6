// Floating-point arithmetic with one right result. Nothing may be contracted,
// and what IR leaves open is removed before a result is used: the bits of a
// NaN, and whether a denormal result is flushed.

#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/ADT/APFloat.h"

using llvm::APFloat;
using llvm::APInt;

namespace nvptxopt::fuzz {

Number FunctionWriter::anyFloatType(unsigned Lanes) {
  if (Module.DenormalMode && Dice.oneIn(3))
    return {32, Lanes, Number::Float};
  if (Dice.oneIn(6))
    return {16, Lanes, Number::BrainFloat};
  return {Dice.from({16U, 32U, 32U, 64U}), Lanes, Number::Float};
}

std::string FunctionWriter::canonicalBits(const std::string &Value,
                                          const Number &Type, bool MergeZeros) {
  Number Int = Type.asInteger();
  auto BitsOf = [&](const APFloat &X) {
    return Int.constant(X.bitcastToAPInt());
  };
  const llvm::fltSemantics &Format = Type.semantics();
  std::string Bits = convert("bitcast", Value, Type, Int);
  std::string Magnitude = binary(
      "and", Int, Bits, Int.constant(APInt::getSignedMaxValue(Int.Bits)));
  Bits = select(compare("ugt", Int, Magnitude, BitsOf(APFloat::getInf(Format))),
                Int, BitsOf(APFloat::getQNaN(Format)), Bits);
  bool MayFlush = Module.DenormalMode &&
                  (Type.Bits == 32 || Type.Kind == Number::BrainFloat);
  if (!MayFlush && !MergeZeros)
    return Bits;
  std::string Limit = BitsOf(MayFlush ? APFloat::getSmallestNormalized(Format)
                                      : APFloat::getZero(Format));
  return select(compare("ule", Int, Magnitude, Limit), Int, Int.constant(0),
                Bits);
}

std::string FunctionWriter::floatLeaf(const Number &Type) {
  if (!Dice.oneIn(5))
    return edgeValue(Type);
  Number Int = Type.withBits(Dice.from({8, 16, 32, 64}));
  std::string Value = edgeValue(Int);
  return convert(Dice.from({"sitofp", "uitofp"}), Value, Int, Type);
}

std::string FunctionWriter::floatExpression(const Number &Type,
                                            unsigned Levels) {
  if (!Levels)
    return floatLeaf(Type);
  // Conversions fold, and then a bfloat never becomes a float that is flushed.
  if (Number From = anyFloatType(Type.Lanes);
      Dice.oneIn(5) && From.Bits != Type.Bits &&
      !(Module.DenormalMode &&
        llvm::is_contained({From.Kind, Type.Kind}, Number::BrainFloat)))
    return convert(From.Bits < Type.Bits ? "fpext" : "fptrunc",
                   floatExpression(From, Levels - 1), From, Type);

  std::string X = floatExpression(Type, Levels - 1);
  auto Other = [&] {
    if (!Dice.oneIn(4))
      return floatLeaf(Type);
    const char *Text = Dice.from({"0", "-0", "1", "-1", "2", "0.1", "4096"});
    return Type.constant(APFloat(Type.semantics(), Text).bitcastToAPInt());
  };
  switch (Dice.below(10)) {
  case 0:
    return Dice.oneIn(2) ? value("fneg $ $", {Type, X})
                         : intrinsic("copysign", Type, {X, Other()});
  case 1:
    return intrinsic(
        Dice.from({"fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round"}),
        Type, {X});
  case 2:
    if (Type.text() == "half" && Dice.oneIn(2))
      return intrinsic("nvvm.fma.rn.ftz", Type, {X, Other(), Other()});
    return intrinsic("fma", Type, {X, Other(), Other()});
  case 3: {
    const char *Name = Dice.from({"minimum", "maximum"});
    return intrinsic(Name, Type, {X, Other()});
  }
  case 4: {
    std::string Y = Other();
    std::string Test = compare(
        Dice.from({"olt", "ogt", "oge", "ult", "ugt", "oeq", "une", "uno"}),
        Type, X, Y);
    // A choice between the compared values can become a min or a max.
    if (Dice.oneIn(3))
      Y = Other();
    if (Dice.oneIn(2))
      std::swap(X, Y);
    return select(Test, Type, X, Y);
  }
  default: {
    std::string Y = Other();
    return binary(Dice.from({"fadd", "fsub", "fmul", "fmul", "fdiv"}), Type, X,
                  Y);
  }
  }
}

void FunctionWriter::computeFloats() {
  Number Type = anyFloatType(Dice.from({1, 1, 1, 2, 2, 4}));
  std::string X = floatExpression(Type, Dice.between(1, 2));
  switch (Dice.below(8)) {
  case 0: {
    Number Int = Type.withBits(Dice.from({8, 16, 32, 64}));
    return mixAll(value("call $ @llvm.fpto$i.sat.$.$($ $)",
                        {Int, Dice.from({"s", "u"}), Int.suffix(),
                         Type.suffix(), Type, X}),
                  Int);
  }
  case 1: {
    std::string Y = floatLeaf(Type);
    std::string Test =
        compare(Dice.from({"olt", "ule", "oeq", "one", "ord"}), Type, X, Y);
    return mixAll(convert("zext", Test, Type.withBits(1), Type.withBits(8)),
                  Type.withBits(8));
  }
  case 2: {
    // These may treat a signalling NaN in two ways, and pick either zero.
    auto Quiet = [&](const std::string &Value) {
      return convert("bitcast", canonicalBits(Value, Type), Type.asInteger(),
                     Type);
    };
    const char *Name = Dice.from({"minnum", "maxnum"});
    X = intrinsic(Name, Type, {Quiet(X), Quiet(floatLeaf(Type))});
    return mixAll(canonicalBits(X, Type, /*MergeZeros=*/true),
                  Type.asInteger());
  }
  default:
    return mixAll(canonicalBits(X, Type), Type.asInteger());
  }
}

/// A float may carry a tag or packed integers, so every bit of it must survive.
void FunctionWriter::editSignBit() {
  Number Type = anyFloatType(Dice.from({1, 1, 2})), Int = Type.asInteger();
  APInt Sign = APInt::getSignMask(Type.Bits);
  std::string Bits = convert("bitcast", edgeValue(Type), Type, Int);
  Bits = Dice.oneIn(3) ? binary("and", Int, Bits, Int.constant(~Sign))
                       : binary(Dice.from({"xor", "xor", "or"}), Int, Bits,
                                Int.constant(Sign));
  std::string Edited = convert("bitcast", Bits, Int, Type);
  Place Slot = threadSlot(Types.integer(128), ADDRESS_SPACE_GLOBAL, "@tagged");
  emit("store volatile $ $, $, align 16", {Type, Edited, Slot});
  mixAll(value("load volatile $, $, align 16", {Int, Slot}), Int);
}

} // namespace nvptxopt::fuzz
