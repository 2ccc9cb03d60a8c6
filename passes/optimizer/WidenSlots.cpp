// SROA leaves a one-byte slot in memory if it is accessed both as a byte and as
// a narrower integer, as Zig's overflow flags and union tags are. This pass
// makes all such accesses whole bytes.

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

/// The bits of an ordinary integer load or store through `Address`, or else 0.
static unsigned bitsAccessed(const Use &Address) {
  auto &I = *cast<Instruction>(Address.getUser());
  if (getLoadStorePointerOperand(&I) != Address || I.isVolatile() ||
      I.isAtomic() || !getLoadStoreType(&I)->isIntegerTy())
    return 0;
  return getLoadStoreType(&I)->getIntegerBitWidth();
}

static bool widenAccesses(AllocaInst &Slot) {
  SmallVector<Instruction *> Narrow;
  for (const Use &Address : Slot.uses()) {
    unsigned Bits = bitsAccessed(Address);
    auto &I = *cast<Instruction>(Address.getUser());
    if (!Bits && !I.isLifetimeStartOrEnd())
      return false;
    if (Bits && Bits < 8)
      Narrow.push_back(&I);
  }
  for (Instruction *I : Narrow) {
    IRBuilder<> Builder(I);
    Type *Byte = Builder.getInt8Ty();
    if (auto *Store = dyn_cast<StoreInst>(I))
      Builder.CreateStore(Builder.CreateZExt(Store->getValueOperand(), Byte),
                          &Slot);
    else
      I->replaceAllUsesWith(
          Builder.CreateTrunc(Builder.CreateLoad(Byte, &Slot), I->getType()));
    I->eraseFromParent();
  }
  return !Narrow.empty();
}

PreservedAnalyses widenSlots(Function &F, FunctionAnalysisManager &) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : F.front())
    if (auto *Slot = dyn_cast<AllocaInst>(&I))
      Slots.push_back(Slot);
  return count_if(make_pointee_range(Slots), widenAccesses)
             ? PreservedAnalyses::allInSet<CFGAnalyses>()
             : PreservedAnalyses::all();
}

} // namespace nvptxopt
