#include "tool/fuzz/generator/FunctionWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace nvptxopt::fuzz {

FunctionWriter::FunctionWriter(ModuleWriter &Module, std::string Name)
    : Module(Module), Name(std::move(Name)) {
  if (Module.HasDebugInfo) {
    Subprogram = Module.metadata(
        fill("distinct !DISubprogram(name: \"$\", file: $, line: 1, type: "
             "!DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, "
             "unit: $)",
             {this->Name.substr(1), ModuleWriter::File, ModuleWriter::Unit}));
    Location =
        Module.metadata(fill("!DILocation(line: 2, scope: $)", {Subprogram}));
  }
  emit("%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()");
  emit("%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()");
  emit("%first = mul i32 %block, $", {Module.Threads});
  emit("%gid = add i32 %first, %tid");
  Live.Integers = {"%block"};
}

std::string FunctionWriter::fresh(const char *Prefix) {
  return Prefix + std::to_string(Module.unique());
}

void FunctionWriter::emit(std::string_view Pattern, Pieces Values) {
  Lines.push_back("  " + fill(Pattern, Values) +
                  (Location.empty() ? "" : ", !dbg " + Location));
}

std::string FunctionWriter::value(std::string_view Pattern, Pieces Values) {
  std::string Result = fresh();
  emit("$ = $", {Result, fill(Pattern, Values)});
  return Result;
}

void FunctionWriter::startBlock(const std::string &Label) {
  Block = Label;
  Lines.push_back(Label + ":");
}

void FunctionWriter::describe(const std::string &Pointer) {
  if (!Module.HasDebugInfo)
    return;
  std::string Variable =
      Module.metadata(fill("!DILocalVariable(name: \"$\", scope: $, type: $)",
                           {fresh("x"), Subprogram, ModuleWriter::IntType}));
  Lines.push_back(fill("    #dbg_declare(ptr $, $, !DIExpression(), $)",
                       {Pointer, Variable, Location}));
}

void FunctionWriter::finish(const std::string &Header,
                            const std::string &Attributes) {
  std::string Common = Module.Convergent;
  if (Module.DenormalMode)
    Common += fill(R"( "denormal-fp-math-f32"="$")", {Module.DenormalMode});
  Module.Functions += fill("\ndefine $$$$ {\nentry:\n$$\n}\n",
                           {Header, Common, Attributes,
                            Subprogram.empty() ? "" : " !dbg " + Subprogram,
                            Allocas, llvm::join(Lines, "\n")});
}

std::string
FunctionWriter::helper(const std::string &Name, const std::string &Result,
                       const std::string &Parameters,
                       llvm::function_ref<void(FunctionWriter &)> WriteBody,
                       std::optional<std::string> Linkage) {
  if (!Module.Helpers.insert(Name).second)
    return Name;
  FunctionWriter Writer(Module, Name);
  WriteBody(Writer);
  if (!Linkage)
    Linkage = Module.anyLinkage();
  Writer.finish(fill("$$ $($)", {*Linkage, Result, Name, Parameters}),
                Module.anyDeviceAttributes());
  return Name;
}

