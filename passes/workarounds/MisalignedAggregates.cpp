// instcombine narrows the load of an aggregate to the member that is used, and
// gives that load the natural alignment of its type. So where an aggregate has
// misaligned members, each is loaded on its own before instcombine runs.

#include "passes/support/PassContext.h"
#include "passes/workarounds/OptimizerGuards.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"

using namespace llvm;

namespace nvptxopt {

static uint64_t memberCount(Type *Aggregate) {
  return Aggregate->isArrayTy() ? Aggregate->getArrayNumElements()
                                : Aggregate->getStructNumElements();
}

static uint64_t offsetOf(Type *Aggregate, unsigned Index,
                         const DataLayout &Layout) {
  if (auto *Struct = dyn_cast<StructType>(Aggregate))
    return Layout.getStructLayout(Struct)->getElementOffset(Index);
  return Index * Layout.getTypeAllocSize(Aggregate->getArrayElementType());
}

static bool isMisaligned(Type *Loaded, Align Known, const DataLayout &Layout) {
  if (Known < Layout.getABITypeAlign(Loaded))
    return true;
  // An array's second element is as badly aligned as any.
  uint64_t Count = Loaded->isAggregateType() ? memberCount(Loaded) : 0;
  if (Loaded->isArrayTy())
    Count = std::min<uint64_t>(Count, 2);
  return any_of(seq<unsigned>(Count), [&](unsigned Index) {
    return isMisaligned(ExtractValueInst::getIndexedType(Loaded, Index),
                        commonAlignment(Known, offsetOf(Loaded, Index, Layout)),
                        Layout);
  });
}

/// The back end takes minutes over the members of an array that is larger.
constexpr uint64_t MostBytes = 1 << 14;

static void loadFromAlignedCopy(LoadInst &Load) {
  Type *Loaded = Load.getType();
  auto *Slot =
      new AllocaInst(Loaded, 0, "", Load.getFunction()->front().begin());
  IRBuilder<>(&Load).CreateMemCpy(
      Slot, Slot->getAlign(), Load.getPointerOperand(), Load.getAlign(),
      Load.getDataLayout().getTypeAllocSize(Loaded));
  Load.setOperand(LoadInst::getPointerOperandIndex(), Slot);
  Load.setAlignment(Slot->getAlign());
  Load.dropUnknownNonDebugMetadata();
}

static bool splitLoadsIn(Function &F) {
  const DataLayout &Layout = F.getDataLayout();
  SmallVector<LoadInst *> Pending;
  auto Consider = [&](Instruction &I) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Load && Load->getType()->isAggregateType() && Load->isSimple() &&
        !Load->getType()->isScalableTy() &&
        isMisaligned(Load->getType(), Load->getAlign(), Layout))
      Pending.push_back(Load);
  };
  for (Instruction &I : instructions(F))
    Consider(I);

  bool Changed = !Pending.empty();
  while (!Pending.empty()) {
    LoadInst *Whole = Pending.pop_back_val();
    Type *Loaded = Whole->getType();
    if (Loaded->isArrayTy() && Layout.getTypeAllocSize(Loaded) > MostBytes) {
      loadFromAlignedCopy(*Whole);
      continue;
    }
    IRBuilder<> Builder(Whole);
    Value *Rebuilt = PoisonValue::get(Loaded);
    for (unsigned Index : seq<unsigned>(memberCount(Loaded))) {
      uint64_t Offset = offsetOf(Loaded, Index, Layout);
      LoadInst *Member = Builder.CreateAlignedLoad(
          ExtractValueInst::getIndexedType(Loaded, Index),
          Builder.CreateConstInBoundsGEP1_64(
              Builder.getInt8Ty(), Whole->getPointerOperand(), Offset),
          commonAlignment(Whole->getAlign(), Offset));
      Consider(*Member);
      Rebuilt = Builder.CreateInsertValue(Rebuilt, Member, Index);
    }
    Whole->replaceAllUsesWith(Rebuilt);
    Whole->eraseFromParent();
  }
  return Changed;
}

bool splitMisalignedLoads(Module &M, PassContext &Context) {
  return isWorkaroundOn(Context.options(), "misaligned-aggregate-loads") &&
         count_if(M, splitLoadsIn);
}

void guardInstCombine(PassInstrumentationCallbacks &Callbacks,
                      const PassOptions &Options) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [&Options](StringRef Pass, const Any &Unit) {
        if (Pass != InstCombinePass::name() ||
            !isWorkaroundOn(Options, "misaligned-aggregate-loads"))
          return;
        auto &F = const_cast<Function &>(*any_cast<const Function *>(Unit));
        // instcombine deletes the dead instruction, and so reports a change,
        // which drops the analyses that knew the old loads.
        if (F.getParent()->getTargetTriple().isNVPTX() && splitLoadsIn(F))
          IRBuilder<>(F.front().getTerminator())
              .CreateFreeze(ConstantInt::getTrue(F.getContext()));
      });
}

} // namespace nvptxopt
