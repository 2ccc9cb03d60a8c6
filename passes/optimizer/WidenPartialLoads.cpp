// The fields of a uchar4 or a float4 that are read under different conditions
// stay separate loads, since the back end joins loads only within a block:
//
//   x = load i8, p, align 4               v = load <4 x i8>, p, align 4
//   if (x) y = load i8, p + 1      =>     x = v[0];  if (x) y = v[1]
//
// An aligned vector cannot cross into another page, so the machine can read all
// of it wherever it can read the first element. LLVM's rules do not allow that
// past an object's end, so this is done only for buffers that the host passed.

#include "passes/nvvm/Kernels.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

constexpr uint64_t WidestLoadBytes = 16;
/// Bounds the search for the other fields.
constexpr unsigned MostInstructionsSearched = 64;

using Field = std::pair<LoadInst *, uint64_t>;

static std::pair<const Value *, APInt> baseAndOffsetOf(const LoadInst &Load) {
  const DataLayout &Layout = Load.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Load.getPointerOperandType()), 0);
  const Value *Base =
      Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
          Layout, Offset, /*AllowNonInbounds=*/true);
  return {Base, Offset};
}

/// The loads of the `Lanes` elements at `First` that follow it with no write
/// between, each with its lane.
static SmallVector<Field, 4> fieldsAfter(LoadInst &First, uint64_t Bytes,
                                         uint64_t Lanes) {
  auto [Base, Start] = baseAndOffsetOf(First);
  SmallVector<Field, 4> Fields;
  SmallVector<Instruction *> Pending = {&First};
  for (unsigned Budget = MostInstructionsSearched; Budget && !Pending.empty();
       --Budget) {
    Instruction *I = Pending.pop_back_val();
    if (I->mayHaveSideEffects() || I->isAtomic())
      continue;
    if (auto *Load = dyn_cast<LoadInst>(I);
        Load && Load->isSimple() && Load->getType() == First.getType() &&
        Load->getPointerOperandType() == First.getPointerOperandType()) {
      auto [OtherBase, Offset] = baseAndOffsetOf(*Load);
      Offset -= Start;
      if (OtherBase == Base && Offset.ult(Lanes * Bytes) &&
          Offset.urem(Bytes) == 0)
        Fields.emplace_back(Load, Offset.getZExtValue() / Bytes);
    }
    if (!I->isTerminator())
      Pending.push_back(I->getNextNode());
    else
      for (BasicBlock *Next : successors(I))
        if (Next->getSinglePredecessor() && Next != First.getParent())
          Pending.push_back(&Next->front());
  }
  return Fields;
}

/// Whether the object is one whose size LLVM can never learn.
static bool comesFromTheHost(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  const auto *Field = dyn_cast<LoadInst>(Object);
  const auto *Param = dyn_cast<Argument>(
      Field ? getUnderlyingObject(Field->getPointerOperand()) : Object);
  return Param && isKernel(*Param->getParent()) &&
         Param->hasByValAttr() == bool(Field) &&
         (!Field || Param->onlyReadsMemory());
}

static bool widen(LoadInst &First) {
  Type *Element = First.getType();
  uint64_t Bits = Element->getPrimitiveSizeInBits().getKnownMinValue(),
           Bytes = Bits / 8;
  if (!First.isSimple() || Element->isVectorTy() ||
      (Bits != 8 && Bits != 16 && Bits != 32) || First.getAlign() <= Bytes ||
      First.hasMetadata(LLVMContext::MD_nontemporal) ||
      !comesFromTheHost(First.getPointerOperand()))
    return false;
  uint64_t Lanes = std::min<uint64_t>(
      4, std::min(First.getAlign().value(), WidestLoadBytes) / Bytes);
  SmallVector<Field, 4> Fields = fieldsAfter(First, Bytes, Lanes);
  if (none_of(Fields, [&](Field Other) {
        return Other.second && Other.first->getParent() != First.getParent();
      }))
    return false;
  if (all_of(Fields, [](Field Other) { return Other.second < 2; }))
    Lanes = 2;
  IRBuilder<> Builder(&First);
  Value *Whole =
      Builder.CreateAlignedLoad(FixedVectorType::get(Element, Lanes),
                                First.getPointerOperand(), First.getAlign());
  for (auto [Load, Lane] : Fields) {
    Builder.SetInsertPoint(Load);
    Load->replaceAllUsesWith(Builder.CreateExtractElement(Whole, Lane));
    Load->eraseFromParent();
  }
  return true;
}

PreservedAnalyses widenPartialLoads(Function &F, FunctionAnalysisManager &) {
  // Widening one load deletes later ones.
  SmallVector<WeakVH> Loads;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I))
      Loads.emplace_back(&I);
  bool Changed = false;
  for (Value *Load : Loads)
    Changed |= Load && widen(*cast<LoadInst>(Load));
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
