#include "passes/memory/PointerRebuilder.h"
#include "passes/analysis/Addresses.h"
#include "passes/utils/DeleteUnused.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

Value *hideOrigin(IRBuilderBase &Builder, Value &Pointer) {
  // This costs nothing: it is dropped after address spaces have been inferred.
  return Builder.CreateStripInvariantGroup(&Pointer);
}

PointerRebuilder::PointerRebuilder(Function &F, unsigned Space, RootRule Rule)
    : F(F), NewType(PointerType::get(F.getContext(), Space)),
      Rule(std::move(Rule)) {}

bool PointerRebuilder::isStep(const Value &Pointer) const {
  const auto *Step = dyn_cast<GetElementPtrInst>(&Pointer);
  if (!Step)
    return isa<PHINode, SelectInst>(Pointer);
  // A sum that wraps around in a short pointer would not in a long one.
  const DataLayout &Layout = F.getDataLayout();
  return Step->hasNoUnsignedSignedWrap() ||
         Layout.getIndexTypeSizeInBits(Step->getType()) >=
             Layout.getIndexTypeSizeInBits(NewType);
}

static Value *convert(IRBuilderBase &Builder, Value &Root, PointerType *To,
                      const DataLayout &Layout) {
  if (isa<ConstantPointerNull, UndefValue>(Root))
    return ConstantPointerNull::get(To);
  APInt Offset(Layout.getIndexTypeSizeInBits(Root.getType()), 0);
  Value *Base = &Root;
  if (auto *Step = dyn_cast<GEPOperator>(Base);
      Step && Step->accumulateConstantOffset(Layout, Offset))
    Base = Step->getPointerOperand();
  auto *Cast = dyn_cast<AddrSpaceCastOperator>(Base);
  if (!Cast || Cast->getPointerOperand()->getType() != To)
    return Builder.CreateAddrSpaceCast(&Root, To);
  Base = Cast->getPointerOperand();
  return Offset.isZero() ? Base
                         : Builder.CreatePtrAdd(Base, Builder.getInt(Offset));
}

Value *PointerRebuilder::replaceRoot(Value &Root) {
  IRBuilder<> Builder(F.getContext());
  if (auto *Definition = dyn_cast<Instruction>(&Root)) {
    Builder.SetInsertPoint(*Definition->getInsertionPointAfterDef());
    Builder.SetCurrentDebugLocation(Definition->getDebugLoc());
  } else {
    Builder.SetInsertPoint(&F.front(), F.front().getFirstNonPHIOrDbgOrAlloca());
  }
  return Rule ? Rule(Builder, Root)
              : convert(Builder, Root, NewType, F.getDataLayout());
}

Value *PointerRebuilder::startCopy(Value &Pointer) {
  if (Value *Known = Copies.lookup(&Pointer))
    return Known;
  if (!isStep(Pointer))
    return Copies[&Pointer] = replaceRoot(Pointer);
  auto &Step = cast<Instruction>(Pointer);
  Instruction *Copy = Step.clone();
  Copy->mutateType(NewType);
  Copy->insertAfter(Step.getIterator());
  Copy->setName(Step.getName());
  Unfinished.push_back(Copy);
  return Copies[&Pointer] = Copy;
}

void PointerRebuilder::rebuild(Use &Operand) {
  setAddress(Operand, *startCopy(*Operand));
  while (!Unfinished.empty())
    for (Use &Input : Unfinished.pop_back_val()->operands())
      if (Input->getType()->isPointerTy())
        Input.set(startCopy(*Input));
}

void PointerRebuilder::finish() {
  SmallVector<Instruction *> Old;
  for (auto [Pointer, Copy] : Copies) {
    if (!isStep(*Pointer) && !isa<AddrSpaceCastInst>(Pointer))
      continue;
    Old.push_back(cast<Instruction>(Pointer));
    // A loop should not advance two pointers. Global addresses, null included,
    // are their own generic addresses, so the new pointer can serve for both.
    auto *Phi = dyn_cast<PHINode>(Pointer);
    if (!Phi || NewType->getAddressSpace() != NVPTXAS::ADDRESS_SPACE_GLOBAL)
      continue;
    if (std::optional Place = Phi->getInsertionPointAfterDef()) {
      Old.push_back(new AddrSpaceCastInst(Copy, Phi->getType(), "", *Place));
      Phi->replaceAllUsesWith(Old.back());
    }
  }
  deleteUnused(Old);
  Copies.clear();
}

} // namespace nvptxopt
