// Loops with enough turns for an unrolled copy to run, and with what the
// optimiser looks for in them: streams that may overlap, sums in memory,
// divisions, ring buffers and a shortage of registers.

#include "tool/fuzz/generator/FunctionWriter.h"

#include <utility>

namespace nvptxopt::fuzz {

constexpr unsigned MostTurns = 24, TableWords = 128;

/// A loop of one block, whose variables may be added at any time.
struct FunctionWriter::LongLoop {
  std::string Before, Head;
  size_t FirstLine;

  std::string variable(FunctionWriter &W, const std::string &Type,
                       const std::string &First,
                       const std::string &Next) const {
    std::string Name = W.fresh();
    W.Lines.insert(W.Lines.begin() + static_cast<ptrdiff_t>(FirstLine),
                   fill("  $ = phi $ [$, %$], [$, %$]",
                        {Name, Type, First, Before, Next, Head}));
    return Name;
  }
};

/// The counter may be narrow enough to wrap, which breaks the period.
std::string FunctionWriter::ringPosition(const LongLoop &Loop, unsigned Size) {
  std::string Next = fresh();
  if (Dice.oneIn(3)) {
    std::string Now =
        Loop.variable(*this, "i32", std::to_string(Dice.below(Size)), Next);
    std::string Later = value("add i32 $, 1", {Now});
    if (Dice.oneIn(2))
      emit("$ = urem i32 $, $", {Next, Later, Size});
    else
      emit("$ = select i1 $, i32 0, i32 $",
           {Next, value("icmp eq i32 $, $", {Later, Size}), Later});
    return Now;
  }
  Number Type{Dice.from({8U, 32U, 32U, 64U})};
  bool MayWrap = Dice.oneIn(3);
  int First = static_cast<int>(Dice.below(8)) - (MayWrap ? 8 : 0);
  std::string Counter =
      Loop.variable(*this, Type.text(), std::to_string(First), Next);
  emit("$ = add$ $ $, $",
       {Next, MayWrap ? Dice.from({"", " nsw"}) : Dice.from({" nuw", " nsw"}),
        Type, Counter, Dice.between(1, 3)});
  if (Dice.oneIn(2))
    Counter = value("add $ $, $", {Type, Counter, Dice.from({"-1", "1", "2"})});
  std::string Rest = binary("urem", Type, Counter, std::to_string(Size));
  return Type.Bits == 32 ? Rest
                         : convert(Type.Bits < 32 ? "zext" : "trunc", Rest,
                                   Type, Number{32});
}

/// Global words that only this thread uses.
Place FunctionWriter::clearedRow() {
  Place Row = threadSlot(Types.array(Int32, TableWords), ADDRESS_SPACE_GLOBAL,
                         fresh("@row."));
  setBytes(Row, std::to_string(Row.Type->Size));
  return Row;
}

void FunctionWriter::longLoop() {
  if (Depth >= MaxDepth - 1)
    return;
  Place Table = defineTable(Types.array(Int32, TableWords),
                            "addrspace(1) externally_initialized global",
                            ADDRESS_SPACE_GLOBAL);
  Table = element(Dice.oneIn(2) ? Table : generic(Table), indexBelow(8));
  Table.Type = Types.array(Int32, TableWords - 8);
  std::optional<Place> Ring,
      Sum = Dice.oneIn(2) ? findLike(ToWrite, Int32) : std::nullopt;
  std::optional<Place> Term =
      Dice.oneIn(2) ? findLike(ToRead, Int32) : std::nullopt;
  if (Dice.oneIn(2)) {
    Ring = allocate(Types.array(Int32, Dice.between(2, 6)));
    for (unsigned Index = 0; Index < Ring->Type->Count; ++Index)
      store(anyValue(*Int32), member(*Ring, Index));
  }
  std::optional<Place> Row, Source, Target;
  if (Dice.oneIn(3)) {
    Row = clearedRow();
    for (std::optional<Place> *End : {&Source, &Target}) {
      *End = element(*Row, Dice.oneIn(2) ? indexBelow(16)
                                         : std::to_string(Dice.below(16)));
      (*End)->Type = Types.array(Int32, TableWords - 16);
    }
  }
  std::string First = Dice.oneIn(2) ? "0" : indexBelow(4);
  std::string Stride = Dice.oneIn(3) ? value("add i32 $, 1", {indexBelow(4)})
                                     : std::to_string(Dice.from({1, 1, 2, 3}));
  std::string Bound = value("mul i32 $, $", {indexBelow(MostTurns), Stride});
  std::string Divisor = value("or i32 $, 1", {anyInteger()});
  std::string Head = fresh("long"), Before = Block;
  emit("br label %$", {Head});

  startBlock(Head);
  LongLoop Loop{Before, Head, Lines.size()};
  std::string Next = fresh(), Carried = fresh();
  std::string Index = Loop.variable(*this, "i32", First, Next);
  Digest = Loop.variable(*this, "i32", Digest, Carried);
  mix(load(element(Table, Index)), *Int32);
  if (Row) {
    bool ReadsFirst = !Dice.oneIn(4);
    if (ReadsFirst)
      mix(load(element(*Source, Index)), *Int32);
    store(Digest, element(*Target, Index));
    if (!ReadsFirst)
      mix(load(element(*Source, Index)), *Int32);
  }
  if (Term)
    mix(load(*Term), *Int32);
  if (Sum)
    store(value("add i32 $, $", {load(*Sum), Digest}), *Sum);
  if (Ring) {
    store(Digest, element(*Ring, ringPosition(Loop, Ring->Type->Count)));
    mix(load(element(*Ring, ringPosition(Loop, Ring->Type->Count))), *Int32);
  }
  if (Dice.oneIn(4))
    mix(value("$ i32 $, $", {Dice.from({"udiv", "urem"}), Digest, Divisor}),
        *Int32);
  if (Dice.oneIn(4)) {
    Number Wide{64};
    mix(binary("udiv", Wide,
               convert(Dice.from({"zext", "sext"}), Index, Number{32}, Wide),
               convert("sext", Divisor, Number{32}, Wide)),
        *Types.integer(64));
  }
  std::string Ballast;
  const Number Lanes{32, 24};
  if (Dice.oneIn(3)) {
    Ballast = fresh();
    std::string Held =
        Loop.variable(*this, Lanes.text(), Lanes.constant(1), Ballast);
    emit("$ = add $ $, $",
         {Ballast, Lanes, Held,
          value("insertelement $ $, i32 $, i32 0", {Lanes, Held, Digest})});
  }
  emit("$ = xor i32 $, 1", {Carried, std::exchange(Digest, Carried)});
  emit("$ = add$ i32 $, $",
       {Next, Dice.from({"", " nsw", " nuw"}), Index, Stride});
  std::string Exit = fresh("exit");
  emit("br i1 $, label %$, label %$",
       {value("icmp $ i32 $, $",
              {Dice.from({"slt", "ult", "sle"}), Next, Bound}),
        Head, Exit});

  startBlock(Exit);
  if (!Ballast.empty())
    mix(value("call i32 @llvm.vector.reduce.xor.v24i32($ $)", {Lanes, Ballast}),
        *Int32);
  if (Ring)
    mix(load(member(*Ring, Dice.below(Ring->Type->Count))), *Int32);
  if (Row)
    mix(load(element(*Row, indexBelow(MostTurns))), *Int32);
  mix(load(element(Table, First)), *Int32);
}

} // namespace nvptxopt::fuzz
