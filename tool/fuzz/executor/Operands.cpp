// The part of the decoder that takes an instruction's operands.

#include "tool/fuzz/executor/Decoder.h"
#include "tool/fuzz/executor/Interpreter.h"

using namespace llvm;

namespace nvptxopt::executor {

Decoder::Local *Decoder::find(StringRef Word) {
  if (Word.empty() || ptx::isNumber(Word))
    return nullptr;
  for (unsigned Index = Current; Index; Index = Scopes[Index].Parent) {
    Scope &Here = Scopes[Index];
    if (auto Found = Here.Names.find(Word); Found != Here.Names.end())
      return &Found->second;
    // A register of a range gets its slot when it is first named.
    StringRef Stem = Word.rtrim("0123456789");
    auto [Count, Size] = Here.Ranges.lookup(Stem);
    uint64_t Number = 0;
    if (Count && !Word.substr(Stem.size()).getAsInteger(10, Number) &&
        Number < Count)
      return &(
          Here.Names[Word] = {Local::Register, {newSlots(Size), Size, Size}});
  }
  std::optional<SpecialRegister> Special = specialRegisterNamed(Word);
  if (!Special)
    return nullptr;
  Special->Home = newSlots();
  Into.Specials.push_back(*Special);
  return &(Scopes[1].Names[Word] = {Local::Register, {Special->Home, 4, 4}});
}

void Decoder::expect(StringRef Token) { Failed |= !Tokens.takeIf(Token); }

void Decoder::endOperand() {
  if (!Tokens.takeIf(","))
    Failed |= !is_contained({"", "}", ")", "]", "|"}, Tokens.peek());
}

Slot Decoder::takeRegister() {
  const Local *Found = find(Tokens.take());
  bool IsKnown = Found && Found->Kind == Local::Register;
  Failed |= !IsKnown;
  return IsKnown ? Found->Where.First : Sink;
}

Slot Decoder::addressSlotOf(Local &Named) {
  if (Named.Kind != Local::Parameter)
    return Named.Where.First;
  Failed |= !Named.IsInput;
  if (Named.AddressSlot == Zero) {
    Named.AddressSlot = newSlots();
    Into.Objects.push_back({Named.AddressSlot, Named.Where.Size,
                            Named.Where.Alignment, Named.Where.First});
  }
  return Named.AddressSlot;
}

uint64_t Decoder::takeOffset() {
  if (Tokens.peek() != "+" && Tokens.peek() != "-")
    return 0;
  std::optional<uint64_t> Offset = takeConstant(Tokens, U64, FindGlobal);
  Failed |= !Offset;
  return Offset.value_or(0);
}

Slot Decoder::takeValue(Type T) {
  bool IsNegated = Tokens.takeIf("!");
  Local *Named = find(Tokens.peek());
  if (!Named) {
    std::optional<uint64_t> Value = takeConstant(Tokens, T, FindGlobal);
    Failed |= !Value || IsNegated;
    return constant(Value.value_or(0));
  }
  Tokens.take();
  Slot Plain = addressSlotOf(*Named);
  // Adding one turns a predicate over, since only its low bit counts.
  uint64_t Offset = IsNegated ? 1 : takeOffset();
  if (!Offset)
    return Plain;
  Slot Sum = newSlots();
  emit({.Run =
            [](Interpreter &X, const Instruction &I) {
              X.R[I.Op[0]] = X.R[I.Op[1]] + I.Offset;
            },
        .Offset = static_cast<int64_t>(Offset)},
       {Sum, Plain});
  return Sum;
}

void Decoder::destination() {
  Op.push_back(Tokens.takeIf("_") ? Sink : takeRegister());
  endOperand();
}

void Decoder::destinationPair() {
  destination();
  if (Tokens.takeIf("|"))
    destination();
  else
    Op.push_back(Sink);
}

void Decoder::source(Type T) {
  Op.push_back(takeValue(T));
  endOperand();
}

void Decoder::operands(std::initializer_list<Type> Sources) {
  destination();
  for (Type T : Sources)
    source(T);
}

unsigned Decoder::list(function_ref<void()> TakeOne) {
  size_t Before = Op.size();
  if (!Tokens.takeIf("{")) {
    TakeOne();
    return 1;
  }
  while (!Failed && !Tokens.takeIf("}"))
    TakeOne();
  endOperand();
  return Op.size() - Before;
}

unsigned Decoder::destinations() {
  return list([&] { destination(); });
}

unsigned Decoder::sources(Type T) {
  return list([&] { source(T); });
}

std::optional<Space> Decoder::spaceOfVariable() {
  if (const Local *Named = find(Tokens.peek())) {
    if (Named->Kind == Local::Parameter && !Into.Source->IsKernel)
      return Space::Local;
    return Named->Kind == Local::Register ? std::nullopt
                                          : std::optional(Named->Home);
  }
  std::optional<Symbol> Found =
      ptx::isName(Tokens.peek()) ? FindGlobal(Tokens.peek()) : std::nullopt;
  return Found ? std::optional(Found->Home) : std::nullopt;
}

void Decoder::address() {
  expect("[");
  std::optional<Space> Home = spaceOfVariable();
  I.From = U64;
  if (Local *Named = find(Tokens.peek())) {
    Tokens.take();
    if (Named->Kind == Local::Register && Named->Where.Size == 4)
      I.From = U32;
    Op.push_back(addressSlotOf(*Named));
    I.Offset = takeOffset();
  } else {
    Op.push_back(takeValue(U64));
    I.Offset = 0;
  }
  // In a generic access, a variable's name stands for its generic address.
  if (Home && I.Through == Space::Generic)
    I.Offset += toGeneric(0, *Home);
  else
    Failed |= Home && Home != I.Through;
  expect("]");
  endOperand();
}

std::optional<Place> Decoder::parameterAddress() {
  const Local *Named = Tokens.peek() == "[" ? find(Tokens.peek(1)) : nullptr;
  if (I.Through != Space::Param || !Named || Named->Kind != Local::Parameter)
    return std::nullopt;
  Place Where = Named->Where;
  Failed |= Named->IsInput && Into.Source->IsKernel && opcode() == "st";
  Tokens.Rest = Tokens.Rest.drop_front(2);
  I.Offset = takeOffset();
  expect("]");
  endOperand();
  return Where;
}

void Decoder::places(SmallVectorImpl<Place> &Found) {
  if (!Tokens.takeIf("("))
    return;
  while (!Failed && !Tokens.takeIf(")")) {
    const Local *Named = find(Tokens.peek());
    if (Named && Named->Kind != Local::Variable) {
      Found.push_back(Named->Where);
      Tokens.take();
    } else {
      Found.push_back({takeValue(U64)});
    }
    endOperand();
  }
  endOperand();
}

void Decoder::label() {
  LabelUses.push_back(
      {Tokens.take(), Current, static_cast<unsigned>(Op.size())});
  Op.push_back(0);
}

unsigned Decoder::labelList() {
  StringRef List = Tokens.take();
  for (unsigned Index = Current; Index; Index = Scopes[Index].Parent) {
    auto Found = Scopes[Index].LabelLists.find(List);
    if (Found == Scopes[Index].LabelLists.end())
      continue;
    for (StringRef Label : Found->second) {
      LabelUses.push_back({Label, Index, static_cast<unsigned>(Op.size())});
      Op.push_back(0);
    }
    return Found->second.size();
  }
  fail();
  return 0;
}

} // namespace nvptxopt::executor
