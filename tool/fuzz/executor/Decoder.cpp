// The part of the decoder that walks a function: scopes, declarations, labels.

#include "tool/fuzz/executor/Decoder.h"
#include "tool/fuzz/executor/Interpreter.h"
#include "tool/fuzz/executor/Linker.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace nvptxopt::executor {

constexpr size_t LeastOperands = 5;
constexpr uint64_t MaxPlaceSize = 1 << 20;

static const Opcode *findOpcode(StringRef Name, bool IsFloat) {
  using Table = StringMap<const Opcode *>;
  auto Build = [](std::initializer_list<ArrayRef<Opcode>> Groups) {
    Table Built;
    for (ArrayRef<Opcode> Group : Groups)
      for (const Opcode &Each : Group)
        Built[Each.Name] = &Each;
    return Built;
  };
  static const Table Floats = Build({floatOpcodes()});
  static const Table Others = Build(
      {accessOpcodes(), atomicOpcodes(), bitOpcodes(), comparisonOpcodes(),
       controlOpcodes(), conversionOpcodes(), integerOpcodes(), matrixOpcodes(),
       textureOpcodes(), warpOpcodes()});
  const Opcode *Found = IsFloat ? Floats.lookup(Name) : nullptr;
  return Found ? Found : Others.lookup(Name);
}

Slot Decoder::newSlots(uint64_t Bytes) {
  return std::exchange(
      Into.FrameSize, Into.FrameSize + std::max<Slot>(divideCeil(Bytes, 8), 1));
}

Slot Decoder::constant(uint64_t Value) {
  auto [Entry, IsNew] = Constants.try_emplace(Value);
  if (IsNew) {
    Entry->second = newSlots();
    Into.Constants.emplace_back(Entry->second, Value);
  }
  return Entry->second;
}

void Decoder::emit(Instruction New, ArrayRef<Slot> Operands) {
  size_t Count = std::max(Operands.size(), LeastOperands);
  New.Op = Program.Operands.Allocate<Slot>(Count);
  std::fill(copy(Operands, New.Op), New.Op + Count, Zero);
  Into.Body.push_back(New);
}

Handler Decoder::stopWith(Ending How, const Twine &Problem) {
  I.Mode = static_cast<uint8_t>(How);
  I.Offset = Program.Messages.size();
  Program.Messages.push_back(Problem.str());
  return [](Interpreter &X, const Instruction &I) {
    X.Gpu.stop(static_cast<Ending>(I.Mode), X.Gpu.Loaded.Messages[I.Offset]);
  };
}

Handler Decoder::trap(const Twine &Problem) {
  return stopWith(Ending::Trapped, Problem);
}

void Decoder::decodeInstruction(const ptx::Statement &S) {
  I = {};
  Name = S.Name;
  Failed = false;
  Op.clear();
  Modifiers.clear();
  Name.split('.').second.split(Modifiers, '.', -1, /*KeepEmpty=*/false);
  if (!S.Guard.empty()) {
    Tokens = {S.Guard};
    I.Guard = takeRegister();
    I.SkipIf = S.IsGuardNegated;
  }
  bool IsGuardKnown = !Failed;
  Tokens = {S.Operands};

  size_t EarlierUses = LabelUses.size();
  std::optional<Type> Last =
      Modifiers.empty() ? std::nullopt : typeNamed(Modifiers.back());
  if (const Opcode *Found = findOpcode(S.opcode(), Last && Last->isFloat()))
    I.Run = Found->Decode(*this);
  if (!I.Run || Failed || !Modifiers.empty() || hasOperand()) {
    if (!IsGuardKnown)
      I = {};
    I.Run = stopWith(Ending::NotSupported, "'" + S.Text + "'");
    LabelUses.resize(EarlierUses);
  }
  for (LabelUse &Use : drop_begin(LabelUses, EarlierUses))
    Use.Instruction = Into.Body.size();
  emit(I, Op);
}

Place Decoder::declareParameter(const ptx::Variable &Declared, bool IsInput) {
  // A predicate has no size, and passes like a byte.
  uint64_t Size = Declared.Type == ".pred" ? 1 : placeSize(Declared);
  Place Where{newSlots(Size), Size, Declared.Alignment};
  Scopes[Current].Names[Declared.Name] = {
      Declared.Space == ".param" ? Local::Parameter : Local::Register, Where,
      Space::Param, IsInput};
  return Where;
}

