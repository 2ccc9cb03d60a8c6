#include "passes/analysis/UseWalk.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptxopt {

bool derivesPointer(const Use &Operand) {
  const User *Derived = Operand.getUser();
  if (const auto *Call = dyn_cast<IntrinsicInst>(Derived))
    return Call->isLaunderOrStripInvariantGroup();
  return Derived->getType()->isPointerTy() &&
         isa<GEPOperator, BitCastOperator, AddrSpaceCastOperator, PHINode,
             SelectInst, FreezeInst>(Derived);
}

UseWalk walkUses(ArrayRef<const Value *> Roots, UseFilter Follows) {
  UseWalk Walk;
  // The walk changes nothing, but most callers go on to edit what it finds.
  for (const Value *Root : Roots)
    Walk.Pointers.insert({const_cast<Value *>(Root), nullptr});
  for (size_t Next = 0; Next != Walk.Pointers.size(); ++Next) {
    Value *Pointer = Walk.Pointers.begin()[Next].first;
    for (Use &Operand : Pointer->uses())
      if (Follows(Operand))
        Walk.Pointers.insert({Operand.getUser(), Pointer});
      else
        Walk.Uses.push_back(&Operand);
  }
  return Walk;
}

} // namespace nvptxopt
