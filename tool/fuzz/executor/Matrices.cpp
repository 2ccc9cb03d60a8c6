// `mma.sync` in the shapes m16n8k*, and `ldmatrix`. A warp holds a matrix in
// groups of four lanes: the group gives the row (for B, the column), and the
// lane in it which elements along that.

#include "tool/fuzz/executor/Handlers.h"

#include <cstring>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

/// All lanes of the warp must come to this very instruction.
static const Meeting &meetWholeWarp(Interpreter &X, Inst I,
                                    ArrayRef<Word> Values) {
  const Meeting &Met =
      X.Gpu.meet(UINT32_MAX, reinterpret_cast<uintptr_t>(&I), Values);
  if (Met.Lanes != UINT32_MAX)
    X.trap("a matrix operation without a whole warp");
  return Met;
}

static double numberIn(Type T, Word Bits) {
  // A float among the factors is a `.tf32`.
  if (T.isFloat())
    return toDouble(T, T.Bits == 32 ? Bits & ~Word(0x1fff) : Bits);
  return static_cast<int64_t>(Bits);
}

/// `T` is the type of C and D, `From` that of A and B, and `Count` the number
/// of B's registers; A has twice as many. PTX leaves the rounding open, so the
/// sum is made in doubles.
static void multiplyMatrices(Interpreter &X, Inst I) {
  unsigned Sums = I.T.Bits / 8, SumsPerRegister = 32 / I.T.Bits;
  unsigned Factors = 3 * I.Count;
  std::array<Word, 6> Own{};
  for (unsigned Index = 0; Index < Factors; ++Index)
    Own[Index] = X.R[I.Op[Sums + Index]];
  const Meeting &Met = meetWholeWarp(X, I, Own);

  unsigned Lane = X.Gpu.thread().lane();
  std::array<Word, 4> Results{};
  for (unsigned Index = 0; Index < 4; ++Index) {
    unsigned Register = Index / SumsPerRegister, Part = Index % SumsPerRegister;
    unsigned Column = Lane % 4 * 2 + Index % 2;
    Word Start = I.T.lane(X.R[I.Op[Sums + Factors + Register]], Part);
    double Sum = I.T.isFloat() ? toDouble(I.T, Start) : numberIn(I.T, Start);
    for (unsigned Block = 0; Block < I.Count; ++Block)
      for (unsigned Member = 0; Member < 4; ++Member) {
        Word A = Met.Values[Lane / 4 * 4 + Member][2 * Block + Index / 2];
        Word B = Met.Values[Column * 4 + Member][2 * I.Count + Block];
        for (unsigned K = 0; K < 32U / I.From.Bits; ++K)
          Sum += numberIn(I.From, I.From.lane(A, K)) *
                 numberIn(I.From, I.From.lane(B, K));
      }
    Results[Register] |=
        (I.T.isFloat() ? fromDouble(I.T, Sum) : static_cast<int64_t>(Sum))
        << Part * I.T.Bits;
  }
  for (unsigned Index = 0; Index < Sums; ++Index)
    X.R[I.Op[Index]] = Results[Index];
}

static Handler decodeMultiply(Decoder &D) {
  Instruction &I = D.I;
  for (StringRef Required : {"sync", "aligned"})
    D.require(Required);
  if (D.oneOf({"row", "col"}) != 0 || D.oneOf({"row", "col"}) != 1)
    return nullptr;
  unsigned Depth = 4 << D.oneOf({"m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32"});
  auto TakeFactorType = [&] { return D.has("tf32") ? F32 : D.type(); };
  I.T = D.type();
  I.From = TakeFactorType();
  if (TakeFactorType() != I.From || D.type() != I.T)
    return nullptr;
  I.Count = Depth * I.From.Bits / 128;
  unsigned Sums = I.T.Bits / 8;
  bool IsKnown = (I.Count == 1 || I.Count == 2) && (Sums == 2 || Sums == 4) &&
                 I.From.Bits <= 32 && D.destinations() == Sums &&
                 D.sources(U32) == 2U * I.Count && D.sources(U32) == I.Count &&
                 D.sources(I.T.Bits == 32 ? I.T : U32) == Sums;
  return IsKnown ? multiplyMatrices : nullptr;
}

/// Each eight lanes give the addresses of one matrix's rows.
static void loadMatrices(Interpreter &X, Inst I) {
  constexpr unsigned RowSize = 16;
  unsigned Lane = X.Gpu.thread().lane();
  std::array<Word, 2> Row{};
  meetWholeWarp(X, I, {});
  if (Lane < 8U * I.Count)
    std::memcpy(Row.data(), X.locate(I, I.Op[I.Count], RowSize, Use::Read),
                RowSize);
  const Meeting &Met = meetWholeWarp(X, I, Row);
  for (unsigned Matrix = 0; Matrix < I.Count; ++Matrix) {
    auto Element = [&](unsigned Along) {
      auto [R, C] =
          I.Mode ? std::pair(Along, Lane / 4) : std::pair(Lane / 4, Along);
      return I.T.lane(Met.Values[Matrix * 8 + R][C / 4], C % 4);
    };
    X.R[I.Op[Matrix]] = Element(Lane % 4 * 2) | Element(Lane % 4 * 2 + 1) << 16;
  }
}

static Handler decodeLoad(Decoder &D) {
  for (StringRef Required : {"sync", "aligned", "m8n8", "b16"})
    D.require(Required);
  D.I.T = {Type::Untyped, 16};
  D.I.Count = 1 << D.oneOf({"x1", "x2", "x4"});
  D.I.Mode = D.has("trans");
  D.I.Through = D.space();
  if (D.destinations() != D.I.Count)
    return nullptr;
  D.address();
  return loadMatrices;
}

ArrayRef<Opcode> matrixOpcodes() {
  static constexpr Opcode Table[] = {{"mma", decodeMultiply},
                                     {"ldmatrix", decodeLoad}};
  return Table;
}

} // namespace nvptxopt::executor
