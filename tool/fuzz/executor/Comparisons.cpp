// Comparisons and selections.

#include "tool/fuzz/executor/Handlers.h"

#include <compare>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

/// `Mode` holds the relations for which the comparison is true.
enum : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };
/// `Count` holds how the result is combined with the last operand.
enum : uint8_t { And, Or, Xor };

static bool holds(Inst I, Word A, Word B) {
  std::partial_ordering Order = A <=> B;
  if (I.From.isSigned())
    Order = static_cast<int64_t>(A) <=> static_cast<int64_t>(B);
  else if (I.From.isFloat())
    Order = toDouble(I.From, I.Flushes ? flush(I.From, A) : A) <=>
            toDouble(I.From, I.Flushes ? flush(I.From, B) : B);
  return I.Mode & (std::is_lt(Order)   ? Less
                   : std::is_eq(Order) ? Equal
                   : std::is_gt(Order) ? Greater
                                       : Unordered);
}

static bool combine(Inst I, bool Result, Word Other) {
  bool Last = Other & 1;
  return I.Count == And  ? Result && Last
         : I.Count == Or ? Result || Last
                         : Result != Last;
}

static void takeComparison(Decoder &D) {
  Type T = D.I.From = D.packedType();
  // The position of each name is its set of relations.
  static constexpr StringRef Names[] = {"",    "lt",  "eq",  "le",  "gt",
                                        "ne",  "ge",  "num", "nan", "ltu",
                                        "equ", "leu", "gtu", "neu", "geu"};
  static constexpr StringRef UnsignedNames[] = {"",   "lo", "",  "ls",
                                                "hi", "",   "hs"};
  std::optional<unsigned> Unsigned =
      T.Kind == Type::Unsigned ? D.choice(UnsignedNames) : std::nullopt;
  D.I.Mode = Unsigned
                 ? *Unsigned
                 : D.oneOf(ArrayRef(Names).take_front(T.isFloat() ? 15 : 7));
  D.I.Flushes = T.Kind == Type::Float && T.Bits != 64 && D.has("ftz");
  std::optional<unsigned> Combination = D.choice({"and", "or", "xor"});
  D.I.Count = Combination.value_or(Or);
  D.source(T);
  D.source(T);
  if (Combination)
    D.source(Predicate);
}

static Handler decodeSetPredicate(Decoder &D) {
  D.destinationPair();
  takeComparison(D);
  return [](Interpreter &X, Inst I) {
    Word A = X.R[I.Op[2]], B = X.R[I.Op[3]], Other = X.R[I.Op[4]];
    bool First = holds(I, I.From.extend(A), I.From.extend(B));
    bool Second = I.From.Lanes == 1
                      ? !First
                      : holds(I, I.From.lane(A, 1), I.From.lane(B, 1));
    X.R[I.Op[0]] = combine(I, First, Other);
    X.R[I.Op[1]] = combine(I, Second, Other);
  };
}

static Handler decodeSet(Decoder &D) {
  D.I.T = D.packedType();
  D.destination();
  takeComparison(D);
  if (D.I.From.Lanes == 2)
    D.I.T.Bits = D.I.From.Bits;
  return [](Interpreter &X, Inst I) {
    Word True = I.T.isFloat() ? fromDouble(I.T, 1) : I.T.mask(), Result = 0;
    for (unsigned Lane = 0; Lane < I.From.Lanes; ++Lane)
      if (combine(I,
                  holds(I, I.From.lane(X.R[I.Op[1]], Lane),
                        I.From.lane(X.R[I.Op[2]], Lane)),
                  X.R[I.Op[3]]))
        Result |= True << Lane * I.T.Bits;
    X.R[I.Op[0]] = Result;
  };
}

static Handler decodeSelect(Decoder &D) {
  Type T = D.I.T = D.type();
  D.operands({T, T, Predicate});
  return [](Interpreter &X, Inst I) {
    X.R[I.Op[0]] = X.R[I.Op[X.R[I.Op[3]] & 1 ? 1 : 2]];
  };
}

static Handler decodeSelectBySign(Decoder &D) {
  Type T = D.I.T = D.type();
  D.I.From = D.type();
  D.I.Flushes = D.I.From == F32 && D.has("ftz");
  D.I.Mode = Greater | Equal;
  D.operands({T, T, D.I.From});
  return onValues<[](Inst I, Word A, Word B, Word C) {
    return holds(I, I.From.extend(C), 0) ? A : B;
  }>;
}

ArrayRef<Opcode> comparisonOpcodes() {
  static constexpr Opcode Table[] = {{"setp", decodeSetPredicate},
                                     {"set", decodeSet},
                                     {"selp", decodeSelect},
                                     {"slct", decodeSelectBySign}};
  return Table;
}

} // namespace nvptxopt::executor
