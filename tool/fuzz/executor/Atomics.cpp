// `atom` and `red`. The operands are `Count` results, the address and `Count`
// values; `cas` has one value more.

#include "tool/fuzz/executor/Handlers.h"

#include <cmath>
#include <cstring>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

enum : uint8_t {
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
  Increment,
  Decrement,
  Exchange,
  CompareAndSwap
};

static Word updateFloat(Inst I, Word Old, Word Value, bool Flushes) {
  auto Flush = [&](Word Bits) { return Flushes ? flush(I.T, Bits) : Bits; };
  double A = toDouble(I.T, Flush(Old)), B = toDouble(I.T, Flush(Value));
  return Flush(fromDouble(I.T, I.Mode == Add   ? A + B
                               : I.Mode == Min ? std::fmin(A, B)
                                               : std::fmax(A, B)));
}

static Word updateInteger(Inst I, Word Old, Word Value) {
  bool IsLess = I.T.isSigned()
                    ? static_cast<int64_t>(Old) < static_cast<int64_t>(Value)
                    : Old < Value;
  switch (I.Mode) {
  case Add:
    return Old + Value;
  case Min:
    return IsLess ? Old : Value;
  case Max:
    return IsLess ? Value : Old;
  case And:
    return Old & Value;
  case Or:
    return Old | Value;
  case Xor:
    return Old ^ Value;
  case Increment:
    return IsLess ? Old + 1 : 0;
  default:
    return Old == 0 || Old > Value ? Value : Old - 1;
  }
}

static void update(Interpreter &X, Inst I) {
  unsigned Size = I.T.bytes();
  Slot Base = I.Op[I.Count];
  uint8_t *Memory = X.locate(I, Base, Size * I.Count, Use::Atomic);
  // A float that is added in global memory flushes denormals.
  bool Flushes = I.T == F32 && I.Through != Space::Shared &&
                 windowOf(X.addressOf(I, Base)) == Space::Global;
  std::array<Word, 8> Old{};
  for (unsigned Index = 0; Index < I.Count; ++Index, Memory += Size) {
    Word Value = X.R[I.Op[I.Count + 1 + Index]], New = 0;
    std::memcpy(&Old[Index], Memory, Size);
    for (unsigned Lane = 0; Lane < I.T.Lanes; ++Lane) {
      Word A = I.T.lane(Old[Index], Lane), B = I.T.lane(Value, Lane);
      New |= (I.T.isFloat() ? updateFloat(I, A, B, Flushes)
                            : updateInteger(I, A, B))
             << Lane * I.T.Bits;
    }
    std::memcpy(Memory, &New, Size);
  }
  for (unsigned Index = 0; Index < I.Count; ++Index)
    X.R[I.Op[Index]] = Old[Index];
}

static void exchange(Interpreter &X, Inst I) {
  unsigned Size = I.T.bytes();
  uint8_t *Memory = X.locate(I, I.Op[1], Size, Use::Atomic);
  std::array<Word, 2> Old{};
  std::memcpy(Old.data(), Memory, Size);
  if (I.Mode == Exchange)
    std::memcpy(Memory, &X.R[I.Op[2]], Size);
  else if (std::memcmp(Memory, &X.R[I.Op[2]], Size) == 0)
    std::memcpy(Memory, &X.R[I.Op[3]], Size);
  std::memcpy(&X.R[I.Op[0]], Old.data(), Size);
}

static Handler decodeAtomic(Decoder &D) {
  Instruction &I = D.I;
  D.ignoreMemoryModifiers();
  I.Through = D.space();
  I.Mode = D.oneOf(
      {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"});
  I.Count = D.vectorLength();
  I.T = I.Mode < Exchange ? D.packedType() : D.anyType();
  if (I.T.isFloat() && I.T.Bits == 16)
    D.require("noftz");
  if (D.opcode() == "red")
    D.Op.append(I.Count, Sink);
  else if (D.destinations() != I.Count)
    return nullptr;
  D.address();
  if (D.sources(I.T) != I.Count || I.T == Predicate ||
      I.T.bytes() * I.Count > 16 ||
      (I.T.isFloat() ? I.Mode > Max : I.Count * I.T.Lanes != 1))
    return nullptr;
  if (I.Mode == CompareAndSwap)
    D.source(I.T);
  if (D.has("L2::cache_hint"))
    D.source(U64);
  return I.Mode < Exchange ? update : exchange;
}

ArrayRef<Opcode> atomicOpcodes() {
  static constexpr Opcode Table[] = {{"atom", decodeAtomic},
                                     {"red", decodeAtomic}};
  return Table;
}

} // namespace nvptxopt::executor
