// Barriers and warp operations. Lanes meet at any `.sync` operation with the
// same modifiers and mask, but at an `.aligned` one only if it is the very same
// instruction.

#include "tool/fuzz/executor/Handlers.h"

#include "llvm/Support/xxhash.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::executor {

using Word = uint64_t;
using Inst = const Instruction &;

static Word siteOf(Inst I) { return reinterpret_cast<uintptr_t>(&I); }

/// Takes the member mask, which is the last operand, and keeps the kind of
/// operation in `Offset`. Old forms have neither, and meet the active lanes.
static void takeMembers(Decoder &D) {
  if (!D.has("sync"))
    return D.Op.push_back(Zero);
  D.I.Offset = xxh3_64bits(D.Name) | 1;
  D.source(U32);
}

static const Meeting &meet(Interpreter &X, Inst I, Slot Members, Word Value) {
  auto Mask = static_cast<uint32_t>(X.R[Members]);
  if (I.Offset && !Mask)
    X.trap("a warp operation whose mask leaves out its lane");
  return X.Gpu.meet(Mask, I.Offset ? I.Offset : siteOf(I), Value);
}

/// The lanes of the meeting that brought `Value`.
static uint32_t lanesWith(const Meeting &Met, Word Value) {
  uint32_t Found = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Met.Lanes >> Lane & 1 && Met.Values[Lane][0] == Value)
      Found |= 1U << Lane;
  return Found;
}

static void shuffle(Interpreter &X, Inst I) {
  enum { Up, Down, Butterfly, Indexed };
  const Meeting &Met = meet(X, I, I.Op[5], X.R[I.Op[2]]);
  int Lane = X.Gpu.thread().lane(), Distance = X.R[I.Op[3]] & 31;
  int Clamp = X.R[I.Op[4]] & 31, Segment = X.R[I.Op[4]] >> 8 & 31;
  int First = Lane & Segment, Limit = First | (Clamp & ~Segment);
  int Source = I.Mode == Up          ? Lane - Distance
               : I.Mode == Down      ? Lane + Distance
               : I.Mode == Butterfly ? Lane ^ Distance
                                     : First | (Distance & ~Segment);
  bool IsInRange = I.Mode == Up ? Source >= Limit : Source <= Limit;
  Source = IsInRange ? Source : Lane;
  X.R[I.Op[0]] = Met.Lanes >> Source & 1 ? Met.Values[Source][0] : X.garbage();
  X.R[I.Op[1]] = IsInRange;
}

static Handler decodeShuffle(Decoder &D) {
  D.I.Mode = D.oneOf({"up", "down", "bfly", "idx"});
  D.require("b32");
  D.destinationPair();
  for (Type T : {U32, U32, U32})
    D.source(T);
  takeMembers(D);
  return shuffle;
}

static Handler decodeVote(Decoder &D) {
  enum { All, Any, Uniform, Ballot };
  D.I.Mode = D.oneOf({"all", "any", "uni", "ballot"});
  D.type();
  D.operands({Predicate});
  takeMembers(D);
  return [](Interpreter &X, Inst I) {
    const Meeting &Met = meet(X, I, I.Op[2], X.R[I.Op[1]] & 1);
    uint32_t Ayes = lanesWith(Met, 1);
    const Word Results[] = {Ayes == Met.Lanes, Ayes != 0,
                            Ayes == Met.Lanes || !Ayes, Ayes};
    X.R[I.Op[0]] = Results[I.Mode];
  };
}

static Handler decodeMatch(Decoder &D) {
  D.I.Mode = D.oneOf({"any", "all"});
  D.destinationPair();
  D.source(D.I.T = D.type());
  takeMembers(D);
  return [](Interpreter &X, Inst I) {
    Word Own = I.T.extend(X.R[I.Op[2]]);
    const Meeting &Met = meet(X, I, I.Op[3], Own);
    uint32_t Same = lanesWith(Met, Own);
    X.R[I.Op[0]] = I.Mode && Same != Met.Lanes ? 0 : Same;
    X.R[I.Op[1]] = Same == Met.Lanes;
  };
}

