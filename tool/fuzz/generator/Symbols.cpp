// Statements about names: aliases, the addresses of functions, and functions of
// the program's own that are called like those of the C library.

#include "tool/fuzz/generator/FunctionWriter.h"

namespace nvptxopt::fuzz {

/// Or the function's own name, if a linker could part the two.
std::string FunctionWriter::aliasOf(const Callee &Target) {
  bool IsLinked = Module.Allowed.TwoModules || Module.Allowed.Relocatable;
  if (!Module.Allowed.has("aliases") || (IsLinked && !Target.Linkage.empty()))
    return Target.Name;
  std::string Alias = Target.Name + "_alias";
  std::string Linkage = IsLinked ? "" : Dice.from({"", "internal ", "weak "});
  return Module.define(Alias, fill("$ = $alias $, ptr $",
                                   {Alias, Linkage, Target.Type, Target.Name}));
}

/// A function has one address, under each name and in each module.
void FunctionWriter::compareFunctions() {
  if (Module.Callees.empty())
    return;
  Callee Target = Dice.from(Module.Callees);
  // A module that only declares two names may take them for two functions.
  std::string Other = Dice.oneIn(2) && !Module.Allowed.TwoModules
                          ? aliasOf(Target)
                          : Target.Name;
  if (Target.Linkage != "internal " && Dice.oneIn(2))
    Other = value(
        "call ptr $()",
        {helper(
            fresh("@address"), "ptr", "",
            [&](FunctionWriter &W) { W.emit("ret ptr $", {Other}); }, "")});
  else
    Other = disguise({Other});
  mix(value("icmp eq ptr $, $", {Other, Target.Name}), *Types.integer(1));
}

void FunctionWriter::useVariableAlias() {
  if (Module.Allowed.TwoModules)
    return;
  std::string Row = Module.globalRow();
  std::string Alias = Module.define(
      "@row_alias",
      fill("@row_alias = $alias i32, ptr addrspace(1) @row",
           {Dice.oneIn(2) && !Module.Allowed.Relocatable ? "" : "internal "}));
  std::string Same = fill("addrspacecast (ptr addrspace(1) $ to ptr)", {Alias});
  touchRow(Same);
  mix(value("icmp eq ptr $, $", {disguise({Same}), Row}), *Types.integer(1));
}

/// The function counts its calls, which the library's would not do.
void FunctionWriter::callLibraryName() {
  struct Prototype {
    const char *Name, *Result, *Parameter;
  };
  Prototype Like = Dice.from<Prototype>({{"@malloc", "ptr", "i64"},
                                         {"@malloc", "ptr", "i64"},
                                         {"@free", "void", "ptr"},
                                         {"@strlen", "i64", "ptr"},
                                         {"@abs", "i32", "i32"},
                                         {"@sqrtf", "float", "float"}});
  auto Counter = [](FunctionWriter &W) {
    return W.member(W.cellOf(W.Module.globalRow()), 3);
  };
  auto ValueOf = [&](std::string_view Type) {
    return Type == "ptr" ? Module.globalRow() : Type == "float" ? "2.0" : "16";
  };
  std::string_view Result = Like.Result;
  // Where it is only declared, a pass may take it for the library's.
  std::string Linkage = Module.Allowed.TwoModules
                            ? "linkonce_odr "
                            : Dice.from({"weak ", "weak ", "", "internal "});
  helper(
      Like.Name, Like.Result, fill("$ %x", {Like.Parameter}),
      [&](FunctionWriter &W) {
        Place Calls = Counter(W);
        W.store(W.value("add i32 $, 1", {W.load(Calls)}), Calls);
        W.emit("ret $ $",
               {Like.Result, Result == "void" ? "" : ValueOf(Result)});
      },
      Linkage);

  Place Calls = Counter(*this);
  readScalar(Calls);
  std::string Call =
      fill("call $ $($ $)",
           {Like.Result, Like.Name, Like.Parameter, ValueOf(Like.Parameter)});
  // Unless told otherwise, LLVM may evaluate these itself.
  if (Result != "ptr" && Result != "void")
    Call += " nobuiltin";
  if (Result == "void") {
    emit(Call);
  } else {
    std::string Returned = value(Call);
    Place Kept = threadSlot(Types.integer(64), ADDRESS_SPACE_GLOBAL, "@kept");
    emit("store volatile $ $, $", {Like.Result, Returned, Kept});
    if (Result != "ptr")
      mix(value("load volatile i32, $", {Kept}), *Int32);
  }
  readScalar(Calls);
}

} // namespace nvptxopt::fuzz
