// What lives on the stack without being a plain variable: variadic arguments,
// and memory that a loop allocates.

#include "tool/fuzz/generator/FunctionWriter.h"

#include <utility>

namespace nvptxopt::fuzz {

/// The address of the next argument, as clang's `va_arg` computes it.
std::string FunctionWriter::nextVariadic(const std::string &List,
                                         const Place &Expected) {
  std::string At =
      value("getelementptr i8, ptr $, i32 $",
            {value("load ptr, ptr $", {List}), Expected.Alignment - 1});
  At = value("call ptr @llvm.ptrmask.p0.i64(ptr $, i64 -$)",
             {At, Expected.Alignment});
  emit("store ptr $, ptr $", {value("getelementptr inbounds i8, ptr $, i64 $",
                                    {At, Expected.Type->Size}),
                              List});
  return At;
}

void FunctionWriter::callVariadic() {
  std::vector<Place> Arguments(Dice.between(1, 4));
  std::string Passed;
  for (Place &Argument : Arguments) {
    const Shape *Type = Dice.oneIn(3) ? anyPart().Type : Types.pointer();
    if (Type->isAggregate()) {
      // As in C, the size is a multiple of the alignment.
      unsigned Alignment =
          std::max(Type->Alignment, Dice.from({1U, 1U, 16U, 32U}));
      if (unsigned Rest = -Type->Size % Alignment)
        Type = Types.structOf({Type, Types.array(Types.integer(8), Rest)},
                              /*Packed=*/false);
      Argument = newVariable(Type, Alignment);
      Argument.Alignment = Alignment;
      initialize(Argument);
      Passed += fill(", ptr byval($) align $ $",
                     {Type, Argument.Alignment, Argument.Name});
      continue;
    }
    if (!Dice.oneIn(4))
      Type = Types.integer(Dice.from({32, 32, 64}));
    else
      Type = Types.pointer();
    Argument = {"", Type, Type->Alignment};
    Passed += fill(", $ $", {Type, anyValue(*Type)});
  }

  std::string Target =
      helper(fresh("@variadic"), "i32", "i32 %x, ...", [&](FunctionWriter &W) {
        W.Digest = "%x";
        std::string List = W.allocate(Types.pointer()).Name;
        W.emit("call void @llvm.va_start.p0(ptr $)", {List});
        if (Dice.oneIn(4)) {
          std::string Copy = W.allocate(Types.pointer()).Name;
          W.emit("call void @llvm.va_copy.p0(ptr $, ptr $)", {Copy, List});
          W.emit("call void @llvm.va_end.p0(ptr $)",
                 {std::exchange(List, Copy)});
        }
        for (Place Argument : Arguments) {
          Argument.Name = W.nextVariadic(List, Argument);
          W.readScalar(W.descend(Argument, isScalar));
        }
        W.emit("call void @llvm.va_end.p0(ptr $)", {List});
        W.emit("ret i32 $", {W.Digest});
      });
  mix(value("call i32 (i32, ...) $(i32 $$)", {Target, anyInteger(), Passed}),
      *Int32);
}

/// Each round gets new memory, and reads that of the round before.
void FunctionWriter::allocateInLoop() {
  Place First = allocate(Int32);
  store(Digest, First);
  std::string Last = value("add i32 $, 1", {indexBelow(2)});
  std::string Count = Dice.oneIn(2) ? std::to_string(Dice.between(1, 4)) : Last;
  std::string Head = fresh("push"), Before = Block;
  std::string Next = fresh(), Carried = fresh(), Node = fresh();
  emit("br label %$", {Head});

  startBlock(Head);
  auto Phi = [&](const char *Type, const std::string &Initial,
                 const std::string &Later) {
    return value("phi $ [$, %$], [$, %$]",
                 {Type, Initial, Before, Later, Head});
  };
  std::string Round = Phi("i32", "0", Next);
  std::string Previous = Phi("ptr", First.Name, Node);
  Digest = Phi("i32", Digest, Carried);
  emit("$ = alloca i32, i32 $, align $", {Node, Count, Dice.from({4, 16, 32})});
  emit("$ = add i32 $, 1", {Next, Round});
  emit("store i32 $, ptr $", {Next, Node});
  mix(value("load i32, ptr $", {Previous}), *Int32);
  emit("$ = xor i32 $, 1", {Carried, std::exchange(Digest, Carried)});
  std::string Exit = fresh("exit");
  emit("br i1 $, label %$, label %$",
       {value("icmp ult i32 $, $", {Round, Last}), Head, Exit});
  startBlock(Exit);
}

} // namespace nvptxopt::fuzz
