// Pointers that may be null. Offset 0 of shared, constant or local memory can
// hold an object, so null must never be cast to one of those spaces and back.

#include "tool/fuzz/generator/FunctionWriter.h"

namespace nvptxopt::fuzz {

std::string FunctionWriter::orAbsent(const Place &P,
                                     const std::string &Absent) {
  std::string Found = anyCondition();
  if (Dice.oneIn(3))
    return value("select i1 $, $, ptr $", {Found, P, Absent});
  if (Dice.oneIn(3)) {
    std::string Find =
        helper(fresh("@find"), "ptr", "ptr %p", [&](FunctionWriter &W) {
          W.emit("ret ptr $", {W.orAbsent({"%p"}, Absent)});
        });
    return value("call ptr $($)", {Find, P});
  }
  std::string Null = Absent, Some = fresh("some"), Join = fresh("join");
  if (Dice.oneIn(3)) {
    std::string Before = Block, Next = fresh("next");
    emit("br label %$", {Next});
    startBlock(Next);
    Null = value("phi ptr [$, %$]", {Absent, Before});
  }
  std::string None = Block;
  emit("br i1 $, label %$, label %$", {Found, Some, Join});
  startBlock(Some);
  emit("br label %$", {Join});
  startBlock(Join);
  return value("phi ptr [$, %$], [$, %$]", {P.Name, Some, Null, None});
}

void FunctionWriter::mergeWithNull() {
  if (!Module.Allowed.Guarded)
    return;
  // Some programs say "nothing" with another address that holds no object.
  std::string Bits = Dice.oneIn(5) ? Dice.from({"-1", "1"}) : "0";
  std::string Absent =
      Bits == "0" ? "null" : fill("inttoptr (i64 $ to ptr)", {Bits});
  Place P = Dice.oneIn(2) ? cellOf(anyRow()) : generic(anyPart());
  P.Name = orAbsent(P, Absent);
  if (Dice.oneIn(4))
    P.Name = orAbsent(P, Absent);
  if (Dice.oneIn(6))
    P.Name = disguise(P);
  if (P.Home == ADDRESS_SPACE_PARAM)
    P.Home = ADDRESS_SPACE_GENERIC;
  std::string Present =
      Dice.oneIn(4)
          ? value("icmp ne i64 $, $", {value("ptrtoint $ to i64", {P}), Bits})
          : value("icmp ne $, $", {P, Absent});
  mix(Present, *Types.integer(1));
  if (!Dice.oneIn(3))
    when(Present, [&] { Live.Places.push_back(P); });
}

/// Each caller passes a row or null down a chain of functions, the last of
/// which falls back on a row that the one before it names.
void FunctionWriter::passOptionalRow() {
  std::optional<std::string> Linkage;
  if (Module.Allowed.TwoModules && !Dice.oneIn(4))
    Linkage = "linkonce_odr ";
  std::string Pick = helper(
      "@pick", "i32", "ptr %p, ptr %fallback",
      [](FunctionWriter &W) {
        W.touchRow(W.value("select i1 $, ptr %fallback, ptr %p",
                           {W.value("icmp eq ptr %p, null")}));
        W.emit("ret i32 $", {W.Digest});
      },
      Linkage);
  std::string Weigh = helper(
      "@weigh", "i32", "ptr %p",
      [&](FunctionWriter &W) {
        W.emit("ret i32 $",
               {W.value("call i32 $(ptr %p, ptr $)", {Pick, W.anyRow()})});
      },
      Linkage);
  std::string Forward = helper(
      "@forward", "i32", "ptr %p",
      [&](FunctionWriter &W) {
        W.emit("ret i32 $", {W.value("call i32 $(ptr %p)", {Weigh})});
      },
      "");
  mix(value("call i32 $(ptr $)", {Weigh, Dice.oneIn(4) ? anyRow() : "null"}),
      *Int32);
  if (Dice.oneIn(2))
    mix(value("call i32 $(ptr $)", {Forward, anyRow()}), *Int32);
}

} // namespace nvptxopt::fuzz
