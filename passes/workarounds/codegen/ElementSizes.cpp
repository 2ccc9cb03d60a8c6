// Two of the back end's passes go wrong over the element type of a GEP. Neither
// does when the address is spelled as an offset in bytes.

#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

static void spellAsBytes(GetElementPtrInst &Address) {
  IRBuilder<> Builder(&Address);
  Value *Offset = emitGEPOffset(&Builder, Address.getDataLayout(), &Address);
  Address.replaceAllUsesWith(Builder.CreatePtrAdd(
      Address.getPointerOperand(), Offset, "", Address.getNoWrapFlags()));
  Address.eraseFromParent();
}

/// Reassociation divides by the size of the element that an address ends at.
bool spellEmptyElementsAsBytes(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "empty-element-offsets"))
    return false;
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Address = dyn_cast<GetElementPtrInst>(&I);
        Address && Address->getResultElementType()->isEmptyTy()) {
      spellAsBytes(*Address);
      Changed = true;
    }
  return Changed;
}

/// The vectoriser compares two addresses from one base by their extended last
/// indices, and takes the element size from the first alone.
bool spellMixedStridesAsBytes(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "mixed-strides"))
    return false;
  MapVector<Value *, SmallVector<GetElementPtrInst *, 2>> ByBase;
  for (Instruction &I : instructions(F))
    if (auto *Address = dyn_cast<GetElementPtrInst>(&I);
        Address &&
        isa<SExtInst, ZExtInst>(Address->getOperand(Address->getNumIndices())))
      ByBase[Address->getPointerOperand()].push_back(Address);
  bool Changed = false;
  for (auto &Addresses : make_second_range(ByBase))
    if (!all_equal(
            map_range(Addresses,
                      std::mem_fn(&GetElementPtrInst::getSourceElementType)))) {
      for_each(make_pointee_range(Addresses), spellAsBytes);
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
