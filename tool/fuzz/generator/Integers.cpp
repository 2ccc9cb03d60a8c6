// Integer arithmetic on edge values. Where an operation may be poison, a select
// passes its result on only if it is not.

#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace nvptxopt::fuzz {

/// It differs by thread, so that one launch tries many.
std::string FunctionWriter::edgeValue(const Number &Type) {
  std::string Table = Module.edgeTable(Type.element());
  std::string Index = value("mul i32 %gid, $", {Dice.from({1, 3, 5, 7})});
  Index = value(
      "add i32 $, $",
      {Index, Dice.oneIn(3) ? anyInteger() : std::to_string(Dice.below(16))});
  Index = value("and i32 $, $", {Index, ModuleWriter::EdgeCount - Type.Lanes});
  std::string At = value("getelementptr inbounds $, ptr addrspace(1) $, i32 $",
                         {Type.element(), Table, Index});
  // The optimiser cannot change the type of a volatile load.
  return value("load$ $, ptr addrspace(1) $, align $",
               {Dice.oneIn(3) ? " volatile" : "", Type, At,
                std::min(16U, Type.Bits * Type.Lanes / 8)});
}

/// A constant that no pass can see.
std::string FunctionWriter::opaque(const Number &Type, int64_t Value) {
  std::string Variable = Module.defineVariable(
      fresh("@opaque"), "addrspace(1) externally_initialized global",
      fill("$ $", {Type, Type.constant(Value)}));
  return value("load $, ptr addrspace(1) $", {Type, Variable});
}

std::string FunctionWriter::binary(const char *Opcode, const Number &Type,
                                   const std::string &Left,
                                   const std::string &Right) {
  return value("$ $ $, $", {Opcode, Type, Left, Right});
}

std::string FunctionWriter::compare(const std::string &Test, const Number &Type,
                                    const std::string &Left,
                                    const std::string &Right) {
  return value("$ $ $ $, $", {Type.Kind == Number::Integer ? "icmp" : "fcmp",
                              Test, Type, Left, Right});
}

std::string FunctionWriter::select(const std::string &Condition,
                                   const Number &Type,
                                   const std::string &IfTrue,
                                   const std::string &IfFalse) {
  return value("select $ $, $ $, $ $",
               {Type.withBits(1), Condition, Type, IfTrue, Type, IfFalse});
}

std::string FunctionWriter::convert(const char *Opcode,
                                    const std::string &Value,
                                    const Number &From, const Number &To) {
  return value("$ $ $ to $", {Opcode, From, Value, To});
}

std::string FunctionWriter::intrinsic(const char *Name, const Number &Type,
                                      llvm::ArrayRef<std::string> Operands,
                                      const char *Rest) {
  return value("call $ @llvm.$.$($ $$)",
               {Type, Name, Type.suffix(), Type,
                llvm::join(Operands, ", " + Type.text() + " "), Rest});
}

void FunctionWriter::mixAll(const std::string &Value, const Number &Type) {
  Number Whole{Type.Bits * Type.Lanes};
  std::string Bits =
      Type.Lanes > 1 ? convert("bitcast", Value, Type, Whole) : Value;
  if (Whole.Bits <= 32)
    return mix(Bits, *Types.integer(Whole.Bits));
  for (unsigned Low = 0; Low < Whole.Bits; Low += 32)
    mix(convert("trunc",
                Low ? binary("lshr", Whole, Bits, Whole.constant(Low)) : Bits,
                Whole, {32}),
        *Int32);
}

