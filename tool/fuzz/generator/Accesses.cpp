// Statements that read and write scalars.

#include "tool/fuzz/generator/FunctionWriter.h"

namespace nvptxopt::fuzz {

std::string FunctionWriter::load(const Place &From) {
  if (isPointer(*From.Type) && Dice.oneIn(8))
    return value("inttoptr i64 $ to ptr",
                 {value("load i64, $, align $", {From, From.Alignment})});
  return value("load$ $, $, align $", {Dice.oneIn(40) ? " volatile" : "",
                                       From.Type, From, From.Alignment});
}

void FunctionWriter::store(const std::string &Value, const Place &To) {
  if (isPointer(*To.Type) && Dice.oneIn(8))
    return emit("store i64 $, $, align $",
                {value("ptrtoint ptr $ to i64", {Value}), To, To.Alignment});
  emit("store$ $ $, $, align $",
       {Dice.oneIn(40) ? " volatile" : "", To.Type, Value, To, To.Alignment});
}

void FunctionWriter::readScalar(const Place &From) {
  std::string Value = load(From);
  mix(Value, *From.Type);
  if (From.Type == Int32 && Dice.oneIn(4))
    Live.Integers.push_back(Value);
}

void FunctionWriter::writeScalar(const Place &To) {
  store(anyValue(*To.Type), To);
}

void FunctionWriter::read() { readScalar(*find(ToRead, isScalar)); }

void FunctionWriter::write() {
  if (std::optional<Place> To = find(ToWrite, isScalar))
    writeScalar(*To);
}

void FunctionWriter::readPointer() {
  std::optional<Place> Slot = find(ToRead, isPointer);
  std::string Row = Slot && !Dice.oneIn(4) ? load(*Slot) : anyRow();
  if (Dice.oneIn(4))
    Row = value("select i1 $, ptr $, ptr $", {anyCondition(), Row, anyRow()});
  if (Dice.oneIn(3))
    Live.Places.push_back(cellOf(Row));
  else
    touchRow(Row);
}

void FunctionWriter::writePointer() {
  if (std::optional<Place> Slot = find(ToWrite, isPointer))
    writeScalar(*Slot);
}

/// As through a union, so it may straddle members or lie in padding.
void FunctionWriter::accessBytes() {
  const Shape *Word = Types.integer(Dice.from({8, 16, 32, 32, 64}));
  Need Use = Dice.oneIn(3) ? ToWrite : ToRead;
  std::optional<Place> In = find(Use, [&](const Shape &S) {
    return Module.isPlain(S) && S.Size >= Word->Size;
  });
  if (!In)
    return;
  Place At = anyRange(*In, Word->Size);
  At.Type = Word;
  Use == ToWrite ? writeScalar(At) : readScalar(At);
}

void FunctionWriter::atomic() {
  auto Fits = [](const Shape &S) {
    return S.Kind == Shape::Integer && !S.HasPadding && S.Size <= 8;
  };
  // A narrow atomic is lowered to one on the word around it.
  std::optional<Place> Words = find(ToWrite, [&](const Shape &S) {
    return S.Size % 4 == 0 && S.contains(Fits);
  });
  if (!Words || Words->Alignment < 4)
    return;
  Place At = descend(*Words, Fits);
  if (At.Alignment < At.Type->Size)
    return;
  const Shape *Type = At.Type;
  std::string Operand = anyValue(*Type);
  std::string Scope =
      Dice.from({"", " syncscope(\"device\")", " syncscope(\"block\")",
                 " syncscope(\"singlethread\")"});
  switch (Dice.below(6)) {
  case 0: {
    std::string Expected = Dice.oneIn(2) ? load(At) : anyValue(*Type);
    std::string Pair = value("cmpxchg $, $ $, $ $$ $ monotonic",
                             {At, Type, Expected, Type, Operand, Scope,
                              Dice.from({"monotonic", "acq_rel", "seq_cst"})});
    return mix(value("extractvalue { $, i1 } $, 0", {Type, Pair}), *Type);
  }
  case 1:
    emit("store atomic $ $, $$ $, align $",
         {Type, Operand, At, Scope, Dice.from({"monotonic", "release"}),
          Type->Size});
    emit("fence$ $", {Scope, Dice.from({"acq_rel", "seq_cst"})});
    return;
  case 2:
    return mix(value("load atomic $, $$ $, align $",
                     {Type, At, Scope, Dice.from({"monotonic", "acquire"}),
                      Type->Size}),
               *Type);
  default:
    return mix(
        value("atomicrmw $ $, $ $$ $",
              {Dice.from({"add", "sub", "xchg", "and", "or", "xor", "nand",
                          "max", "umin", "uinc_wrap", "udec_wrap"}),
               At, Type, Operand, Scope,
               Dice.from({"monotonic", "acquire", "release", "seq_cst"})}),
        *Type);
  }
}

/// Loads an aggregate as one value, edits it, or reads a scalar out of it.
void FunctionWriter::useAggregate() {
  if (Live.Aggregates.empty() || Dice.oneIn(4))
    if (std::optional<Place> From = find(ToRead, [&](const Shape &S) {
          return S.isAggregate() && Module.isFirstClass(S);
        }))
      Live.Aggregates.push_back({load(*From), From->Type});
  if (Live.Aggregates.empty())
    return;

  Aggregate Whole = Dice.from(Live.Aggregates);
  std::string Path;
  const Shape *Part = Whole.Type;
  while (Part->isAggregate()) {
    unsigned Index = Dice.below(Part->memberCount());
    Path += fill(", $", {Index});
    Part = Part->member(Index);
  }
  if (Dice.oneIn(3)) {
    Whole.Name = value("insertvalue $ $, $ $$",
                       {Whole.Type, Whole.Name, Part, anyValue(*Part), Path});
    Live.Aggregates.push_back(Whole);
  }
  if (Dice.oneIn(3))
    spill(Whole);
  else
    mix(value("extractvalue $ $$", {Whole.Type, Whole.Name, Path}), *Part);
}

/// Passes treat a value of many kilobytes in ways of their own.
void FunctionWriter::readLargeAggregate() {
  if (!Module.Allowed.Guarded)
    return;
  constexpr unsigned Size = 17000;
  std::string Variable = Module.defineVariable(
      "@large", "addrspace(1) externally_initialized global",
      fill("{ [32 x i8], [$ x i8] } { [32 x i8] "
           "c\"0123456789abcdefghijklmnopqrstuv\", [$ x i8] zeroinitializer }, "
           "align 16",
           {Size + 32, Size + 32}));
  const Shape *Member = Types.integer(Dice.from({16, 32, 64}));
  const Shape *Type = Types.structOf(
      {Types.integer(8), Member, Types.array(Types.integer(64), Size / 8)},
      /*Packed=*/Dice.oneIn(4));
  Place Start{Variable, Type, 16};
  Start.Space = ADDRESS_SPACE_GLOBAL;
  Place From = bytesAt(generic(Start), Dice.from({0, 1, 2, 4}));
  std::string Whole = value("load $, $, align $", {Type, From, From.Alignment});
  mix(value("extractvalue $ $, 1", {Type, Whole}), *Member);
}

void FunctionWriter::fetchTexel() {
  // There, the back end cannot take a handle that was selected. And a texture
  // belongs to one module.
  if (Module.IsOpenCl || Module.Allowed.TwoModules)
    return;
  const Shape *Handle = Types.integer(64);
  bool AsGeneric = Dice.oneIn(2);
  auto AnyTexture = [&] {
    Place Variable{Module.texture(Dice.below(2)), Handle, 8};
    Variable.Space = ADDRESS_SPACE_GLOBAL;
    return AsGeneric ? generic(Variable) : Variable;
  };
  Place From = AnyTexture();
  if (Dice.oneIn(2))
    From.Name =
        value("select i1 $, $, $", {anyCondition(), From, AnyTexture()});
  if (Dice.oneIn(4)) {
    Place Copy = allocate(Handle);
    emit("call void @llvm.memcpy.p0.p$.i64($, $, i64 8, i1 false)",
         {From.Space, Copy, From});
    From = Copy;
  }
  const char *Texel = "{ i32, i32, i32, i32 }";
  std::string Fetched =
      value("call $ @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 $, i32 $)",
            {Texel, value("load i64, $, align 8", {From}), anyInteger()});
  mix(value("extractvalue $ $, $", {Texel, Fetched, Dice.below(4)}), *Int32);
}

void FunctionWriter::exchangeAtBarrier() {
  // Only here are all threads sure to arrive.
  if (Depth)
    return;
  const char *Barrier =
      "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
  Place Mine = threadSlot(Int32, ADDRESS_SPACE_SHARED, "@exchange");
  store(Digest, Mine);
  emit(Barrier);
  std::string Neighbour =
      value("xor i32 %tid, $", {Dice.between(1, ThreadsPerBlock - 1)});
  Place Theirs = Mine;
  Theirs.Name = value("getelementptr inbounds i32, $, i32 $",
                      {Mine, value("sub i32 $, %tid", {Neighbour})});
  readScalar(Theirs);
  emit(Barrier);
}

} // namespace nvptxopt::fuzz
