// The kernel: its parameters, and how its result leaves it.

#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace nvptxopt::fuzz {

std::string FunctionWriter::addByValueParameter(const std::string &Param) {
  const Shape *Type = Types.anyAggregate();
  std::string Promise =
      Dice.oneIn(5) ? Dice.from({" \"nvvm.grid_constant\"", " readonly"}) : "";
  Place P{Param, Type, Module.anyAlignment(*Type), Promise.empty(),
          Module.unique()};
  // The parameter space never shows a write.
  if (!P.Writable)
    P.Home = ADDRESS_SPACE_PARAM;
  Live.Places.push_back(P);
  describe(Param);
  return fill("ptr byval($) align $$ \"oracle.random\"",
              {Type, P.Alignment, Promise});
}

std::string FunctionWriter::addAggregateParameter(const std::string &Param) {
  const Shape *Type = Types.anyAggregate(
      [&](const Shape &S) { return Module.isFirstClass(S); });
  Live.Aggregates.push_back({Param, Type});
  if (Live.Places.empty() || !Dice.oneIn(4))
    spill(Live.Aggregates.back());
  return Type->Text + " \"oracle.random\"";
}

/// All threads read its start, or each has a slice to write.
std::string FunctionWriter::addBufferParameter(const std::string &Param) {
  const Shape *Type =
      Types.anyAggregate([&](const Shape &S) { return Module.isPlain(S); });
  Place P{Param,
          Type,
          16,
          Module.Threads == ThreadsPerBlock && Dice.oneIn(2),
          Module.unique(),
          ADDRESS_SPACE_GLOBAL};
  if (Dice.oneIn(4))
    P.Space = ADDRESS_SPACE_GLOBAL;
  if (P.Writable)
    P.Name = value("getelementptr inbounds [$ x i8], $, i32 %gid",
                   {Shapes::MaxSize, P});
  P.Alignment = Module.anyAlignment(*Type);
  Live.Places.push_back(P);
  std::string Promises = Dice.oneIn(3) ? " noalias" : "";
  if (!P.Writable && Dice.oneIn(2))
    Promises += " readonly";
  if (Dice.oneIn(8))
    mix(value("load volatile i8, $", {P}), *Types.integer(8));
  return P.pointerType() + Promises;
}

std::string FunctionWriter::addKernelParameter(const std::string &Param) {
  switch (Dice.below(9)) {
  case 0:
  case 1:
    return addByValueParameter(Param);
  case 2:
    return addAggregateParameter(Param);
  case 3:
  case 4:
  case 5:
    return addBufferParameter(Param);
  case 6:
    Live.Rows.push_back(Param);
    return "ptr";
  case 7:
    Live.Rows.push_back(value("inttoptr i64 $ to ptr", {Param}));
    return "i64 \"oracle.pointers\"";
  default:
    const Shape *Odd = Types.integer(Dice.from({1, 3, 8, 16, 24, 48, 65}));
    mix(Param, *Odd);
    return Odd->Text + " \"oracle.random\"";
  }
}

void FunctionWriter::initializeRows() {
  for (unsigned Number = 0; Module.HasSharedRows && Number < 2; ++Number)
    emit("store <4 x i32> splat (i32 $), $, align 16",
         {Number + 5, cellOf(Module.sharedRow(Number))});
  if (Dice.oneIn(4)) {
    Place Row = allocate(Types.array(Int32, 4 * Module.ThreadsInGrid), 16);
    emit("store <4 x i32> splat (i32 7), $, align 16", {cellOf(Row.Name)});
    Live.Rows.push_back(Row.Name);
  }
}

void FunctionWriter::writeKernel() {
  chooseRepertoire();
  Module.Budget = Dice.from({1, 2, 3, 4, 6, 8, 14});
  initializeRows();
  Live.Integers.push_back("%n");
  Live.Lanes = "-1";
  std::vector<std::string> Parameters = {"ptr %out",
                                         "i32 \"oracle.random\" %n"};
  for (unsigned I = 0, Count = Dice.between(1, 3); I < Count; ++I) {
    std::string Param = fresh("%p");
    std::string Type = I               ? addKernelParameter(Param)
                       : Dice.oneIn(5) ? addAggregateParameter(Param)
                                       : addByValueParameter(Param);
    Parameters.push_back(fill("$ $", {Type, Param}));
  }

  while (Module.Budget)
    statement();
  readNewPlaces(0);
  endLifetimes();
  store(Digest, member(cellOf("%out"), 0));
  emit("ret void");
  std::string List = llvm::join(Parameters, ", ");
  std::string Size = Module.Threads == ThreadsPerBlock
                         ? ""
                         : fill(R"( "nvvm.reqntid"="$")", {Module.Threads});
  finish(fill("ptx_kernel void $($)", {Name, List}),
         Size + (Dice.oneIn(10) ? " noinline optnone" : ""));

  // Merging two equal kernels leaves one that calls the other.
  if (MayBeCalled && Dice.oneIn(25)) {
    FunctionWriter Caller(Module, Name + "_caller");
    Caller.emit("call ptx_kernel void $($)", {Name, List});
    Caller.emit("ret void");
    Caller.finish(fill("ptx_kernel void $($)", {Caller.Name, List}), Size);
  }
}

std::vector<std::string> featureNames() {
  std::vector<std::string> Names = FunctionWriter::statementNames();
  Names.insert(Names.end(),
               {"aliases", "denormal-modes", "short-pointers", "two-modules"});
  return Names;
}

std::string generateModule(Choices &Dice, const Traits &Allowed) {
  ModuleWriter Module(Dice, Allowed);
  unsigned Kernels = Dice.oneIn(8) ? Dice.between(2, 3) : 1;
  for (unsigned I = 0; I < Kernels; ++I)
    FunctionWriter(Module, fill("@kernel$", {I})).writeKernel();
  return Module.finish();
}

} // namespace nvptxopt::fuzz