std::string FunctionWriter::anyShift(const Number &Type,
                                     const std::string &Value) {
  const char *Opcode = Dice.from({"shl", "lshr", "ashr"});
  std::string Last = Type.constant(Type.Bits - 1);
  if (Dice.oneIn(4))
    return binary(Opcode, Type, Value,
                  Dice.oneIn(2) ? Last : Type.constant(Dice.below(Type.Bits)));
  std::string By = edgeValue(Type);
  if (Dice.oneIn(3))
    return binary(Opcode, Type, Value,
                  Dice.oneIn(2) ? binary("and", Type, By, Last)
                                : intrinsic("umin", Type, {By, Last}));
  std::string Shifted = binary(Opcode, Type, Value, By);
  std::string Otherwise =
      Dice.oneIn(4) ? binary("ashr", Type, Value, Last) : Type.constant(0);
  if (Dice.oneIn(2))
    return select(compare("ugt", Type, By, Last), Type, Otherwise, Shifted);
  return select(compare("ult", Type, By, Type.constant(Type.Bits)), Type,
                Shifted, Otherwise);
}

std::string FunctionWriter::anyDivision(const Number &Type,
                                        const std::string &Value) {
  std::string By = Type.constant(Dice.from({2, 3, 7, 10, 64, -2, -5, -128}));
  if (Dice.oneIn(2)) {
    // Neither 0 nor -1.
    std::string Edge = edgeValue(Type), One = Type.constant(1);
    By = select(compare("ugt", Type, binary("add", Type, Edge, One), One), Type,
                Edge, By);
  }
  return binary(Dice.from({"sdiv", "udiv", "srem", "urem"}), Type, Value, By);
}

/// An operation at half the width that promises not to wrap, and its extension.
std::string FunctionWriter::anyWidening(const Number &Type) {
  Number Half = Type.withBits(Type.Bits / 2);
  bool IsSigned = !Dice.oneIn(3);
  auto Extend = [&](const std::string &Narrow) {
    return convert(IsSigned ? "sext" : "zext", Narrow, Half, Type);
  };
  std::string Opcode = Dice.from({"shl", "shl", "mul", "add", "sub"});
  std::string Left = edgeValue(Half);
  std::string Right = Opcode == "shl"
                          ? Half.constant(Half.Bits - Dice.from({1, 1, 2, 5}))
                      : Dice.oneIn(2) ? Half.constant(Dice.from(Half.edges()))
                                      : edgeValue(Half);
  std::string WideLeft = Extend(Left);
  std::string Exact = binary(Opcode.c_str(), Type, WideLeft, Extend(Right));
  if (Dice.oneIn(4))
    return Exact;
  std::string Fits =
      compare("eq", Type, Exact, Extend(convert("trunc", Exact, Type, Half)));
  Opcode += IsSigned ? " nsw" : " nuw";
  return select(Fits, Type, Extend(binary(Opcode.c_str(), Half, Left, Right)),
                Type.constant(1));
}

std::string FunctionWriter::anyExtremum(const Number &Type,
                                        const std::string &Value) {
  const char *Name = Dice.from({"smin", "smax", "smax", "umin", "umax"});
  std::string Result = Value;
  for (unsigned Count = Dice.between(1, 2); Count; --Count) {
    std::string Other = Dice.oneIn(4) ? Type.constant(0) : edgeValue(Type);
    if (Dice.oneIn(2))
      Other = binary("sub", Type, Type.constant(0), Other);
    Result = intrinsic(Name, Type, {Result, Other});
  }
  return Result;
}

