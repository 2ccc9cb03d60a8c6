// Strength reduction makes the address p[sext(b)] from p[sext(a)] by adding
// sext(b - a), without asking whether that narrow difference wraps. So while it
// runs, a freeze hides each extended index that may have wrapped on its way.
// Indices of 32 bits made with `nsw` stay visible, since the pass is worth most
// for those.

#include "passes/nvvm/Marks.h"
#include "passes/workarounds/Workarounds.h"
#include "passes/workarounds/codegen/BackEndFaults.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace nvptxopt {

/// Whether scalar evolution sees through the instruction to its operands.
static bool isTransparent(const Instruction &I) {
  return isa<OverflowingBinaryOperator, PHINode>(I) ||
         is_contained({Instruction::Or, Instruction::Xor}, I.getOpcode());
}

static bool mayWrap(const Instruction &I) {
  constexpr unsigned SmallConstantBits = 30;
  // Two such constants may differ by more than the type can hold.
  auto IsLarge = [](const Value *V) {
    return isa<ConstantInt>(V) &&
           !cast<ConstantInt>(V)->getValue().isSignedIntN(SmallConstantBits);
  };
  return any_of(I.operand_values(), IsLarge) ||
         (isa<OverflowingBinaryOperator>(I) && !I.hasNoSignedWrap());
}

/// The 32-bit integers that are computed from one which may have wrapped.
static DenseSet<const Value *> wrappedValues(Function &F) {
  SmallVector<const Value *> Pending;
  for (Instruction &I : instructions(F))
    if (I.getType()->isIntegerTy(32) && isTransparent(I) && mayWrap(I))
      Pending.push_back(&I);
  DenseSet<const Value *> Wrapped(from_range, Pending);
  while (!Pending.empty())
    for (const User *By : Pending.pop_back_val()->users())
      if (isTransparent(*cast<Instruction>(By)) && Wrapped.insert(By).second)
        Pending.push_back(By);
  return Wrapped;
}

bool hideWrappingStrides(Function &F, const PassOptions &Options) {
  if (!isWorkaroundOn(Options, "wrapping-strides"))
    return false;
  SmallVector<Instruction *> Indices;
  for (Instruction &I : instructions(F))
    if (isa<SExtInst>(I) && any_of(I.users(), IsaPred<GetElementPtrInst>))
      Indices.push_back(&I);
  if (Indices.size() < 2)
    return false;
  DenseSet<const Value *> Wrapped = wrappedValues(F);
  bool Changed = false;
  for (Instruction *Index : Indices) {
    Value *Narrow = Index->getOperand(0);
    if (Narrow->getType()->isIntegerTy(32) && !Wrapped.contains(Narrow))
      continue;
    auto *Hidden = new FreezeInst(Index, "", std::next(Index->getIterator()));
    Hidden->setMetadata(mark::HiddenIndex, MDNode::get(F.getContext(), {}));
    Index->replaceUsesWithIf(
        Hidden, [](Use &U) { return isa<GetElementPtrInst>(U.getUser()); });
    Changed = true;
  }
  return Changed;
}

bool showStridesAgain(Function &F, const PassOptions &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<FreezeInst>(I) && I.hasMetadata(mark::HiddenIndex)) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace nvptxopt
