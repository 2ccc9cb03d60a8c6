// Branches and loops, which carry the digest and sometimes a pointer.

#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/Support/MathExtras.h"

namespace nvptxopt::fuzz {

constexpr const char *Phi = "phi $ [$, %$], [$, %$]";

void FunctionWriter::when(const std::string &Condition,
                          llvm::function_ref<void()> Write) {
  std::string Then = fresh("then"), Join = fresh("join");
  std::string Before = Block, Unchanged = Digest;
  emit("br i1 $, label %$, label %$", {Condition, Then, Join});
  startBlock(Then);
  nested(Write);
  emit("br label %$", {Join});
  std::string After = Block;
  startBlock(Join);
  Digest = value(Phi, {"i32", Unchanged, Before, Digest, After});
}

void FunctionWriter::jumpToEither(const std::string &First,
                                  const std::string &Second) {
  if (Dice.oneIn(6))
    return emit("switch i32 $, label %$ [i32 1, label %$ i32 2, label %$]",
                {indexBelow(4), First, Second, Second});
  std::string Condition = anyCondition();
  if (!Dice.oneIn(12))
    return emit("br i1 $, label %$, label %$", {Condition, First, Second});
  MayBeCalled = false;
  std::string Target =
      value("select i1 $, ptr blockaddress($, %$), ptr blockaddress($, %$)",
            {Condition, Name, First, Name, Second});
  emit("indirectbr ptr $, [label %$, label %$]", {Target, First, Second});
}

void FunctionWriter::branch() {
  if (Depth >= MaxDepth)
    return;
  struct Arm {
    std::string Block, Digest;
    Place Chosen;
  } Arms[] = {{fresh("then"), Digest}, {fresh("else"), Digest}};
  std::string Join = fresh("join");
  const Shape *Merged = Dice.oneIn(2) ? Dice.from(Live.Places).Type : nullptr;

  jumpToEither(Arms[0].Block, Arms[1].Block);
  for (Arm &A : Arms) {
    startBlock(A.Block);
    Digest = A.Digest;
    // It is chosen first, so that it outlives the arm.
    if (Merged)
      A.Chosen = generic(*findLike(ToRead, Merged));
    if (&A == Arms || Dice.oneIn(2))
      nested([&] { statements(2); });
    emit("br label %$", {Join});
    A.Block = Block;
    A.Digest = Digest;
  }

  startBlock(Join);
  auto &[A, B] = Arms;
  Digest =
      value("phi i32 [$, %$], [$, %$]", {A.Digest, A.Block, B.Digest, B.Block});
  if (Merged)
    Live.Places.push_back(
        either(A.Chosen, B.Chosen,
               value("phi ptr [$, %$], [$, %$]",
                     {A.Chosen.Name, A.Block, B.Chosen.Name, B.Block})));
}

void FunctionWriter::loop() {
  if (Depth >= MaxDepth)
    return;
  std::string Last =
      Dice.oneIn(2) ? indexBelow(3) : std::to_string(Dice.between(1, 2));
  // The first round works on one place, and the others on another.
  std::optional<Place> First, Later;
  if (Dice.oneIn(3)) {
    First = generic(anyPart());
    Later = generic(*findLike(ToRead, First->Type));
  }
  std::string Head = fresh("loop"), Latch = fresh("latch"), Before = Block;
  std::string Next = fresh(), Carried = fresh();
  emit("br label %$", {Head});

  startBlock(Head);
  std::string Round = value(Phi, {"i32", "0", Before, Next, Latch});
  Digest = value(Phi, {"i32", Digest, Before, Carried, Latch});
  nested([&] {
    if (First)
      Live.Places.push_back(
          either(*First, *Later,
                 value(Phi, {"ptr", First->Name, Before, Later->Name, Latch})));
    Live.Integers.push_back(Round);
    statements(4);
  });
  emit("br label %$", {Latch});

  startBlock(Latch);
  emit("$ = xor i32 $, $", {Carried, Digest, Round});
  emit("$ = add i32 $, 1", {Next, Round});
  Digest = Carried;
  std::string Exit = fresh("exit");
  emit("br i1 $, label %$, label %$",
       {value("icmp ult i32 $, $", {Round, Last}), Head, Exit});
  startBlock(Exit);
}

/// A pointer moves over an array, in either direction, until it meets the end.
void FunctionWriter::walkArray() {
  std::optional<Place> Array = find(ToRead, [](const Shape &S) {
    return S.Kind == Shape::Array && S.Count <= 8;
  });
  if (!Array || Depth >= MaxDepth)
    return;
  bool Backwards = Dice.oneIn(3);
  Place Start = member(*Array, 0), End = bytesAt(*Array, Array->Type->Size);
  Place Item = Start;
  Item.Alignment = llvm::MinAlign(Array->Alignment, Item.Type->Size);
  if (Backwards)
    std::swap(Start, End);
  std::string Head = fresh("walk"), Latch = fresh("latch"), Before = Block;
  std::string Next = fresh(), Carried = fresh();
  emit("br label %$", {Head});

  startBlock(Head);
  Item.Name = value(Phi, {Item.pointerType(), Start.Name, Before, Next, Latch});
  Digest = value(Phi, {"i32", Digest, Before, Carried, Latch});
  emit("$ = getelementptr inbounds $, $, i64 $",
       {Next, Item.Type, Item, Backwards ? "-1" : "1"});
  if (Backwards)
    Item.Name = Next;
  nested([&] {
    Live.Places.push_back(Item);
    statements(2);
  });
  emit("br label %$", {Latch});

  startBlock(Latch);
  emit("$ = xor i32 $, 1", {Carried, Digest});
  Digest = Carried;
  std::string Exit = fresh("exit");
  emit("br i1 $, label %$, label %$",
       {value("icmp ne $, $", {End, Next}), Head, Exit});
  startBlock(Exit);
}

/// An optimiser turns such a switch into a table of addresses.
void FunctionWriter::switchTables() {
  constexpr unsigned Cases = 4;
  auto [Kind, Space] = Dice.from<std::pair<const char *, unsigned>>(
      {{"addrspace(4) constant", ADDRESS_SPACE_CONST},
       {"addrspace(1) constant", ADDRESS_SPACE_GLOBAL}});
  const Shape *Type = Types.array(Int32, 2);
  Place Chosen = defineTable(Type, Kind, Space);
  std::string Join = fresh("join"), Targets;
  std::string Incoming = fill("[$, %$]", {Chosen.Name, Block});
  std::vector<std::string> Labels(Cases);
  for (auto [Index, Label] : llvm::enumerate(Labels)) {
    Label = fresh("case");
    Targets += fill(" i32 $, label %$", {Index + 1, Label});
    Incoming += fill(", [$, %$]", {defineTable(Type, Kind, Space).Name, Label});
  }
  emit("switch i32 $, label %$ [$]", {indexBelow(8), Join, Targets});
  for (const std::string &Label : Labels) {
    startBlock(Label);
    emit("br label %$", {Join});
  }
  startBlock(Join);
  Chosen.Name = value("phi $ $", {Chosen.pointerType(), Incoming});
  Chosen.Alignment = Type->Alignment;
  Live.Places.push_back(Chosen);
  readScalar(descend(Chosen, isScalar));
}

} // namespace nvptxopt::fuzz
