// The back end turns every atomic addition of floats into atom.add.f32, which
// flushes denormals in global memory whatever the function's mode is. An addend
// of at least 2^-100 absorbs a denormal and cannot give one, so the instruction
// is exact for it. The rare smaller addend takes a compare-and-swap loop.
//
//   %old = atomicrmw fadd ptr %p, float %v monotonic
// becomes
//   if (|v| >= 2^-100 or v is NaN)
//     old = atomicrmw fadd ptr %p, float %v monotonic
//   else
//     for (old = load p; bits(old + v) != bits(old);)
//       if (cmpxchg(p, &old, old + v)) break;

#include "passes/analysis/Atomics.h"
#include "passes/nvvm/Flushing.h"
#include "passes/nvvm/FlushingAtomics.h"
#include "passes/support/PassContext.h"
#include "passes/workarounds/ScopedUpdate.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace nvptxopt {

static bool mustKeepDenormals(const AtomicRMWInst &Update) {
  return Update.getOperation() == AtomicRMWInst::FAdd &&
         Update.getType()->isFloatTy() && Update.getAlign() >= 4 &&
         !mayFlushDenormals(Update) &&
         mayBeGlobal(*Update.getPointerOperand()) &&
         !flushesResults(*Update.getFunction());
}

/// The test is on the bits, where a NaN counts as large.
static Value *isTiny(IRBuilderBase &Builder, Value *Addend) {
  constexpr uint32_t TwoToMinus100 = (127 - 100) << 23;
  Value *Bits = Builder.CreateBitCast(Addend, Builder.getInt32Ty());
  return Builder.CreateICmpULT(Builder.CreateAnd(Bits, INT32_MAX),
                               Builder.getInt32(TwoToMinus100), "tiny");
}

/// Inserts the loop before `End`, and returns the value that it replaced.
static Value *createLoop(AtomicRMWInst &Update, Instruction &End) {
  BasicBlock *Start = End.getParent();
  BasicBlock *Add = Start->splitBasicBlock(&End, "add");
  BasicBlock *Swap = Add->splitBasicBlock(&End, "swap");
  BasicBlock *Done = Swap->splitBasicBlock(&End, "added");
  Add->getTerminator()->eraseFromParent();
  Swap->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Start->getTerminator());
  Builder.SetCurrentDebugLocation(Update.getDebugLoc());
  Type *Word = Builder.getInt32Ty();
  Value *Address = Update.getPointerOperand();
  LoadInst *First = Builder.CreateAlignedLoad(Word, Address, Update.getAlign());
  First->setAtomic(AtomicOrdering::Monotonic, Update.getSyncScopeID());

  Builder.SetInsertPoint(Add);
  PHINode *OldBits = Builder.CreatePHI(Word, 2);
  Value *Old = Builder.CreateBitCast(OldBits, Update.getType());
  Value *NewBits = Builder.CreateBitCast(
      Builder.CreateFAdd(Old, Update.getValOperand()), Word);
  // Adding zero is common, and should not contend. Only a relaxed update can
  // leave out its write.
  if (Update.getOrdering() == AtomicOrdering::Monotonic && !Update.isVolatile())
    Builder.CreateCondBr(Builder.CreateICmpEQ(NewBits, OldBits), Done, Swap);
  else
    Builder.CreateBr(Swap);

  Builder.SetInsertPoint(Swap);
  AtomicCmpXchgInst *Attempt = Builder.CreateAtomicCmpXchg(
      Address, OldBits, NewBits, Update.getAlign(), Update.getOrdering(),
      AtomicOrdering::Monotonic, Update.getSyncScopeID());
  Attempt->setVolatile(Update.isVolatile());
  First->copyMetadata(Update, LLVMContext::MD_noalias_addrspace);
  Attempt->copyMetadata(Update, LLVMContext::MD_noalias_addrspace);
  OldBits->addIncoming(First, Start);
  OldBits->addIncoming(Builder.CreateExtractValue(Attempt, 0), Swap);
  Builder.CreateCondBr(Builder.CreateExtractValue(Attempt, 1), Done, Add);
  return Old;
}

static bool keepDenormals(AtomicRMWInst &Update, const PassContext &Context) {
  IRBuilder<> Builder(&Update);
  // Adding an undefined value is allowed, and branching on it is not.
  if (!isa<ConstantFP>(Update.getValOperand()))
    Update.setOperand(1, Builder.CreateFreeze(Update.getValOperand()));
  Value *Tiny = isTiny(Builder, Update.getValOperand());
  if (Tiny == Builder.getFalse())
    return false;
  Context.remark(Update, "an addend below 2^-100 takes a compare-and-swap "
                         "loop, which keeps denormals");
  if (Tiny == Builder.getTrue()) {
    Update.replaceAllUsesWith(createLoop(Update, Update));
    Update.eraseFromParent();
    return true;
  }
  Instruction *Slow = nullptr, *Fast = nullptr;
  SplitBlockAndInsertIfThenElse(
      Tiny, Update.getIterator(), &Slow, &Fast,
      MDBuilder(Update.getContext()).createUnlikelyBranchWeights());
  PHINode *Old = PHINode::Create(Update.getType(), 2, "", Update.getIterator());
  Old->takeName(&Update);
  Update.replaceAllUsesWith(Old);
  Update.moveBefore(Fast->getIterator());
  allowFlushingDenormals(Update);
  Old->addIncoming(&Update, Fast->getParent());
  Value *Exact = createLoop(Update, *Slow);
  Old->addIncoming(Exact, Slow->getParent());
  return true;
}

bool keepAtomicDenormals(Module &M, PassContext &Context) {
  if (Context.options().AssumeCudaAtomics ||
      !isWorkaroundOn(Context.options(), "atomic-add-denormals"))
    return false;
  bool Changed = false;
  // Splitting a block costs as much as its tail, so later updates go first.
  SmallVector<Instruction *> Atomics = atomicsOf(M);
  for (Instruction *Atomic : reverse(Atomics))
    if (auto *Update = dyn_cast<AtomicRMWInst>(Atomic);
        Update && mustKeepDenormals(*Update))
      Changed |= keepDenormals(*Update, Context);
  return Changed;
}

} // namespace nvptxopt
