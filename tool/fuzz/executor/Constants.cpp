#include "tool/fuzz/executor/Constants.h"
#include "tool/ptx/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::executor {

namespace {

/// Of PTX's operators, it knows those whose result does not depend on a sign.
struct Evaluator {
  uint64_t expression(unsigned Weakest = 1);
  uint64_t term();
  uint64_t parenthesized();
  uint64_t symbol(StringRef Name);

  uint64_t fail() {
    Failed = true;
    Tokens.Rest = {};
    return 0;
  }

  Cursor &Tokens;
  SymbolFinder Find;
  bool Failed = false;
  unsigned Depth = 0;
};

} // namespace

constexpr unsigned MaxDepth = 64;

uint64_t Evaluator::parenthesized() {
  uint64_t Value = expression();
  return Tokens.takeIf(")") ? Value : fail();
}

uint64_t Evaluator::symbol(StringRef Name) {
  if (Name == "WARP_SZ")
    return 32;
  bool IsGeneric = Name == "generic" && Tokens.takeIf("(");
  std::optional<Symbol> Found = Find(IsGeneric ? Tokens.take() : Name);
  if (!Found || (IsGeneric && !Tokens.takeIf(")")))
    return fail();
  return IsGeneric ? toGeneric(Found->Value, Found->Home) : Found->Value;
}

uint64_t Evaluator::term() {
  if (Tokens.takeIf("("))
    return parenthesized();
  StringRef Token = Tokens.take();
  std::optional<uint64_t> Number = ptx::integerIn(Token);
  if (!Number)
    return symbol(Token);
  // In an initial value, `0xFF00(x)` is the second byte of x.
  if (*Number && Tokens.takeIf("("))
    return (parenthesized() & *Number) >> std::countr_zero(*Number);
  return *Number;
}

static unsigned precedenceOf(StringRef Operator) {
  return StringSwitch<unsigned>(Operator)
      .Case("|", 1)
      .Case("^", 2)
      .Case("&", 3)
      .Case("<", 4)
      .Cases({"+", "-"}, 5)
      .Case("*", 6)
      .Default(0);
}

static uint64_t combine(char Operator, uint64_t Left, uint64_t Right) {
  switch (Operator) {
  case '|':
    return Left | Right;
  case '^':
    return Left ^ Right;
  case '&':
    return Left & Right;
  case '<':
    return Right < 64 ? Left << Right : 0;
  case '+':
    return Left + Right;
  case '-':
    return Left - Right;
  default:
    return Left * Right;
  }
}

uint64_t Evaluator::expression(unsigned Weakest) {
  constexpr unsigned Unary = 7;
  if (++Depth > MaxDepth)
    return fail();
  uint64_t Value = Tokens.takeIf("-")   ? -expression(Unary)
                   : Tokens.takeIf("~") ? ~expression(Unary)
                   : Tokens.takeIf("+") ? expression(Unary)
                                        : term();
  while (precedenceOf(Tokens.peek()) >= Weakest) {
    StringRef Operator = Tokens.take();
    if (Operator == "<" && !Tokens.takeIf("<"))
      return fail();
    Value = combine(Operator[0], Value, expression(precedenceOf(Operator) + 1));
  }
  --Depth;
  return Value;
}

static std::optional<uint64_t> floatIn(StringRef Token, Type T) {
  Type Written = F64;
  uint64_t Bits = 0;
  double Decimal = 0;
  if (Token.consume_front_insensitive("0f"))
    Written = F32;
  if (Written == F32 || Token.consume_front_insensitive("0d")) {
    if (Token.getAsInteger(16, Bits))
      return std::nullopt;
  } else if (to_float(Token, Decimal)) {
    Bits = std::bit_cast<uint64_t>(Decimal);
  } else {
    return std::nullopt;
  }
  if (T.Lanes != 1 || T.Bits < 32)
    return std::nullopt;
  return T.Bits == Written.Bits ? Bits : fromDouble(T, toDouble(Written, Bits));
}

std::optional<uint64_t> takeConstant(Cursor &Tokens, Type T,
                                     SymbolFinder Find) {
  bool IsNegated = Tokens.peek() == "-";
  StringRef First = Tokens.peek(IsNegated);
  if (ptx::isNumber(First) && !ptx::integerIn(First)) {
    Tokens.Rest = Tokens.Rest.drop_front(1 + IsNegated);
    std::optional<uint64_t> Bits = floatIn(First, T);
    return Bits && IsNegated ? *Bits ^ T.signBit() : Bits;
  }
  Evaluator Reader{Tokens, Find};
  uint64_t Value = Reader.expression();
  if (Reader.Failed || (T.isFloat() && T.Bits >= 32 && T.Lanes == 1 && Value))
    return std::nullopt;
  return T == Predicate ? Value != 0 : Value;
}

} // namespace nvptxopt::executor
