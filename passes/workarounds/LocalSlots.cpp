// The back end gives every stack slot its generic address, even one that is
// allocated in the local space and then accessed with ld.local. Such a slot
// becomes generic, and is cast to the local space.

#include "passes/nvvm/AddressSpaces.h"
#include "passes/support/PassContext.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static void makeGeneric(AllocaInst &Slot) {
  Type *Local = Slot.getType();
  Slot.mutateType(PointerType::getUnqual(Slot.getContext()));
  auto *Cast = new AddrSpaceCastInst(&Slot, Local);
  Cast->insertAfter(Slot.getIterator());
  for (Use &Address : make_early_inc_range(Slot.uses()))
    // A lifetime marker has to name the slot itself.
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(Address.getUser()))
      Marker->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          Slot.getModule(), Marker->getIntrinsicID(), Slot.getType()));
    else if (Address.getUser() != Cast)
      Address.set(Cast);

  // So do the records of a variable in it, unlike those of a pointer to it.
  SmallVector<DbgVariableRecord *> Records;
  findDbgValues(&Slot, Records);
  for (DbgVariableRecord *Record : Records)
    if (Record->isDbgValue() && !Record->getExpression()->startsWithDeref())
      Record->replaceVariableLocationOp(&Slot, Cast);
}

bool makeSlotsGeneric(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "local-slots"))
    return false;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && addressSpaceOf(I) == NVPTXAS::ADDRESS_SPACE_LOCAL) {
        Context.remark(I, "the stack slot is made generic, and cast to the "
                          "local space");
        makeGeneric(*Slot);
        Changed = true;
      }
  return Changed;
}

} // namespace nvptxopt