llvm::ArrayRef<FunctionWriter::Statement> FunctionWriter::allStatements() {
  using W = FunctionWriter;
  static const Statement Table[] = {
      {"read", &W::read, 4, 1},
      {"add-copy", &W::addCopy, 3, 1},
      {"write", &W::write, 3, 2},
      {"read-pointer", &W::readPointer, 2, 2},
      {"write-pointer", &W::writePointer, 2, 3},
      {"access-bytes", &W::accessBytes, 2, 3},
      {"atomic", &W::atomic, 3, 5},
      {"use-aggregate", &W::useAggregate, 2, 3},
      {"fetch-texel", &W::fetchTexel, 2, 10},
      {"exchange-at-barrier", &W::exchangeAtBarrier, 1, 8},
      {"add-closure", &W::addClosure, 1, 3},
      {"assign", &W::assign, 2, 3},
      {"copy-members", &W::copyMembers, 1, 4},
      {"copy-bytes", &W::copyBytes, 2, 3},
      {"fill-bytes", &W::fillBytes, 1, 5},
      {"copy-through-value", &W::copyThroughValue, 1, 5},
      {"add-table", &W::addTable, 2, 3},
      {"add-shared-copy", &W::addSharedCopy, 1, 5},
      {"select-place", &W::selectPlace, 1, 3},
      {"cast-place", &W::castPlace, 1, 6},
      {"disguise-place", &W::disguisePlace, 2, 4},
      {"compare-places", &W::comparePlaces, 2, 6},
      {"branch", &W::branch, 2, 2},
      {"loop", &W::loop, 2, 2},
      {"long-loop", &W::longLoop, 2, 5},
      {"call-new", &W::callNew, 3, 2},
      {"call-again", &W::callAgain, 3, 2},
      {"recurse", &W::recurse, 2, 3},
      {"copy-then-edit", &W::copyThenEdit, 2, 2},
      {"walk-array", &W::walkArray, 2, 4},
      {"switch-tables", &W::switchTables, 2, 16},
      {"compute-integers", &W::computeIntegers, 6, 4},
      {"read-at-wrapping-index", &W::readAtWrappingIndex, 3, 10},
      {"compute-floats", &W::computeFloats, 6, 5},
      {"edit-sign-bit", &W::editSignBit, 3, 16},
      {"warp-operation", &W::warpOperation, 2, 12},
      {"meet-under-branch", &W::meetUnderBranch, 3, 12},
      {"meet-between-branches", &W::meetBetweenBranches, 4, 10},
      {"merge-with-null", &W::mergeWithNull, 3, 6},
      {"pass-optional-row", &W::passOptionalRow, 4, 12},
      {"call-variadic", &W::callVariadic, 3, 12},
      {"allocate-in-loop", &W::allocateInLoop, 2, 16},
      {"compare-functions", &W::compareFunctions, 3, 6},
      {"use-variable-alias", &W::useVariableAlias, 2, 20},
      {"call-library-name", &W::callLibraryName, 3, 12},
      {"read-large-aggregate", &W::readLargeAggregate, 3, 20}};
  return Table;
}

std::vector<std::string> FunctionWriter::statementNames() {
  std::vector<std::string> Names;
  for (const Statement &Kind : allStatements())
    Names.emplace_back(Kind.Name);
  return Names;
}

void FunctionWriter::chooseRepertoire() {
  using W = FunctionWriter;
  Module.Repertoire.clear();
  for (auto [Index, Kind] : llvm::enumerate(allStatements())) {
    // Whole warps, a denormal mode and a second module are of no use without
    // these.
    bool IsNeeded = (Kind.Write == &W::meetBetweenBranches &&
                     Module.Threads != ThreadsPerBlock) ||
                    (Kind.Write == &W::computeFloats && Module.DenormalMode) ||
                    (Kind.Write == &W::callNew && Module.Allowed.TwoModules);
    if ((Dice.oneIn(Kind.Rarity) || IsNeeded) && Module.Allowed.has(Kind.Name))
      Module.Repertoire.insert(Module.Repertoire.end(), Kind.Weight, Index);
  }
}

void FunctionWriter::statement() {
  if (!Module.Budget)
    return;
  --Module.Budget;
  if (Module.Repertoire.empty())
    return;
  size_t Length = Lines.size();
  for (unsigned Attempt = 0; Attempt < 4 && Lines.size() == Length; ++Attempt)
    (this->*allStatements()[Dice.from(Module.Repertoire)].Write)();
}

void FunctionWriter::statements(unsigned AtMost) {
  for (unsigned Count = Dice.between(1, AtMost); Count; --Count)
    statement();
}

/// What was written but never read could hide a fault, so the places that are
/// about to go out of scope get a last look.
void FunctionWriter::readNewPlaces(size_t First) {
  for (size_t I = First; I < Live.Places.size(); ++I) {
    Place P = Live.Places[I];
    if (Module.isPlain(*P.Type) && Dice.oneIn(P.Type->HasPadding ? 2 : 5))
      publish(P);
    else if (!Dice.oneIn(4))
      readScalar(descend(P, isScalar));
  }
}

void FunctionWriter::endLifetimes() {
  for (const std::string &Variable : Live.Mortal)
    emit("call void @llvm.lifetime.end.p0(ptr $)", {Variable});
}

} // namespace nvptxopt::fuzz