std::string FunctionWriter::integerExpression(const Number &Type,
                                              unsigned Levels) {
  if (!Levels)
    return edgeValue(Type);
  if (Type.Bits > 8 && Dice.oneIn(3))
    return anyWidening(Type);
  std::string X = integerExpression(Type, Levels - 1);
  auto Other = [&] {
    return Dice.oneIn(2) ? Type.constant(Dice.from(Type.edges()))
                         : edgeValue(Type);
  };
  switch (Dice.below(12)) {
  case 0:
  case 1:
  case 2:
    return anyShift(Type, X);
  case 3:
    // Wider divisions become long loops.
    return Type.Bits <= 64 ? anyDivision(Type, X) : X;
  case 4:
    return anyExtremum(Type, X);
  case 5:
    if (Dice.oneIn(2))
      return intrinsic(Dice.from({"abs", "ctlz", "cttz"}), Type, {X},
                       ", i1 false");
    return intrinsic(
        Dice.from({"ctpop", "bitreverse", Type.Bits > 8 ? "bswap" : "ctpop"}),
        Type, {X});
  case 6: {
    const char *Name = Dice.from({"fshl", "fshr"});
    return intrinsic(Name, Type, {X, Dice.oneIn(2) ? X : Other(), Other()});
  }
  case 7: {
    const char *Name =
        Dice.from({"sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"});
    return intrinsic(Name, Type, {X, Other()});
  }
  case 8: {
    Number Narrow = Type.withBits(
        Dice.oneIn(2) ? Type.Bits / 2 : Dice.between(1, Type.Bits - 1));
    return convert(Dice.from({"sext", "zext"}),
                   convert("trunc", X, Type, Narrow), Narrow, Type);
  }
  case 9: {
    std::string Y = Other();
    std::string Test =
        compare(Dice.from({"eq", "slt", "sge", "ult", "ugt"}), Type, X, Y);
    return select(Test, Type, X, Other());
  }
  default: {
    std::string Y = Other();
    return binary(Dice.from({"add", "sub", "mul", "and", "or", "xor"}), Type, X,
                  Y);
  }
  }
}

void FunctionWriter::computeIntegers() {
  Number Type = Dice.from<Number>({{8},
                                   {16},
                                   {32},
                                   {32},
                                   {32},
                                   {64},
                                   {64},
                                   {64},
                                   {128},
                                   {16, 2},
                                   {8, 4},
                                   {32, 2}});
  mixAll(integerExpression(Type, Dice.between(1, 3)), Type);
}

/// A sum that wraps around picks an element of a table, from its start if it is
/// unsigned and from its middle if it is signed.
void FunctionWriter::readAtWrappingIndex() {
  constexpr unsigned Size = 256;
  std::string Content;
  for (unsigned I = 0; I < Size; ++I)
    Content += "\\" + llvm::utohexstr(I * 77 % Size, false, 2);
  unsigned Space = Dice.from({ADDRESS_SPACE_GLOBAL, ADDRESS_SPACE_CONST});
  Place Base{Module.defineVariable(
                 fill("@ramp$", {Space}),
                 fill("addrspace($) externally_initialized global", {Space}),
                 fill("[$ x i8] c\"$\"", {Size, Content})),
             Types.integer(8)};
  Base.Space = Space;
  bool IsSigned = !Dice.oneIn(3);
  Base = bytesAt(Dice.oneIn(2) ? Base : generic(Base), IsSigned ? Size / 2 : 0);

  // Any byte is in range; a wider sum is, since its terms nearly cancel.
  Number Type{Dice.from({8U, 8U, 16U, 32U})};
  int64_t Addend = Dice.from(Type.edges()).getSExtValue();
  std::string Term = edgeValue(Type);
  if (Type.Bits > 8)
    Term = binary("add", Type, binary("and", Type, Term, "31"),
                  opaque(Type, IsSigned ? -Addend - 16 : -Addend));
  for (unsigned Count = Dice.between(1, 3); Count; --Count, ++Addend) {
    std::string Sum = Dice.oneIn(4)
                          ? binary("sub", Type, Term, Type.constant(-Addend))
                          : binary("add", Type, Term, Type.constant(Addend));
    std::string Index =
        IsSigned && Dice.oneIn(3)
            ? fill("$ $", {Type, Sum})
            : "i64 " + convert(IsSigned ? "sext" : "zext", Sum, Type, {64});
    Place At = Base;
    At.Name = value("getelementptr$ i8, $, $",
                    {Dice.oneIn(4) ? "" : " inbounds", Base, Index});
    readScalar(At);
  }
}

} // namespace nvptxopt::fuzz