Error Decoder::declare(const ptx::Variable &Declared) {
  Scope &Here = Scopes[Current];
  bool IsRegister = Declared.Space == ".reg";
  bool IsInFrame = IsRegister || Declared.Space == ".param";
  if (Declared.Type.empty() || Declared.Link != ptx::Linkage::Internal ||
      (IsInFrame && Declared.Size > MaxPlaceSize) ||
      (IsRegister ? Declared.VectorLength != 1
                  : Declared.RegisterCount.has_value()))
    return createStringError("'" + Declared.Declaration + "'");
  if (Declared.RegisterCount) {
    Here.Ranges[Declared.Name] = {*Declared.RegisterCount, Declared.Size};
  } else if (IsInFrame) {
    declareParameter(Declared, /*IsInput=*/false);
  } else if (Declared.Space == ".local") {
    Slot Home = newSlots();
    Into.Objects.push_back({Home, Declared.Size, Declared.Alignment, {}});
    Here.Names[Declared.Name] = {Local::Variable, {Home}, Space::Local};
  } else {
    Expected<Symbol> Placed = placeVariable(Declared, Program);
    if (!Placed)
      return Placed.takeError();
    Here.Names[Declared.Name] = {
        Local::Variable, {constant(Placed->Value)}, Placed->Home};
    return initializeVariable(Declared, *Placed, FindGlobal, Program);
  }
  return Error::success();
}

Error Decoder::decodeDirective(const ptx::Statement &S) {
  // A call is checked against the function that it reaches.
  if (is_contained(
          {".loc", ".file", ".pragma", ".callprototype", ".calltargets"},
          S.Name))
    return Error::success();
  if (S.Name == ".branchtargets") {
    append_range(Scopes[Current].LabelLists[LastLabel],
                 make_filter_range(S.Operands,
                                   [](StringRef Word) { return Word != ","; }));
    return Error::success();
  }
  for (const ptx::Variable &Declared : ptx::parseVariables(S.Text))
    if (Error Failure = declare(Declared))
      return Failure;
  return Error::success();
}

Error Decoder::decodeStatement(const ptx::Statement &S) {
  switch (S.Kind) {
  case ptx::Statement::Directive:
    return decodeDirective(S);
  case ptx::Statement::Label:
    Scopes[Current].Labels[LastLabel = S.Name] = Into.Body.size();
    break;
  case ptx::Statement::Open:
    Scopes.emplace_back().Parent = Current;
    Current = Scopes.size() - 1;
    break;
  case ptx::Statement::Close:
    if (Current == 1)
      return createStringError("unbalanced braces in '" + Into.Name + "'");
    Current = Scopes[Current].Parent;
    break;
  default:
    decodeInstruction(S);
  }
  return Error::success();
}

Error Decoder::resolveLabels() {
  for (const LabelUse &Use : LabelUses) {
    unsigned Index = Use.Scope;
    while (Index && !Scopes[Index].Labels.contains(Use.Label))
      Index = Scopes[Index].Parent;
    if (!Index)
      return createStringError("there is no label '" + Use.Label + "'");
    Into.Body[Use.Instruction].Op[Use.Operand] =
        Scopes[Index].Labels[Use.Label];
  }
  return Error::success();
}

Error Decoder::decodeFunction(const ptx::Module &M) {
  const ptx::Function &F = *Into.Source;
  for (const ptx::Variable &Declared :
       concat<const ptx::Variable>(F.Results, F.Parameters))
    if (Declared.Size > MaxPlaceSize)
      return createStringError("the parameter '" + Declared.Name + "'");
  for (const ptx::Variable &Declared : F.Results)
    Into.Results.push_back(declareParameter(Declared, /*IsInput=*/false));
  for (const ptx::Variable &Declared : F.Parameters)
    Into.Parameters.push_back(declareParameter(Declared, /*IsInput=*/true));

  std::string Problem;
  forEachStatement(M, F, [&](const ptx::Statement &S) {
    if (Problem.empty())
      if (Error Failure = decodeStatement(S))
        Problem = toString(std::move(Failure));
  });
  if (!Problem.empty())
    return createStringError(Problem);
  decodeInstruction({.Name = "ret"});
  return resolveLabels();
}

} // namespace nvptxopt::executor