static void reduce(Interpreter &X, Inst I) {
  const Meeting &Met = meet(X, I, I.Op[2], I.T.extend(X.R[I.Op[1]]));
  std::optional<int64_t> Total;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (!(Met.Lanes >> Lane & 1))
      continue;
    int64_t A = Total.value_or(0), B = Met.Values[Lane][0];
    const int64_t Results[] = {A + B, std::min(A, B), std::max(A, B),
                               A & B, A | B,          A ^ B};
    Total = Total ? Results[I.Mode] : B;
  }
  X.R[I.Op[0]] = *Total;
}

static Handler decodeReduce(Decoder &D) {
  D.I.Mode = D.oneOf({"add", "min", "max", "and", "or", "xor"});
  D.operands({D.I.T = D.type()});
  takeMembers(D);
  return D.I.T.isFloat() || D.I.T.Bits != 32 ? nullptr : reduce;
}

static Handler decodeElect(Decoder &D) {
  D.destinationPair();
  takeMembers(D);
  return [](Interpreter &X, Inst I) {
    unsigned Leader = std::countr_zero(meet(X, I, I.Op[2], 0).Lanes);
    X.R[I.Op[0]] = Leader;
    X.R[I.Op[1]] = Leader == X.Gpu.thread().lane();
  };
}

static Handler decodeActiveMask(Decoder &D) {
  D.require("b32");
  D.destination();
  return
      [](Interpreter &X, Inst I) { X.R[I.Op[0]] = meet(X, I, Zero, 0).Lanes; };
}

enum : uint8_t { Sync, Arrive, CountTrue, AllTrue, AnyTrue };

/// The operands are the result, the barrier, the threads and the predicate.
template <bool IsAligned> static void waitAtBarrier(Interpreter &X, Inst I) {
  Votes Counted = X.Gpu.barrier({.Id = static_cast<unsigned>(X.R[I.Op[1]]),
                                 .Threads = static_cast<unsigned>(X.R[I.Op[2]]),
                                 .Site = IsAligned ? siteOf(I) : 0,
                                 .Predicate = (X.R[I.Op[3]] & 1) != 0,
                                 .Waits = I.Mode != Arrive});
  X.R[I.Op[0]] = I.Mode == AllTrue   ? Counted.True == Counted.All
                 : I.Mode == AnyTrue ? Counted.True != 0
                                     : Counted.True;
}

static Handler decodeBarrier(Decoder &D) {
  if (D.has("warp")) {
    takeMembers(D);
    return [](Interpreter &X, Inst I) { meet(X, I, I.Op[0], 0); };
  }
  D.has("cta");
  bool IsAligned = D.opcode() == "bar" || D.has("aligned");
  bool Reduces = D.has("red");
  if (Reduces) {
    D.I.Mode = CountTrue + D.oneOf({"popc", "and", "or"});
    D.type();
    D.destination();
  } else {
    D.I.Mode = D.oneOf({"sync", "arrive"});
    D.Op.push_back(Sink);
  }
  D.source(U32);
  if (Reduces ? is_contained(D.Tokens.Rest, ",") : D.hasOperand())
    D.source(U32);
  else
    D.Op.push_back(Zero);
  if (Reduces)
    D.source(Predicate);
  return IsAligned ? waitAtBarrier<true> : waitAtBarrier<false>;
}

ArrayRef<Opcode> warpOpcodes() {
  static constexpr Opcode Table[] = {
      {"shfl", decodeShuffle}, {"vote", decodeVote},
      {"match", decodeMatch},  {"redux", decodeReduce},
      {"elect", decodeElect},  {"activemask", decodeActiveMask},
      {"bar", decodeBarrier},  {"barrier", decodeBarrier}};
  return Table;
}

} // namespace nvptxopt::executor
