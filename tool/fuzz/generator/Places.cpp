// Finding places, and the statements that derive new pointers from them.

#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/Support/MathExtras.h"

namespace nvptxopt::fuzz {

std::optional<Place> FunctionWriter::find(Need Use, ShapeTest Wanted) {
  std::vector<const Place *> Candidates;
  for (const Place &P : Live.Places)
    if ((P.Writable || Use == ToRead) && P.Type->contains(Wanted))
      Candidates.push_back(&P);
  if (Candidates.empty())
    return std::nullopt;
  return descend(Dice.oneIn(3) ? *Candidates.back() : *Dice.from(Candidates),
                 Wanted);
}

std::optional<Place> FunctionWriter::findLike(Need Use, const Shape *Type) {
  return find(Use, [Type](const Shape &S) { return &S == Type; });
}

/// Every function has at least one place.
Place FunctionWriter::anyPart() {
  if (!Dice.oneIn(8))
    if (auto Part = find(ToRead, [](auto &S) { return S.isAggregate(); }))
      return *Part;
  return *find(ToRead, [](const Shape &) { return true; });
}

Place FunctionWriter::descend(Place From, ShapeTest Wanted) {
  while (true) {
    const Shape &Type = *From.Type;
    std::vector<unsigned> Ways;
    for (auto [Index, Member] : llvm::enumerate(Type.Members))
      if (Member->contains(Wanted))
        Ways.push_back(Index);
    if (Ways.empty() || (Wanted(Type) && !Dice.oneIn(4)))
      return From;

    bool IsArray = Type.Kind == Shape::Array;
    if (IsArray && Dice.oneIn(Module.DynamicIndexOdds)) {
      From = element(From, indexBelow(Type.Count));
      continue;
    }
    unsigned &Index = Module.Focus[&Type];
    if (Dice.oneIn(3) || !(IsArray || llvm::is_contained(Ways, Index)))
      Index = IsArray ? Dice.below(Type.Count) : Dice.from(Ways);
    From = member(From, Index);
  }
}

Place FunctionWriter::member(const Place &Of, unsigned Index) {
  unsigned Offset = Of.Type->offsetOf(Index);
  Place Part = Of;
  if (Dice.oneIn(2)) {
    Part = bytesAt(Of, Offset);
  } else {
    Part.Name = value("getelementptr inbounds $, $, i32 0, i32 $",
                      {Of.Type, Of, Index});
    Part.Alignment = llvm::MinAlign(Of.Alignment, Offset);
  }
  Part.Type = Of.Type->member(Index);
  return Part;
}

Place FunctionWriter::element(const Place &Of, const std::string &Index) {
  Place Part = Of;
  Part.Type = Of.Type->Members[0];
  Part.Alignment = llvm::MinAlign(Of.Alignment, Part.Type->Size);
  std::string Flags = Dice.from({"", " inbounds", " inbounds nuw"});
  Part.Name =
      Dice.oneIn(2)
          ? value("getelementptr$ $, $, i32 0, i32 $",
                  {Flags, Of.Type, Of, Index})
          : value("getelementptr$ $, $, i64 $",
                  {Flags, Part.Type, Of, value("zext i32 $ to i64", {Index})});
  return Part;
}

Place FunctionWriter::bytesAt(const Place &In, unsigned Offset) {
  Place Part = In;
  if (Offset)
    Part.Name = value("getelementptr inbounds i8, $, i64 $", {In, Offset});
  Part.Alignment = llvm::MinAlign(In.Alignment, Offset);
  return Part;
}

/// The start of `Size` bytes that ignore the members' borders.
Place FunctionWriter::anyRange(const Place &In, unsigned Size) {
  unsigned Step = Dice.from({1, 2, 4, 4, 8, 16});
  unsigned Starts = (In.Type->Size - Size) / Step + 1;
  if (Starts == 1 || !Dice.oneIn(Module.DynamicIndexOdds + 1))
    return bytesAt(In, Step * Dice.below(Starts));
  Place Steps = In;
  Steps.Type = Types.array(Types.array(Types.integer(8), Step), Starts);
  return element(Steps, indexBelow(Starts));
}

Place FunctionWriter::generic(Place P) {
  if (P.Space != ADDRESS_SPACE_GENERIC)
    P.Name = P.Name.starts_with("@") ? fill("addrspacecast ($ to ptr)", {P})
                                     : value("addrspacecast $ to ptr", {P});
  P.Space = ADDRESS_SPACE_GENERIC;
  return P;
}

Place FunctionWriter::allocate(const Shape *Type, unsigned MinAlignment) {
  Place New{fresh("%local"),
            Type,
            std::max(MinAlignment, Module.anyAlignment(*Type)),
            true,
            Module.unique(),
            ADDRESS_SPACE_LOCAL};
  Allocas += fill("  $ = alloca $, align $\n", {New.Name, Type, New.Alignment});
  return New;
}

/// This thread's element of an internal array, which starts uninitialised.
Place FunctionWriter::threadSlot(const Shape *Type, unsigned Space,
                                 const std::string &Name) {
  const Shape *Array = Types.array(Type, Module.ThreadsInGrid);
  Module.defineVariable(Name, fill("internal addrspace($) global", {Space}),
                        fill("$ undef, align 16", {Array}));
  Place Whole{Name, Array, 16, true, Module.unique(), Space, Space};
  return element(Dice.oneIn(4) ? Whole : generic(Whole), "%gid");
}

Place FunctionWriter::either(const Place &A, const Place &B, std::string Name) {
  return {std::move(Name),
          A.Type,
          std::min(A.Alignment, B.Alignment),
          A.Writable && B.Writable,
          A.Root == B.Root ? A.Root : 0,
          A.Home == B.Home && A.Home != ADDRESS_SPACE_PARAM
              ? A.Home
              : ADDRESS_SPACE_GENERIC};
}

Place FunctionWriter::defineTable(const Shape *Type, const char *Kind,
                                  unsigned Space) {
  Place Table{fresh(Dice.oneIn(4) && Kind[0] != 'a' ? "@table." : "@table"),
              Type,
              Module.anyAlignment(*Type),
              false,
              0,
              Space,
              Space};
  Module.defineVariable(
      Table.Name, Kind,
      fill("$ $, align $", {Type, Module.constantOf(*Type), Table.Alignment}));
  return Table;
}

void FunctionWriter::addTable() {
  auto IsDefined = [&](const Shape &S) {
    return !(Module.PaddingIsData && S.HasPadding);
  };
  const Shape *Type = Types.anyAggregate(IsDefined);
  auto [Kind, Space] = Dice.from<std::pair<const char *, unsigned>>(
      {{"addrspace(4) externally_initialized global", ADDRESS_SPACE_CONST},
       {"addrspace(4) externally_initialized constant", ADDRESS_SPACE_CONST},
       {"internal addrspace(4) constant", ADDRESS_SPACE_CONST},
       {"addrspace(1) constant", ADDRESS_SPACE_GLOBAL},
       {"private constant", ADDRESS_SPACE_GENERIC}});
  Place Table = defineTable(Type, Kind, Space);
  Live.Places.push_back(Dice.oneIn(3) ? Table : generic(Table));
  read();
}

void FunctionWriter::addSharedCopy() {
  // In a function that is entered twice, the variable would be reused.
  // With whole warps, it could be more than a block may have.
  if (!Unfinished.empty() || Module.Threads != ThreadsPerBlock)
    return;
  Place Source = anyPart();
  Place Copy = threadSlot(Source.Type, ADDRESS_SPACE_SHARED, fresh("@shared"));
  copyWhole(Copy, Source);
  Live.Places.push_back(Copy);
}

void FunctionWriter::selectPlace() {
  Place A = generic(anyPart());
  Place B = generic(*findLike(ToRead, A.Type));
  Live.Places.push_back(
      either(A, B, value("select i1 $, $, $", {anyCondition(), A, B})));
}

void FunctionWriter::castPlace() {
  Place P = anyPart();
  if (P.Space == P.Home)
    return;
  Place Cast = P;
  Cast.Space = P.Home;
  Cast.Name = value("addrspacecast $ to $", {P, Cast.pointerType()});
  // Such a pointer is good for reading at once, and no more.
  if (Cast.Space == ADDRESS_SPACE_PARAM) {
    MayBeCalled = false;
    return readScalar(descend(Cast, isScalar));
  }
  Live.Places.push_back(Dice.oneIn(2) ? Cast : generic(Cast));
}

/// The same pointer, after a trip that an analysis may lose track of.
std::string FunctionWriter::disguise(const Place &P) {
  switch (Dice.below(9)) {
  case 0:
    return value("freeze $", {P});
  case 1:
    return value("inttoptr i64 $ to ptr", {value("ptrtoint $ to i64", {P})});
  case 2: {
    std::string Key = value("zext i32 $ to i64", {anyInteger()});
    std::string Bits = value("ptrtoint $ to i64", {P});
    auto [There, Back] = Dice.from<std::pair<const char *, const char *>>(
        {{"add", "sub"}, {"xor", "xor"}});
    Bits = value("$ i64 $, $", {There, Bits, Key});
    return value("inttoptr i64 $ to ptr",
                 {value("$ i64 $, $", {Back, Bits, Key})});
  }
  case 3:
    return value(
        "extractvalue { i32, ptr } $, 1",
        {value("insertvalue { i32, ptr } zeroinitializer, $, 1", {P})});
  case 4: {
    std::string Distance = indexBelow(128);
    return value("getelementptr i8, ptr $, i32 $",
                 {value("getelementptr i8, $, i32 $", {P, Distance}),
                  value("sub i32 0, $", {Distance})});
  }
  case 5: {
    unsigned Distance = Dice.from({1, 4, 64});
    return value(
        "getelementptr i8, ptr $, i64 $",
        {value("getelementptr i8, $, i64 -$", {P, Distance}), Distance});
  }
  case 6: {
    Place Slot =
        Dice.oneIn(2)
            ? threadSlot(Types.pointer(), ADDRESS_SPACE_SHARED, "@mailbox")
            : threadSlot(Types.pointer(), ADDRESS_SPACE_GLOBAL, "@postbox");
    store(P.Name, Slot);
    return load(Slot);
  }
  default: {
    Place Slot = allocate(Types.pointer());
    store(P.Name, Slot);
    if (Dice.oneIn(2))
      statement();
    return load(Slot);
  }
  }
}

void FunctionWriter::disguisePlace() {
  Place P = generic(anyPart());
  P.Name = disguise(P);
  // A parameter whose address escapes may be copied to local memory.
  if (P.Home == ADDRESS_SPACE_PARAM)
    P.Home = ADDRESS_SPACE_GENERIC;
  Live.Places.push_back(P);
}

/// A copy that is removed must not start to share its source's address.
void FunctionWriter::comparePlaces() {
  Place A = generic(anyPart());
  Place B = generic(*findLike(ToRead, A.Type));
  mix(value("icmp eq $, $", {A, B.Name}), *Types.integer(1));
}

} // namespace nvptxopt::fuzz
