#include "passes/optimizer/ArrayIndices.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

SmallVector<AllocaInst *> smallArraysOf(Function &F) {
  // A thread has 255 registers, and needs some for its other work.
  constexpr uint64_t MostBytes = 768;
  SmallVector<AllocaInst *> Arrays;
  for (Instruction &I : F.front())
    if (auto *Array = dyn_cast<AllocaInst>(&I))
      if (std::optional<TypeSize> Bytes =
              Array->getAllocationSize(F.getDataLayout());
          Bytes && Bytes->getKnownMinValue() <= MostBytes)
        Arrays.push_back(Array);
  return Arrays;
}

bool isFoldable(const Value &V) {
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(
      V);
}

namespace {

struct IndexWalker {
  function_ref<bool(Value &)> IsKnown;
  function_ref<bool(PHINode &)> IsUnrolled;
  SmallPtrSet<const Value *, 32> Seen = {};
  SmallVector<Value *> Derived = {};

  bool becomesConstant(Value &Index);
  bool acceptUse(const Use &Address);
};

} // namespace

bool IndexWalker::becomesConstant(Value &Index) {
  SmallVector<Value *> Pending = {&Index};
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    if (isa<Constant>(V) || !Seen.insert(V).second || IsKnown(*V))
      continue;
    auto *Phi = dyn_cast<PHINode>(V);
    if (Phi ? !IsUnrolled(*Phi) : !isFoldable(*V))
      return false;
    append_range(Pending, cast<User>(V)->operands());
  }
  return true;
}

bool IndexWalker::acceptUse(const Use &Address) {
  auto &I = *cast<Instruction>(Address.getUser());
  if (isa<GetElementPtrInst, PHINode>(I) && Seen.insert(&I).second)
    Derived.push_back(&I);
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return all_of(Element->indices(),
                  [&](Value *Index) { return becomesConstant(*Index); });
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return IsUnrolled(*Phi);
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return !Copy->isVolatile() && becomesConstant(*Copy->getLength());
  if (isa<LoadInst, StoreInst>(I))
    return getLoadStorePointerOperand(&I) == Address && !I.isVolatile();
  return I.isLifetimeStartOrEnd() || isa<ICmpInst>(I);
}

bool hasFoldableIndices(AllocaInst &Array, function_ref<bool(Value &)> IsKnown,
                        function_ref<bool(PHINode &)> IsUnrolled) {
  IndexWalker Walker{IsKnown, IsUnrolled};
  Walker.Derived = {&Array};
  while (!Walker.Derived.empty())
    for (const Use &Address : Walker.Derived.pop_back_val()->uses())
      if (!Walker.acceptUse(Address))
        return false;
  return true;
}

} // namespace nvptxopt
