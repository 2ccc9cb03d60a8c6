#include "passes/memory/PointerRebuilder.h"
#include "passes/analysis/Addresses.h"
#include "passes/utils/DeleteUnused.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

Value *hideOrigin(IRBuilderBase &Builder, Value &Pointer) {
  // This costs nothing: it is dropped after address spaces have been inferred.
  return Builder.CreateStripInvariantGroup(&Pointer);
}

PointerRebuilder::PointerRebuilder(Function &F, unsigned Space, RootRule Rule)
    : F(F), NewType(PointerType::get(F.getContext(), Space)),
      Rule(std::move(Rule)),
      Steps(NewType, [this](IRBuilderBase &, Value *Pointer) {
        return standInFor(*Pointer);
      }) {}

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

SmallVector<Value *> PointerRebuilder::rootsOf(Value &Pointer) const {
  SmallSetVector<Value *, 8> Found;
  Found.insert(&Pointer);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    if (isStep(*Found[Next]))
      for (Value *Input : cast<User>(Found[Next])->operands())
        if (Input->getType()->isPointerTy())
          Found.insert(Input);
  return filter_to_vector(Found, [&](Value *V) { return !isStep(*V); });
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
  assert(Root.getType()->isPointerTy() && "only scalar pointers are rebuilt");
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

Value *PointerRebuilder::standInFor(Value &Pointer) {
  if (isStep(Pointer))
    return nullptr;
  Value *&New = Roots[&Pointer];
  if (!New)
    New = replaceRoot(Pointer);
  return New;
}

void PointerRebuilder::rebuild(Use &Operand) {
  setAddress(Operand,
             *Steps.valueFor(Operand, cast<Instruction>(Operand.getUser())));
}

void PointerRebuilder::finish() {
  SmallVector<Instruction *> Old;
  for (Value *Root : make_first_range(Roots))
    if (auto *Cast = dyn_cast<AddrSpaceCastInst>(Root))
      Old.push_back(Cast);
  for (auto [Pointer, Copy] : Steps.copies()) {
    Old.push_back(Pointer);
    // A loop should not advance two pointers. Global addresses, null included,
    // are their own generic addresses, so the new pointer can serve for both.
    auto *Phi = dyn_cast<PHINode>(Pointer);
    if (!Phi || Rule ||
        NewType->getAddressSpace() != NVPTXAS::ADDRESS_SPACE_GLOBAL)
      continue;
    if (std::optional Place = Phi->getInsertionPointAfterDef()) {
      Old.push_back(new AddrSpaceCastInst(Copy, Phi->getType(), "", *Place));
      Phi->replaceAllUsesWith(Old.back());
    }
  }
  deleteUnused(Old);
}

} // namespace nvptxopt
