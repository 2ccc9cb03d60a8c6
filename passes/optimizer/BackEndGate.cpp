#include "passes/optimizer/BackEndGate.h"
#include "passes/workarounds/Hooks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Below this the passes are cheap, and may as well run.
constexpr unsigned LongFunctionInstructions = 800;

BackEndGate::BackEndGate(Module &M, HookedPassManager &Passes)
    : M(M), Usual(M.getContext().getOptPassGate()) {
  Passes.expectInOrder(backend::StrengthReduction, backend::NaryReassociate);
  Passes.expectInOrder(backend::MachineHoisting, backend::MachineCse);
  Passes.expectInOrder(backend::MachineCse, backend::MachineSinking);
  M.getContext().setOptPassGate(*this);
}

BackEndGate::~BackEndGate() { M.getContext().setOptPassGate(Usual); }

static bool isWorthReducing(const Function &F) {
  unsigned Size = 0;
  SmallPtrSet<const Value *, 8> Factors;
  for (const Instruction &I : instructions(F)) {
    ++Size;
    if (I.getOpcode() != Instruction::Mul || I.getOperand(0) == I.getOperand(1))
      continue;
    // A stride is a run-time value that is multiplied more than once.
    for (const Value *Factor : I.operands())
      if (!isa<Constant>(Factor) && !Factors.insert(Factor).second)
        return true;
  }
  return Size < LongFunctionInstructions;
}

bool BackEndGate::shouldRunPass(StringRef Pass, StringRef Unit) const {
  // The unit is spelled "function (name)".
  auto Subject = [&] {
    return M.getFunction(Unit.split('(').second.drop_back());
  };
  if (is_contained({backend::MachineHoisting, backend::MachineCse,
                    backend::MachineSinking},
                   Pass) &&
      Skipped.contains({Pass, Subject()}))
    return false;
  // These are the first and last of the group; between them it is cleaned up.
  if (Pass == backend::StrengthReduction) {
    const Function *F = Subject();
    Skipping = F && !isWorthReducing(*F);
  }
  if (Pass == backend::NaryReassociate && std::exchange(Skipping, false))
    return false;
  return !Skipping && (!Usual.isEnabled() || Usual.shouldRunPass(Pass, Unit));
}

} // namespace nvptxopt
