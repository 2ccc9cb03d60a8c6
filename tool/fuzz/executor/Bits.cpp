// Logic, shifts and bit fields.

#include "tool/fuzz/executor/Handlers.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

static Word bitAnd(Inst, Word A, Word B, Word) { return A & B; }
static Word bitOr(Inst, Word A, Word B, Word) { return A | B; }
static Word bitXor(Inst, Word A, Word B, Word) { return A ^ B; }
static Word bitNot(Inst, Word A, Word, Word) { return ~A; }
static Word isZero(Inst, Word A, Word, Word) { return !A; }
static Word countOnes(Inst, Word A, Word, Word) { return std::popcount(A); }
static Word leadingZeros(Inst I, Word A, Word, Word) {
  return I.T.Bits - std::bit_width(A);
}
static Word reversed(Inst I, Word A, Word, Word) {
  return reverseBits(A) >> (64 - I.T.Bits);
}

/// `Value` has been extended from `T`, and `Amount` may be of any size.
static Word shiftRight(Type T, Word Value, Word Amount) {
  if (T.isSigned())
    return static_cast<int64_t>(Value) >> std::min<Word>(Amount, 63);
  return Amount < 64 ? Value >> Amount : 0;
}

static Word lowBits(Word Count) {
  return maskTrailingOnes<Word>(std::min<Word>(Count, 64));
}

/// The amount has 32 bits whatever the type, and is clamped to the width.
template <bool Left> static Handler decodeShift(Decoder &D) {
  D.I.T = D.type();
  D.operands({D.I.T, U32});
  return [](Interpreter &X, Inst I) {
    Word Value = I.T.extend(X.R[I.Op[1]]), Amount = U32.extend(X.R[I.Op[2]]);
    X.R[I.Op[0]] = !Left         ? shiftRight(I.T, Value, Amount)
                   : Amount < 64 ? Value << Amount
                                 : 0;
  };
}

/// Takes `.clamp` or `.wrap`, for `limited`.
static void takeLimit(Decoder &D) {
  D.I.Saturates = D.oneOf({"wrap", "clamp"});
  D.I.T = D.type();
  if (D.I.T.Bits != 32)
    D.fail();
}

static Word limited(Inst I, Word Amount) {
  return I.Saturates ? std::min<Word>(U32.extend(Amount), 32) : Amount % 32;
}

static Handler decodeFunnelShift(Decoder &D) {
  D.I.Mode = D.oneOf({"r", "l"});
  takeLimit(D);
  D.operands({U32, U32, U32});
  return onValues<[](Inst I, Word A, Word B, Word C) {
    Word Both = B << 32 | A, Amount = limited(I, C);
    return I.Mode ? Both << Amount >> 32 : Both >> Amount;
  }>;
}

static Handler decodeExtend(Decoder &D) {
  takeLimit(D);
  D.operands({U32, U32});
  return onValues<[](Inst I, Word A, Word B, Word) -> Word {
    auto Width = static_cast<uint8_t>(limited(I, B));
    return Width ? Type{I.T.Kind, Width}.extend(A) : 0;
  }>;
}

static Handler decodeMask(Decoder &D) {
  takeLimit(D);
  D.operands({U32, U32});
  return onValues<[](Inst I, Word A, Word B, Word) {
    return lowBits(limited(I, B)) << limited(I, A);
  }>;
}

static Word extractField(Inst I, Word A, Word B, Word C) {
  auto Length = static_cast<uint8_t>(std::min<Word>(C & 0xff, 64));
  return Length ? Type{I.T.Kind, Length}.extend(shiftRight(I.T, A, B & 0xff))
                : 0;
}

static Handler decodeInsertField(Decoder &D) {
  Type T = D.I.T = D.type();
  D.operands({T, T, U32, U32});
  return [](Interpreter &X, Inst I) {
    Word Start = X.R[I.Op[3]] & 0xff, Length = X.R[I.Op[4]] & 0xff;
    Word Field = Start < 64 ? lowBits(Length) << Start : 0;
    X.R[I.Op[0]] =
        (X.R[I.Op[2]] & ~Field) | (X.R[I.Op[1]] << Start % 64 & Field);
  };
}

static Word findTopBit(Inst I, Word A, Word, Word) {
  Word Width = std::bit_width(I.T.isSigned() && A >> 63 ? ~A : A);
  return !Width ? UINT32_MAX : I.Mode ? I.T.Bits - Width : Width - 1;
}

static Handler decodeFindTopBit(Decoder &D) {
  D.I.Mode = D.has("shiftamt");
  return decodePlain<1, findTopBit>(D);
}

/// The position of the `C`th set bit from `B` on, downwards if `C` is negative.
static Word findSetBit(Inst, Word A, Word B, Word C) {
  auto Wanted = static_cast<int64_t>(S32.extend(C));
  if (!Wanted)
    return B < 32 && A >> B & 1 ? B : UINT32_MAX;
  int Step = Wanted > 0 ? 1 : -1;
  for (; B < 32; B += Step) {
    Wanted -= A >> B & 1 ? Step : 0;
    if (!Wanted)
      return B;
  }
  return UINT32_MAX;
}

static Handler decodeTruthTable(Decoder &D) {
  D.type();
  D.operands({U32, U32, U32, U32});
  return [](Interpreter &X, Inst I) {
    Word A = X.R[I.Op[1]], B = X.R[I.Op[2]], C = X.R[I.Op[3]], Result = 0;
    for (unsigned Row = 0; Row < 8; ++Row)
      if (X.R[I.Op[4]] >> Row & 1)
        Result |= (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C);
    X.R[I.Op[0]] = Result;
  };
}

/// Each mode of `prmt` has four fixed selectors.
static constexpr uint16_t Selectors[][4] = {
    {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
    {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
    {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};

static Word permute(Inst I, Word A, Word B, Word C) {
  Word Selector = I.Mode < std::size(Selectors) ? Selectors[I.Mode][C & 3] : C;
  Word Both = B << 32 | A, Result = 0;
  for (unsigned Index = 0; Index < 4; ++Index, Selector >>= 4) {
    Word Byte = Both >> (Selector & 7) * 8 & 0xff;
    Result |= (Selector & 8 ? (Byte >> 7) * 0xff : Byte) << Index * 8;
  }
  return Result;
}

static Handler decodePermute(Decoder &D) {
  D.I.Mode = D.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})
                 .value_or(std::size(Selectors));
  return decodePlain<3, permute>(D);
}

ArrayRef<Opcode> bitOpcodes() {
  static constexpr Opcode Table[] = {{"and", decodePlain<2, bitAnd>},
                                     {"or", decodePlain<2, bitOr>},
                                     {"xor", decodePlain<2, bitXor>},
                                     {"not", decodePlain<1, bitNot>},
                                     {"cnot", decodePlain<1, isZero>},
                                     {"popc", decodePlain<1, countOnes>},
                                     {"clz", decodePlain<1, leadingZeros>},
                                     {"brev", decodePlain<1, reversed>},
                                     {"bfe", decodePlain<3, extractField>},
                                     {"fns", decodePlain<3, findSetBit>},
                                     {"shl", decodeShift<true>},
                                     {"shr", decodeShift<false>},
                                     {"shf", decodeFunnelShift},
                                     {"szext", decodeExtend},
                                     {"bmsk", decodeMask},
                                     {"bfi", decodeInsertField},
                                     {"bfind", decodeFindTopBit},
                                     {"lop3", decodeTruthTable},
                                     {"prmt", decodePermute}};
  return Table;
}

} // namespace nvptxopt::executor
