// The printer sorts variables by recursion, which overflows the stack on a long
// chain, and in an order that differs from run to run.

#include "passes/nvvm/Variables.h"
#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

VariableOrder orderVariables(Module &M) {
  enum class State { New, Open, Forward, Done };
  struct Visit {
    GlobalVariable *Variable;
    bool IsLeaving;
  };
  VariableOrder Order;
  DenseMap<GlobalVariable *, State> States;
  SmallVector<Visit> Pending;
  for (GlobalVariable &Variable : reverse(M.globals()))
    Pending.push_back({&Variable, false});
  while (!Pending.empty()) {
    auto [Variable, IsLeaving] = Pending.pop_back_val();
    State &Now = States[Variable];
    if (IsLeaving) {
      Now = State::Done;
      Order.Sorted.push_back(Variable);
    } else if (Now == State::Open) {
      Now = State::Forward;
      Order.Forward.push_back(Variable);
    } else if (Now == State::New) {
      Now = State::Open;
      Pending.push_back({Variable, true});
      if (Variable->hasInitializer())
        for (GlobalVariable *Used : variablesIn(*Variable->getInitializer()))
          Pending.push_back({Used, false});
    }
  }
  return Order;
}

void sortVariables(Module &M) {
  for (GlobalVariable *Variable : orderVariables(M).Sorted) {
    M.removeGlobalVariable(Variable);
    M.insertGlobalVariable(Variable);
  }
}

} // namespace nvptxopt
