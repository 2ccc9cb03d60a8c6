// Statements that copy and fill memory.

#include "tool/fuzz/generator/FunctionWriter.h"

namespace nvptxopt::fuzz {

void FunctionWriter::transfer(const Place &To, const Place &From,
                              const std::string &Size, bool MayOverlap) {
  emit("call void @llvm.$.p$.p$.i64($ align $ $, $ align $ $, i64 $, i1 $)",
       {MayOverlap || Dice.oneIn(8) ? "memmove" : "memcpy", To.Space,
        From.Space, To.pointerType(), To.Alignment, To.Name, From.pointerType(),
        From.Alignment, From.Name, Size, Dice.oneIn(40) ? "true" : "false"});
}

void FunctionWriter::setBytes(const Place &To, const std::string &Size) {
  emit("call void @llvm.memset.p$.i64($ align $ $, i8 $, i64 $, i1 false)",
       {To.Space, To.pointerType(), To.Alignment, To.Name,
        Dice.oneIn(3) ? "0" : anyValue(*Types.integer(8)), Size});
}

/// Two places of one shape are the same or apart, which is all memcpy asks.
void FunctionWriter::copyWhole(const Place &To, const Place &From) {
  if (Module.isFirstClass(*To.Type) && Dice.oneIn(4))
    store(load(From), To);
  else
    transfer(To, From, std::to_string(To.Type->Size), /*MayOverlap=*/false);
}

void FunctionWriter::initialize(const Place &New) {
  const Shape &Type = *New.Type;
  if (isScalar(Type) && !Type.HasPadding)
    return writeScalar(New);
  if (std::optional<Place> From = findLike(ToRead, &Type))
    return copyWhole(New, *From);
  bool ByMembers = Type.HasPointers || Type.Kind == Shape::Struct;
  if (!ByMembers || (Module.PaddingIsData && Type.HasPadding))
    setBytes(New, std::to_string(Type.Size));
  if (ByMembers)
    for (unsigned I = 0; I < Type.memberCount(); ++I)
      initialize(member(New, I));
}

Place FunctionWriter::newVariable(const Shape *Type, unsigned MinAlignment) {
  Place New = allocate(Type, MinAlignment);
  describe(New.Name);
  if (Dice.oneIn(3)) {
    emit("call void @llvm.lifetime.start.p0($)", {New});
    Live.Mortal.push_back(New.Name);
  }
  return New;
}

void FunctionWriter::storeMembers(const Aggregate &Value, const Place &To) {
  if (isScalar(*Value.Type) || Dice.oneIn(3))
    return store(Value.Name, To);
  for (unsigned I = 0; I < Value.Type->memberCount(); ++I) {
    Place Part = member(To, I);
    storeMembers(
        {value("extractvalue $ $, $", {Value.Type, Value.Name, I}), Part.Type},
        Part);
  }
}

void FunctionWriter::spill(const Aggregate &Value) {
  Place Copy = newVariable(Value.Type);
  if (Dice.oneIn(3))
    storeMembers(Value, Copy);
  else
    store(Value.Name, Copy);
  Live.Places.push_back(Copy);
}

void FunctionWriter::addCopy() {
  Place Source = anyPart();
  Place Copy = newVariable(Source.Type);
  copyWhole(Copy, Source);
  Live.Places.push_back(Copy);
}

/// One of the two changes, and the other must not.
void FunctionWriter::copyThenEdit() {
  std::optional<Place> Source =
      find(ToWrite, [](const Shape &S) { return S.isAggregate(); });
  if (!Source)
    return;
  Place Edited = *Source, Kept = newVariable(Source->Type);
  copyWhole(Kept, Edited);
  Live.Places.push_back(Kept);
  if (Dice.oneIn(3))
    std::swap(Edited, Kept);
  writeScalar(descend(Edited, isScalar));
  readScalar(descend(Kept, isScalar));
}

/// Copies all bytes to a variable that the oracle compares.
void FunctionWriter::publish(const Place &Plain) {
  const Shape *Array = Types.array(Plain.Type, Module.ThreadsInGrid);
  Place Whole{fresh("@result"), Array, 16};
  Whole.Space = ADDRESS_SPACE_GLOBAL;
  Module.defineVariable(Whole.Name, "addrspace(1) global",
                        fill("$ zeroinitializer, align 16", {Array}));
  transfer(element(Whole, "%gid"), Plain, std::to_string(Plain.Type->Size),
           /*MayOverlap=*/false);
}

/// A copy inside another struct, as a lambda or a functor makes it.
void FunctionWriter::addClosure() {
  std::vector<const Shape *> Members = {Dice.from(Live.Places).Type};
  for (unsigned Extra = Dice.below(3); Extra; --Extra) {
    const Shape *Member = Dice.oneIn(3)   ? Types.pointer()
                          : Dice.oneIn(3) ? Dice.from(Live.Places).Type
                                          : Types.anyScalar();
    Members.insert(Dice.oneIn(2) ? Members.begin() : Members.end(), Member);
  }
  const Shape *Type = Types.structOf(Members, /*Packed=*/false);
  if (Type->Size > 2 * Shapes::MaxSize)
    return;
  Place Closure = newVariable(Type);
  initialize(Closure);
  Live.Places.push_back(Closure);
}

void FunctionWriter::assign() {
  if (auto To = find(ToWrite, [](const Shape &S) { return S.isAggregate(); }))
    copyWhole(*To, *findLike(ToRead, To->Type));
}

/// A run of members, as the optimiser leaves of a copy that it has split.
void FunctionWriter::copyMembers() {
  auto To = find(ToWrite, [](const Shape &S) { return S.memberCount() > 1; });
  if (!To)
    return;
  const Shape &Type = *To->Type;
  Place From = *findLike(ToRead, &Type);
  unsigned First = Dice.below(Type.memberCount());
  unsigned Last = Dice.between(First, Type.memberCount() - 1);
  unsigned Size =
      Type.offsetOf(Last) + Type.member(Last)->Size - Type.offsetOf(First);
  Place Start = member(*To, First);
  transfer(Start, member(From, First), std::to_string(Size),
           /*MayOverlap=*/false);
}

std::string FunctionWriter::anyLength(unsigned AtMost) {
  if (!Dice.oneIn(4))
    return std::to_string(AtMost);
  unsigned Unit = Dice.from({1, 1, 4, 8, 16});
  std::string Count =
      value("zext i32 $ to i64", {indexBelow(AtMost / Unit + 1)});
  return Unit == 1 ? Count : value("mul nuw i64 $, $", {Count, Unit});
}

unsigned FunctionWriter::anySize(unsigned AtMost) {
  unsigned Size = Dice.oneIn(3) ? AtMost : Dice.between(1, AtMost);
  return Size > 4 && Dice.oneIn(2) ? Size & ~3U : Size;
}

std::optional<Place> FunctionWriter::findPlain(Need Use) {
  return find(Use, [&](auto &S) { return S.Size > 2 && Module.isPlain(S); });
}

void FunctionWriter::copyBytes() {
  std::optional<Place> To = findPlain(ToWrite);
  if (!To)
    return;
  Place From = Dice.oneIn(3) ? *To : *findPlain(ToRead);
  unsigned Size = anySize(std::min(To->Type->Size, From.Type->Size));
  Place Target = anyRange(*To, Size);
  Place Source = anyRange(From, Size);
  transfer(Target, Source, anyLength(Size),
           !To->Root || !From.Root || To->Root == From.Root);
}

void FunctionWriter::fillBytes() {
  if (std::optional<Place> To = findPlain(ToWrite)) {
    unsigned Size = anySize(To->Type->Size);
    Place Target = anyRange(*To, Size);
    setBytes(Target, anyLength(Size));
  }
}

/// A load and a store of one large value, with a statement between them.
void FunctionWriter::copyThroughValue() {
  std::optional<Place> To = findPlain(ToWrite);
  if (!To)
    return;
  Place From = *findPlain(ToRead);
  unsigned Words = std::min({To->Type->Size, From.Type->Size, 160U}) / 4;
  if (!Words)
    return;
  std::string Type = fill(Dice.from({"[$ x i32]", "<$ x i32>"}), {Words});
  Place Source = anyRange(From, 4 * Words);
  std::string Value =
      value("load $, $, align $", {Type, Source, Source.Alignment});
  if (From.Writable && Dice.oneIn(2))
    writeScalar(descend(From, isScalar));
  else
    statement();
  Place Target = anyRange(*To, 4 * Words);
  emit("store $ $, $, align $", {Type, Value, Target, Target.Alignment});
}

} // namespace nvptxopt::fuzz
