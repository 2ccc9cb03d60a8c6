// Integer arithmetic.

#include "tool/fuzz/executor/Handlers.h"

#include <algorithm>

using namespace llvm;

namespace nvptxopt::executor {

using Wide = __int128;
using Word = uint64_t;
using Inst = const Instruction &;

/// `Value` has been extended from `T`.
static Wide widen(Type T, Word Value) {
  return T.isSigned() ? Wide(static_cast<int64_t>(Value)) : Wide(Value);
}

enum : uint8_t {
  Low,
  High,
  Whole,
  PartMask = 3,
  ReadsCarry = 4,
  SetsCarry = 8
};

static Word product(Inst I, Word A, Word B) {
  auto Full = static_cast<unsigned __int128>(widen(I.T, A)) *
              static_cast<unsigned __int128>(widen(I.T, B));
  return (I.Mode & PartMask) == High ? Full >> I.T.Bits : Full;
}

/// A subtraction adds the complement and one, so the flag is clear after a
/// borrow. The manual has it set, which makes no difference to `subc`, but
/// nvcc's 128-bit division reads it with `addc`.
template <bool Subtracts>
static void addWithCarry(Interpreter &X, Inst I, Word A, Word B) {
  bool Carried = I.Mode & ReadsCarry ? X.R[Carry] & 1 : Subtracts;
  Wide Result =
      Wide(A & I.T.mask()) + ((Subtracts ? ~B : B) & I.T.mask()) + Carried;
  if (I.Mode & SetsCarry)
    X.R[Carry] = Result >> I.T.Bits;
  X.R[I.Op[0]] = Result;
}

static uint8_t takeCarryUse(Decoder &D) {
  return (D.opcode().ends_with("c") ? ReadsCarry : 0) |
         (D.has("cc") ? SetsCarry : 0);
}

template <bool Subtracts> static Handler decodeAdd(Decoder &D) {
  Type T = D.I.T = D.packedType();
  D.I.Mode = takeCarryUse(D);
  D.operands({T, T});
  constexpr auto Wrapping = [](Inst, Word A, Word B, Word) {
    return Subtracts ? A - B : A + B;
  };
  if (T.Lanes != 1)
    return D.I.Mode ? nullptr : onLanes<Wrapping>;
  if (D.I.Mode)
    return [](Interpreter &X, Inst I) {
      addWithCarry<Subtracts>(X, I, X.R[I.Op[1]], X.R[I.Op[2]]);
    };
  if (T == S32 && D.has("sat"))
    return onValues<[](Inst, Word A, Word B, Word) {
      return S32.saturate(widen(S32, Subtracts ? A - B : A + B));
    }>;
  return onValues<Wrapping>;
}

/// A `mul` is a `mad` that adds zero.
static Handler decodeMultiply(Decoder &D) {
  Type T = D.I.T = D.type();
  D.I.Mode = D.oneOf({"lo", "hi", "wide"}) | takeCarryUse(D);
  D.operands({T, T});
  if (D.opcode() != "mul")
    D.source(T);
  if (D.I.Mode & ~PartMask)
    return [](Interpreter &X, Inst I) {
      Word A = I.T.extend(X.R[I.Op[1]]), B = I.T.extend(X.R[I.Op[2]]);
      addWithCarry<false>(X, I, product(I, A, B), X.R[I.Op[3]]);
    };
  if (T == S32 && D.I.Mode == High && D.has("sat"))
    return onValues<[](Inst I, Word A, Word B, Word C) {
      return S32.saturate(
          widen(S32, S32.extend(product(I, A, B)) + S32.extend(C)));
    }>;
  return onValues<[](Inst I, Word A, Word B, Word C) {
    return product(I, A, B) + C;
  }>;
}

static Handler decodeMultiply24(Decoder &D) {
  D.I.T = {D.type().Kind, 24};
  D.I.Mode = D.oneOf({"lo", "hi"});
  D.operands({U32, U32});
  if (D.opcode() == "mad24")
    D.source(U32);
  return onValues<[](Inst I, Word A, Word B, Word C) {
    return (A * B >> (I.Mode == High ? 16 : 0)) + C;
  }>;
}

/// Division by zero gives an unspecified value, and does not trap.
template <bool WantsRemainder> static Handler decodeDivide(Decoder &D) {
  Type T = D.I.T = D.type();
  D.operands({T, T});
  return [](Interpreter &X, Inst I) {
    Wide A = widen(I.T, I.T.extend(X.R[I.Op[1]]));
    Wide B = widen(I.T, I.T.extend(X.R[I.Op[2]]));
    X.R[I.Op[0]] = !B ? X.garbage() : WantsRemainder ? A % B : A / B;
  };
}

template <bool WantsLarger> static Handler decodeExtreme(Decoder &D) {
  Type T = D.I.T = D.packedType();
  D.I.Rectifies = T.isSigned() && D.has("relu");
  D.operands({T, T});
  return onLanes<[](Inst I, Word A, Word B, Word) -> Word {
    Word Chosen = (widen(I.T, A) > widen(I.T, B)) == WantsLarger ? A : B;
    return I.Rectifies && widen(I.T, Chosen) < 0 ? 0 : Chosen;
  }>;
}

/// `dp4a` and `dp2a`. The elements of `b` are bytes, from `Mode` on.
static Handler decodeDotProduct(Decoder &D) {
  uint8_t Count = D.I.Count = D.opcode() == "dp4a" ? 4 : 2;
  D.I.Mode = Count == 2 ? 2 * D.oneOf({"lo", "hi"}) : 0;
  D.I.T = {D.type().Kind, static_cast<uint8_t>(32 / Count)};
  D.I.From = {D.type().Kind, 8};
  D.operands({U32, U32, U32});
  return [](Interpreter &X, Inst I) {
    Word Sum = X.R[I.Op[3]];
    for (unsigned Index = 0; Index < I.Count; ++Index)
      Sum += I.T.lane(X.R[I.Op[1]], Index) *
             I.From.lane(X.R[I.Op[2]], I.Mode + Index);
    X.R[I.Op[0]] = Sum;
  };
}

static Word negate(Inst, Word A, Word, Word) { return -A; }
static Word magnitude(Inst I, Word A, Word, Word) {
  return widen(I.T, A) < 0 ? -A : A;
}
static Word addDistance(Inst I, Word A, Word B, Word C) {
  return C + (widen(I.T, A) < widen(I.T, B) ? B - A : A - B);
}

ArrayRef<Opcode> integerOpcodes() {
  static constexpr Opcode Table[] = {{"add", decodeAdd<false>},
                                     {"addc", decodeAdd<false>},
                                     {"sub", decodeAdd<true>},
                                     {"subc", decodeAdd<true>},
                                     {"mul", decodeMultiply},
                                     {"mad", decodeMultiply},
                                     {"madc", decodeMultiply},
                                     {"mul24", decodeMultiply24},
                                     {"mad24", decodeMultiply24},
                                     {"div", decodeDivide<false>},
                                     {"rem", decodeDivide<true>},
                                     {"min", decodeExtreme<false>},
                                     {"max", decodeExtreme<true>},
                                     {"dp2a", decodeDotProduct},
                                     {"dp4a", decodeDotProduct},
                                     {"neg", decodePlain<1, negate>},
                                     {"abs", decodePlain<1, magnitude>},
                                     {"sad", decodePlain<3, addDistance>}};
  return Table;
}

} // namespace nvptxopt::executor
