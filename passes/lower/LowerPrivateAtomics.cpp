// PTX has atomics only for global and shared memory: ptxas rejects one on local
// memory, and one that gets there through a generic pointer faults. No other
// thread can see such memory, so plain accesses do the same job.
//
// Where a pointer may be either, and a private address can reach
// it, the choice is made at run time:
//
//   %local = call i1 @llvm.nvvm.isspacep.local(ptr %p)
//   br i1 %local, label %plain, label %atomic

#include "passes/analysis/Addresses.h"
#include "passes/analysis/Atomics.h"
#include "passes/lower/PrivatePointers.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace nvptxopt {

/// What llvm.nvvm.atomic.NAME.* leaves in memory that held `Old`.
static Value *updatedValue(IRBuilderBase &Builder, CallInst &Call, Value *Old) {
  StringRef Name = Call.getCalledFunction()->getName();
  Name = Name.drop_front(std::size("llvm.nvvm.atomic.") - 1).split('.').first;
  Value *Operand = Call.getArgOperand(1);
  if (Name == "cas")
    return Builder.CreateSelect(Builder.CreateICmpEQ(Old, Operand),
                                Call.getArgOperand(2), Old);
  AtomicRMWInst::BinOp Operation =
      StringSwitch<AtomicRMWInst::BinOp>(Name)
          .Case("add", Old->getType()->isFPOrFPVectorTy() ? AtomicRMWInst::FAdd
                                                          : AtomicRMWInst::Add)
          .Case("and", AtomicRMWInst::And)
          .Case("dec", AtomicRMWInst::UDecWrap)
          .Case("exch", AtomicRMWInst::Xchg)
          .Case("inc", AtomicRMWInst::UIncWrap)
          .Case("max", AtomicRMWInst::Max)
          .Case("min", AtomicRMWInst::Min)
          .Case("or", AtomicRMWInst::Or)
          .Case("xor", AtomicRMWInst::Xor);
  return buildAtomicRMWValue(Operation, Builder, Old, Operand);
}

static void makeIntrinsicPlain(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  Value *Address = Call.getArgOperand(0);
  Value *Old = Builder.CreateLoad(Call.getType(), Address);
  Builder.CreateStore(updatedValue(Builder, Call, Old), Address);
  Call.replaceAllUsesWith(Old);
  Call.eraseFromParent();
}

static void makePlain(Instruction &Atomic) {
  if (auto *Load = dyn_cast<LoadInst>(&Atomic))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Store = dyn_cast<StoreInst>(&Atomic))
    Store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    lowerAtomicRMWInst(Update);
  else if (auto *Call = dyn_cast<CallInst>(&Atomic))
    makeIntrinsicPlain(*Call);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&Atomic));
}

static APInt localSpace() { return {32, NVPTXAS::ADDRESS_SPACE_LOCAL}; }

static bool isKnownNotLocal(const Instruction &Atomic) {
  const MDNode *Excluded =
      Atomic.getMetadata(LLVMContext::MD_noalias_addrspace);
  return Excluded && Excluded->getNumOperands() == 2 &&
         getConstantRangeFromMetadata(*Excluded).contains(localSpace());
}

static void chooseAtRunTime(Instruction &Atomic, Value &Pointer) {
  IRBuilder<> Builder(&Atomic);
  Value *IsLocal =
      Builder.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {&Pointer});
  Instruction *PlainEnd = nullptr, *AtomicEnd = nullptr;
  SplitBlockAndInsertIfThenElse(IsLocal, Atomic.getIterator(), &PlainEnd,
                                &AtomicEnd);
  Instruction *Plain = Atomic.clone();
  Plain->insertBefore(PlainEnd->getIterator());
  if (!Atomic.use_empty()) {
    PHINode *Result =
        PHINode::Create(Atomic.getType(), 2, "", Atomic.getParent()->begin());
    Atomic.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, PlainEnd->getParent());
    Result->addIncoming(&Atomic, AtomicEnd->getParent());
  }
  Atomic.moveBefore(AtomicEnd->getIterator());
  Atomic.setMetadata(LLVMContext::MD_noalias_addrspace,
                     MDBuilder(Atomic.getContext())
                         .createRange(localSpace(), localSpace() + 1));
  makePlain(*Plain);
}

/// The address of an atomic, or null for a fence.
static Value *addressOf(const Instruction &Atomic) {
  SmallVector<MemoryOperand, 2> Addresses = memoryOperandsOf(Atomic);
  return Addresses.empty() ? nullptr : Atomic.getOperand(Addresses[0].Index);
}

bool lowerPrivateAtomics(Module &M, PassContext &Context) {
  SmallVector<Instruction *> Private, Unsure;
  for (Instruction *Atomic : atomicsOf(M)) {
    const Value *Address = addressOf(*Atomic);
    if (Address && isPrivate(*Address))
      Private.push_back(Atomic);
    else if (Address && !isKnownNotLocal(*Atomic) &&
             addressSpaceOf(*Address) == NVPTXAS::ADDRESS_SPACE_GENERIC)
      Unsure.push_back(Atomic);
  }
  if (!Unsure.empty()) {
    DenseSet<const Value *> MaybePrivate =
        findMaybePrivatePointers(M, Context.options().Link.Relocatable);
    erase_if(Unsure, [&](Instruction *Atomic) {
      return !MaybePrivate.contains(addressOf(*Atomic));
    });
  }
  for (Instruction *Atomic : Private) {
    Context.remark(*Atomic, "the memory is private, so no atomic is needed");
    makePlain(*Atomic);
  }
  // Last first, each split of a block has little to move.
  for (Instruction *Atomic : reverse(Unsure)) {
    Context.remark(*Atomic,
                   "the memory may be private, which is tested at run time");
    chooseAtRunTime(*Atomic, *addressOf(*Atomic));
  }
  return !Private.empty() || !Unsure.empty();
}

} // namespace nvptxopt
