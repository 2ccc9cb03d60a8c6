#include "tool/diff/Ledger.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt::diff {

unsigned Ledger::indexOf(StringRef Name) {
  auto [Entry, IsNew] = ByName.try_emplace(Name, Symbols.size());
  if (IsNew) {
    Symbols.push_back({{Name.str()}});
    Now.emplace_back();
    Entered.emplace_back();
  }
  return Entry->second;
}

unsigned Ledger::indexOf(const GlobalValue &Value) {
  StringRef Name = Value.getName();
  if (auto Known = ByAddress.find(&Value);
      Known != ByAddress.end() && !ByName.contains(Name)) {
    // If another symbol has taken the old name, the index stays with that one.
    std::vector<std::string> &Names = Symbols[Known->second].Names;
    if (!Names.back().empty() &&
        !Value.getParent()->getNamedValue(Names.back())) {
      Names.push_back(Name.str());
      ByName[Name] = Known->second;
    }
  }
  unsigned Index = indexOf(Name);
  ByAddress[&Value] = Index;
  Symbols[Index].IsFunction |= isa<Function>(Value);
  return Index;
}

static SmallVector<const GlobalValue *> namedBy(const GlobalValue &Value) {
  SmallSetVector<const Constant *, 16> Constants;
  auto AddOperands = [&](const User &Of) {
    for (const Use &Operand : Of.operands())
      if (const auto *C = dyn_cast_if_present<Constant>(Operand.get());
          C && !isa<ConstantData>(C))
        Constants.insert(C);
  };
  AddOperands(Value);
  if (const auto *F = dyn_cast<Function>(&Value))
    for_each(instructions(F), AddOperands);
  SmallVector<const GlobalValue *> Named;
  for (size_t I = 0; I != Constants.size(); ++I)
    if (const auto *Found = dyn_cast<GlobalValue>(Constants[I]))
      Named.push_back(Found);
    else
      AddOperands(*Constants[I]);
  return Named;
}

void Ledger::add(const GlobalValue &Value) {
  unsigned Index = indexOf(Value);
  if (Value.isDeclaration())
    return;
  if (Defined.insert(Index))
    erase(Index);
  std::vector<unsigned> Uses = std::move(Now[Index].Uses);
  for (const GlobalValue *Used : namedBy(Value))
    Uses.push_back(indexOf(*Used));
  sort(Uses);
  Now[Index].Uses = std::move(Uses);
  if (const auto *F = dyn_cast<Function>(&Value)) {
    Now[Index].Figures += measure(*F);
    Symbols[Index].IsKernel |= isKernel(*F);
  }
}

void Ledger::erase(unsigned Index) {
  Now[Index] = {};
  Touched.insert(Index);
}

void Ledger::readProgram(const Module &M) {
  for (unsigned Index = 0; Index != Now.size(); ++Index)
    erase(Index);
  readNewPiece(M);
}

void Ledger::readNewPiece(const Module &M) {
  Defined.clear();
  for (const GlobalValue &Value : M.global_values())
    add(Value);
}

void Ledger::readAgain(const Module &M) {
  for (unsigned Index : Defined)
    erase(Index);
  readNewPiece(M);
}

void Ledger::readAgain(const Module &M, StringRef Function) {
  if (Function.empty())
    return readAgain(M);
  erase(indexOf(Function));
  if (const auto *F = M.getFunction(Function))
    add(*F);
}

unsigned Ledger::position() {
  for (unsigned Index : Touched.takeVector())
    if (Entered[Index] != Now[Index])
      History.emplace_back(Index, Entered[Index] = Now[Index]);
  return History.size();
}

} // namespace nvptxopt::diff
