// PTX has no addresses of labels, and the back end aborts on `indirectbr`.
// This pass numbers the blocks whose address is taken, uses the number as the
// address, and turns each jump into a switch.

#include "passes/support/PassContext.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

using LabelNumbers = DenseMap<const BasicBlock *, ConstantInt *>;

static void numberLabel(BasicBlock &Label, LabelNumbers &Numbers) {
  BlockAddress *Address = BlockAddress::lookup(&Label);
  // No label's address is null.
  ConstantInt *Number = ConstantInt::get(Type::getInt32Ty(Label.getContext()),
                                         Numbers.size() + 1);
  Numbers[&Label] = Number;
  Address->replaceAllUsesWith(
      ConstantExpr::getIntToPtr(Number, Address->getType()));
  Address->destroyConstant();
}

static void lowerJump(IndirectBrInst &Jump, const LabelNumbers &Numbers) {
  BasicBlock *From = Jump.getParent();
  auto *Nowhere =
      BasicBlock::Create(Jump.getContext(), "no.label", From->getParent());
  IRBuilder<>(Nowhere).CreateUnreachable();

  IRBuilder<> Builder(&Jump);
  SwitchInst *Switch = Builder.CreateSwitch(
      Builder.CreatePtrToInt(Jump.getAddress(), Builder.getInt32Ty()), Nowhere);
  SmallPtrSet<BasicBlock *, 16> Listed;
  for (BasicBlock *To : Jump.successors()) {
    ConstantInt *Number = Numbers.lookup(To);
    if (Number && Listed.insert(To).second)
      Switch->addCase(Number, To);
    else
      To->removePredecessor(From, /*KeepOneInputPHIs=*/true);
  }
  Jump.eraseFromParent();
}

bool lowerComputedGoto(Module &M, PassContext &Context) {
  LabelNumbers Numbers;
  SmallVector<IndirectBrInst *> Jumps;
  for (Function &F : M)
    for (BasicBlock &Block : F) {
      if (Block.hasAddressTaken())
        numberLabel(Block, Numbers);
      if (auto *Jump = dyn_cast<IndirectBrInst>(Block.getTerminator()))
        Jumps.push_back(Jump);
    }
  for (IndirectBrInst *Jump : Jumps) {
    Context.remark(*Jump, "computed goto became a switch");
    lowerJump(*Jump, Numbers);
  }
  return !Numbers.empty() || !Jumps.empty();
}

} // namespace nvptxopt
