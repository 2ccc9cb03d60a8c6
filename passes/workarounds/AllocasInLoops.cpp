// The back end moves every alloca of constant size to the entry block. In a
// loop each turn must get memory of its own, which shows if the address
// outlives the turn, as when a list is built with alloca(). Such an alloca gets
// a size that does not look constant, and then grows the stack as the IR says.
// Any other is left to be hoisted, since a GPU's stack is small.

#include "passes/analysis/PointerUses.h"
#include "passes/nvvm/DriverSymbols.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Opaque.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// The back end may yet find a size to be constant.
static bool mayBeHoisted(const Instruction &I) {
  const auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && !isOpaqueCopy(*Slot->getArraySize()) && !Slot->isSwiftError();
}

/// None of the driver's functions keeps a pointer that it is given.
static bool keepsAddress(const Access &Use) {
  const auto *Call = dyn_cast<CallBase>(&Use.instruction());
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Use.Kind == Access::Escape && !(Callee && Callee->isDeclaration() &&
                                         isSuppliedByDriver(Callee->getName()));
}

static bool mayOutliveItsTurn(AllocaInst &Slot, PointerWalker &Walker) {
  PointerUses Uses = Walker.usesOf(Slot);
  // A phi whose inputs all come from the alloca belongs to the same turn.
  return any_of(Uses.Accesses, keepsAddress) ||
         any_of(Uses.Pointers, [](const auto &Derived) {
           return isa<PHINode>(Derived.first) && Derived.second.Mixed;
         });
}

static SmallVector<AllocaInst *> allocasInCycles(Function &F) {
  SmallVector<AllocaInst *> Slots;
  if (F.empty() || none_of(drop_begin(F), [](BasicBlock &Block) {
        return any_of(Block, mayBeHoisted);
      }))
    return Slots;
  for (auto Cycle = scc_begin(&F); !Cycle.isAtEnd(); ++Cycle)
    if (Cycle.hasCycle())
      for (BasicBlock *Block : *Cycle)
        for (Instruction &I : make_filter_range(*Block, mayBeHoisted))
          Slots.push_back(cast<AllocaInst>(&I));
  return Slots;
}

bool keepAllocasInLoops(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "allocas-in-loops"))
    return false;
  PointerWalker Walker;
  bool Changed = false;
  for (Function &F : M)
    for (AllocaInst *Slot : allocasInCycles(F)) {
      if (!mayOutliveItsTurn(*Slot, Walker))
        continue;
      Context.remark(*Slot, "each turn of the loop allocates anew, since the "
                            "address may outlive it");
      IRBuilder<> Builder(Slot);
      Slot->setOperand(0, createOpaqueCopy(Builder, Builder.CreateZExtOrTrunc(
                                                        Slot->getArraySize(),
                                                        Builder.getInt32Ty())));
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
