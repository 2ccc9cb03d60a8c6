// The part of the translator that models barriers and warp operations.

#include "tool/fuzz/oracle/Translator.h"

#include "llvm/ADT/StringSwitch.h"

#include <bit>

using namespace llvm;

namespace nvptxopt::oracle {
namespace {

enum Operation : uint64_t {
  Index,
  Up,
  Down,
  Butterfly,
  Any,
  All,
  Uniform,
  Ballot,
  Match,
  Sync
};

} // namespace

static uint64_t barrier(uint64_t Id, uint64_t Threads, uint64_t Site,
                        uint64_t Predicate) {
  return runtime::gpu()
      .barrier({static_cast<unsigned>(Id), static_cast<unsigned>(Threads), Site,
                Predicate != 0})
      .True;
}

static uint64_t shuffle(uint64_t Kind, uint64_t Members, uint64_t Own,
                        uint64_t Distance, uint64_t Bounds) {
  Machine &Gpu = runtime::gpu();
  int Lane = Gpu.thread().lane(), By = Distance % WarpSize;
  int Segment = (Bounds >> 8) % WarpSize, First = Lane & Segment;
  int Limit = First | (Bounds % WarpSize & ~Segment);
  const int Sources[] = {First | (By & ~Segment), Lane - By, Lane + By,
                         Lane ^ By};
  int From = Sources[Kind];
  if (Kind == Up ? From < Limit : From > Limit)
    From = Lane;
  const Meeting &Met = Gpu.meet(Members, Kind, Own);
  return Met.Lanes >> From & 1 ? Met.Values[From][0]
                               : Gpu.garbage() * 0x01010101U;
}

static uint64_t vote(uint64_t Kind, uint64_t Members, uint64_t Own) {
  const Meeting &Met = runtime::gpu().meet(Members, Kind, Own);
  uint64_t Wanted = Kind == Match || Kind == Uniform ? Own : 1;
  uint32_t Agreeing = 0;
  for (auto [Lane, Brought] : enumerate(Met.Values))
    Agreeing |= uint32_t(!Brought.empty() && Brought[0] == Wanted) << Lane;
  if (Kind == All || Kind == Uniform)
    return Agreeing == Met.Lanes;
  return Kind == Any ? Agreeing != 0 : Agreeing;
}

/// This lane's two elements of the product of an 8 x 16 and a 16 x 8 matrix of
/// signed bytes. Four lanes hold a row of the one, or a column of the other.
static uint64_t multiplyMatrices(uint64_t Site, uint64_t Left, uint64_t Right) {
  Machine &Gpu = runtime::gpu();
  const Meeting &Met = Gpu.meet(UINT32_MAX, Site, {Left, Right});
  if (Met.Lanes != UINT32_MAX)
    Gpu.stop(Ending::Trapped, "a matrix operation without a whole warp");
  auto Element = [&](unsigned Matrix, unsigned Line, unsigned K) {
    return static_cast<int8_t>(Met.Values[4 * Line + K / 4][Matrix] >>
                               K % 4 * 8);
  };
  unsigned Lane = Gpu.thread().lane();
  std::array<int32_t, 2> Sums{};
  for (auto [I, Sum] : enumerate(Sums))
    for (unsigned K = 0; K < 16; ++K)
      Sum += Element(0, Lane / 4, K) * Element(1, Lane % 4 * 2 + I, K);
  return std::bit_cast<uint64_t>(Sums);
}

/// The sites come after the operations, so that the two can serve as keys.
Value *Translator::newSite() { return number(Sync + ++Sites); }

bool Translator::translateBarrierAssembly(CallInst &Call, StringRef Text) {
  auto [Opcode, Operands] = Text.split(' ');
  bool IsAligned = Opcode == "bar.sync" || Opcode == "barrier.sync.aligned";
  if ((!IsAligned && Opcode != "barrier.sync") || !Operands.consume_back(";"))
    return false;
  auto [IdText, CountText] = Operands.split(',');
  unsigned Id = 0, Count = 0;
  if (IdText.trim().getAsInteger(0, Id) ||
      (!CountText.empty() && CountText.trim().getAsInteger(0, Count)))
    return false;
  call(barrier, {number(Id), number(Count), IsAligned ? newSite() : number(0),
                 number(0)});
  replace(Call, nullptr);
  return true;
}

bool Translator::translateCollective(CallInst &Call, StringRef Name) {
  auto Operand = [&](unsigned Position) {
    Value *V = Call.getArgOperand(Position);
    return widen(
        B.CreateBitCast(V, B.getIntNTy(V->getType()->getScalarSizeInBits())));
  };
  Type *T = Call.getType(), *Word = B.getInt64Ty();
  auto Finish = [&](Value *Bits) {
    replace(Call, T->isVoidTy()
                      ? nullptr
                      : B.CreateBitCast(
                            B.CreateTrunc(
                                Bits, B.getIntNTy(T->getScalarSizeInBits())),
                            T));
    return true;
  };

  bool Counts = Name.starts_with("barrier.cta.red.popc.");
  if (Counts || Name.starts_with("barrier.cta.sync."))
    return Finish(
        call(barrier, Word,
             {Operand(0), Name.ends_with(".count") ? Operand(1) : number(0),
              Name.contains(".aligned") ? newSite() : number(0),
              Counts ? Operand(Call.arg_size() - 1) : number(0)}));

  if (Name == "mma.m16n8k16.row.col.s8") {
    Value *Result = PoisonValue::get(T), *Pair = nullptr;
    // The first two operands hold eight rows each.
    for (unsigned I : seq(4U)) {
      Pair = I % 2 ? B.CreateLShr(Pair, 32)
                   : call(multiplyMatrices, Word,
                          {newSite(), Operand(I / 2), Operand(2)});
      Value *Sum = B.CreateAdd(Pair, Operand(3 + I));
      Result =
          B.CreateInsertValue(Result, B.CreateTrunc(Sum, B.getInt32Ty()), I);
    }
    replace(Call, Result);
    return true;
  }

  auto Kind = StringSwitch<std::optional<Operation>>(Name)
                  .StartsWith("shfl.sync.idx.", Index)
                  .StartsWith("shfl.sync.up.", Up)
                  .StartsWith("shfl.sync.down.", Down)
                  .StartsWith("shfl.sync.bfly.", Butterfly)
                  .Case("vote.any.sync", Any)
                  .Case("vote.all.sync", All)
                  .Case("vote.uni.sync", Uniform)
                  .Case("vote.ballot.sync", Ballot)
                  .StartsWith("match.any.sync.", Match)
                  .Case("bar.warp.sync", Sync)
                  .Default(std::nullopt);
  if (!Kind || T->isStructTy())
    return false;
  if (*Kind <= Butterfly)
    return Finish(
        call(shuffle, Word,
             {number(*Kind), Operand(0), Operand(1), Operand(2), Operand(3)}));
  return Finish(call(
      vote, Word,
      {number(*Kind), Operand(0), *Kind == Sync ? number(0) : Operand(1)}));
}

} // namespace nvptxopt::oracle
