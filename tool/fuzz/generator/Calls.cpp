// Device functions, each made to fit the places at its first call.

#include "tool/fuzz/generator/FunctionWriter.h"

#include <utility>

namespace nvptxopt::fuzz {

/// A struct that holds an address, as a span or a closure does.
constexpr const char *View = "{ i32, ptr }";

static bool lendsAddress(Passing How) {
  return How != Passing::ByValue && How != Passing::FirstClass;
}

/// How a parameter or an argument is written, up to its name.
static std::string declaration(Passing How, const Place &Parameter) {
  switch (How) {
  case Passing::ByValue:
    return fill("ptr byval($) align $", {Parameter.Type, Parameter.Alignment});
  case Passing::InViewByValue:
    return fill("ptr byval($) align 8", {View});
  case Passing::ByReference:
  case Passing::InViewByReference:
    return "ptr";
  default:
    return Parameter.Type->Text;
  }
}

std::string FunctionWriter::putInView(const Place &Seen) {
  std::string Name = fresh("%view");
  Allocas += fill("  $ = alloca $, align 8\n", {Name, View});
  emit("store i32 $, ptr $", {anyInteger(), Name});
  emit("store $, ptr $",
       {generic(Seen), value("getelementptr i8, ptr $, i64 8", {Name})});
  return Name;
}

Place FunctionWriter::takeFromView(Place Parameter) {
  mix(value("load i32, ptr $", {Parameter.Name}), *Int32);
  Parameter.Name =
      value("load ptr, ptr $",
            {value("getelementptr i8, ptr $, i64 8", {Parameter.Name})});
  return Parameter;
}

void FunctionWriter::writeCallee(Callee &Interface) {
  Unfinished.push_back(&Interface);
  Live.Integers.push_back(Digest = "%x");
  std::string Parameters = "i32 %x, i32 %levels";
  // Only these outlive the call, so only these can be returned.
  for (const auto &[How, P] : Interface.Parameters)
    if (lendsAddress(How))
      Live.Places.push_back(How == Passing::ByReference ? P : takeFromView(P));
  if (!Live.Places.empty() && Dice.oneIn(3)) {
    if (Dice.oneIn(2))
      selectPlace();
    Interface.Result = anyPart();
  }

  for (const auto &[How, P] : Interface.Parameters) {
    bool Promise = How != Passing::FirstClass && !P.Writable && Dice.oneIn(3);
    Parameters += fill(
        ", $$ $", {declaration(How, P), Promise ? " readonly" : "", P.Name});
    if (How == Passing::FirstClass) {
      Live.Aggregates.push_back({P.Name, P.Type});
      spill(Live.Aggregates.back());
    } else if (How == Passing::ByValue) {
      Live.Places.push_back(P);
      describe(P.Name);
    }
  }

  // Even the last callee does something.
  ++Module.Budget;
  statements(4);
  readNewPlaces(0);
  endLifetimes();
  emit("ret $",
       {Interface.Result ? Piece(*Interface.Result) : "i32 " + Digest});
  Interface.Linkage = Module.anyLinkage();
  Interface.Type = Interface.Result ? "ptr (i32, i32" : "i32 (i32, i32";
  for (const auto &[How, P] : Interface.Parameters)
    Interface.Type +=
        ", " + (How == Passing::FirstClass ? P.Type->Text : "ptr");
  Interface.Type += ")";
  finish(fill("$$ $($)", {Interface.Linkage, Interface.Result ? "ptr" : "i32",
                          Name, Parameters}),
         Module.anyDeviceAttributes());
}

void FunctionWriter::call(const Callee &Target,
                          const std::vector<Place> &Arguments,
                          const std::string &Levels) {
  std::string List = fill("i32 $, i32 $", {anyInteger(), Levels});
  for (auto [Parameter, Argument] : llvm::zip(Target.Parameters, Arguments)) {
    auto &[How, P] = Parameter;
    std::string Passed =
        How == Passing::FirstClass ? load(Argument)
        : How == Passing::ByValue || How == Passing::ByReference
            ? generic(Argument).Name
            : putInView(Argument);
    List += fill(", $ $", {declaration(How, P), Passed});
  }
  // A function that is still being written has no linkage yet.
  bool IsFinished = !llvm::is_contained(Unfinished, &Target);
  std::string Function =
      IsFinished && Dice.oneIn(16) ? aliasOf(Target) : Target.Name;
  if (Dice.oneIn(12))
    Function = disguise({Function});
  std::string Result =
      value("call $ $($)", {Target.Result ? "ptr" : "i32", Function, List});
  if (!Target.Result)
    return mix(Result, *Int32);
  Live.Places.push_back(*Target.Result);
  Live.Places.back().Name = Result;
}

void FunctionWriter::callWithAnyArguments(const Callee &Target,
                                          const std::string &Levels) {
  std::vector<Place> Arguments;
  for (const auto &[How, P] : Target.Parameters) {
    bool Writes = lendsAddress(How) && P.Writable;
    std::optional<Place> Argument = findLike(Writes ? ToWrite : ToRead, P.Type);
    if (!Argument || Argument->Alignment < P.Alignment) {
      Argument = newVariable(P.Type, P.Alignment);
      initialize(*Argument);
    }
    Arguments.push_back(*Argument);
  }
  call(Target, Arguments, Levels);
}

/// The count never grows along a chain of calls, and shrinks on each cycle.
std::string FunctionWriter::levelsToPass() {
  return Unfinished.empty() ? std::to_string(Dice.between(1, 2)) : "%levels";
}

void FunctionWriter::callNew() {
  if (Depth >= MaxDepth)
    return;
  Callee New{fresh("@f")};
  std::vector<Place> Arguments(Dice.from({1, 1, 2, 2, 3}));
  for (Place &Argument : Arguments) {
    Argument = anyPart();
    const Shape &Type = *Argument.Type;
    Place P{fresh("%p"), &Type, std::min(Argument.Alignment, Type.Alignment)};
    Passing How = Passing::ByReference;
    if (Type.isAggregate() && Module.isFirstClass(Type) && Dice.oneIn(6))
      How = Passing::FirstClass;
    else if (P.Alignment == Type.Alignment && Dice.oneIn(2))
      How = Passing::ByValue;
    else if (Dice.oneIn(4))
      How = Dice.from({Passing::InViewByValue, Passing::InViewByReference});
    P.Writable =
        (Argument.Writable || How == Passing::ByValue) && !Dice.oneIn(3);
    if (How == Passing::ByValue)
      P.Root = Module.unique();
    New.Parameters.emplace_back(How, P);
  }

  FunctionWriter Writer(Module, New.Name);
  Writer.Depth = Depth + 1;
  Writer.Unfinished = Unfinished;
  Writer.writeCallee(New);
  Module.Callees.push_back(New);
  call(New, Arguments, levelsToPass());
}

void FunctionWriter::callAgain() {
  if (Module.Callees.empty())
    return;
  std::string Levels = levelsToPass();
  callWithAnyArguments(Dice.from(Module.Callees), Levels);
}

void FunctionWriter::recurse() {
  if (Unfinished.empty() || std::exchange(HasRecursed, true))
    return;
  when(value("icmp ne i32 %levels, 0"), [&] {
    std::string Levels = value("sub i32 %levels, 1");
    callWithAnyArguments(*Dice.from(Unfinished), Levels);
  });
}

} // namespace nvptxopt::fuzz
