// LLVM's folds and analyses get a few operations wrong, in the optimiser and in
// the back end alike. This pass restates them before either can look.

#include "passes/support/PassContext.h"
#include "passes/workarounds/Locks.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Alias analysis reads only the ordering for success. The back end merges the
/// two anyway, so the PTX instruction stays the same.
static bool mergeOrderings(Instruction &I) {
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  if (!Swap || Swap->getSuccessOrdering() == Swap->getMergedOrdering())
    return false;
  Swap->setSuccessOrdering(Swap->getMergedOrdering());
  return true;
}

/// The constant folder cuts the exponent to an int.
static Value *withNarrowExponent(IRBuilderBase &Builder, IntrinsicInst &Call) {
  Value *Exponent = Call.getArgOperand(1);
  Type *Wide = Exponent->getType();
  if (Wide->getScalarSizeInBits() <= 32)
    return nullptr;
  Exponent = Builder.CreateBinaryIntrinsic(
      Intrinsic::smax, Exponent, ConstantInt::getSigned(Wide, INT32_MIN));
  Exponent = Builder.CreateBinaryIntrinsic(
      Intrinsic::smin, Exponent, ConstantInt::getSigned(Wide, INT32_MAX));
  return Builder.CreateLdexp(
      Call.getArgOperand(0),
      Builder.CreateTrunc(Exponent, Wide->getWithNewBitWidth(32)), &Call);
}

/// instcombine takes a product of lanes that are 0 or -1 to be 0 or 1.
static Value *productOfOddLanes(IRBuilderBase &Builder, IntrinsicInst &Call) {
  Value *Lanes = Call.getArgOperand(0);
  auto *Vector = dyn_cast<FixedVectorType>(Lanes->getType());
  if (!Vector || Vector->getNumElements() % 2 == 0)
    return nullptr;
  Value *Product = Builder.CreateExtractElement(Lanes, uint64_t(0));
  for (uint64_t Lane : seq(1U, Vector->getNumElements()))
    Product =
        Builder.CreateMul(Product, Builder.CreateExtractElement(Lanes, Lane));
  return Product;
}

static bool restate(Instruction &I, const PassOptions &Options) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return I.isAtomic() &&
           isWorkaroundOn(Options, "cmpxchg-failure-ordering") &&
           mergeOrderings(I);
  IRBuilder<> Builder(Call);
  Value *New = nullptr;
  if (Call->getIntrinsicID() == Intrinsic::ldexp &&
      isWorkaroundOn(Options, "wide-ldexp-exponents"))
    New = withNarrowExponent(Builder, *Call);
  if (Call->getIntrinsicID() == Intrinsic::vector_reduce_mul &&
      isWorkaroundOn(Options, "odd-lane-products"))
    New = productOfOddLanes(Builder, *Call);
  if (!New)
    return false;
  Call->replaceAllUsesWith(New);
  Call->eraseFromParent();
  return true;
}

bool restateMisfoldedOperations(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    for (Instruction &I : make_early_inc_range(instructions(F)))
      Changed |= restate(I, Context.options());
    // The frontend's own optimiser may have inferred attributes already.
    Changed |= widenEffectsOfLock(F, Context.options());
  }
  return Changed;
}

} // namespace nvptxopt
