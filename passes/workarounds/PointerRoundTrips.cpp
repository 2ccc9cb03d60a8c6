// Address-space inference looks through an inttoptr of a ptrtoint, but does not
// visit the pair again when it learns more about the pointer. In a loop, the
// result then keeps the space of the first turn. The pair changes nothing, so
// its users get the pointer itself, as they do after InstCombine.

#include "passes/workarounds/InferenceFaults.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

/// The pointer that `V` makes into an integer and back, or null.
static Value *startOfRoundTrip(Value &V, const DataLayout &Layout) {
  Value *Pointer = nullptr;
  return match(&V, m_IntToPtr(m_PtrToIntSameSize(Layout, m_Value(Pointer)))) &&
                 Pointer->getType() == V.getType() && Pointer != &V
             ? Pointer
             : nullptr;
}

/// SROA makes such constants of an address that was stored as an integer.
static Constant *withoutRoundTrips(Constant *Address,
                                   const DataLayout &Layout) {
  auto *Step = dyn_cast<ConstantExpr>(Address);
  if (!Step || !Step->getType()->isPointerTy())
    return Address;
  if (Value *Pointer = startOfRoundTrip(*Step, Layout))
    return withoutRoundTrips(cast<Constant>(Pointer), Layout);
  SmallVector<Constant *> Operands(
      map_range(Step->operand_values(), CastTo<Constant>));
  Operands.front() = withoutRoundTrips(Operands.front(), Layout);
  return Step->getWithOperands(Operands);
}

bool foldPointerRoundTrips(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "pointer-round-trips"))
    return false;
  const DataLayout &Layout = F.getDataLayout();
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (Value *Pointer = startOfRoundTrip(I, Layout)) {
      I.replaceAllUsesWith(Pointer);
      I.eraseFromParent();
      Changed = true;
    }
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (auto *Address = dyn_cast<ConstantExpr>(Operand)) {
        Operand = withoutRoundTrips(Address, Layout);
        Changed |= Operand != Address;
      }
  return Changed;
}

} // namespace nvptxopt
