#include "passes/analysis/OffsetRanges.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

static constexpr int64_t Far = ByteRange::Far;

/// The products of `Values` and `Scale`. If they may wrap, only a range that is
/// closed at both ends says anything.
static ByteRange scaled(const ConstantRange &Values, const APInt &Scale,
                        bool MayWrap) {
  constexpr unsigned Wide = 128;
  if (Values.isEmptySet() || Values.getBitWidth() > Scale.getBitWidth())
    return ByteRange::all();
  ConstantRange Products =
      Values.signExtend(Wide).smul_sat(ConstantRange(Scale.sext(Wide)));
  APInt Least = Products.getSignedMin(), Most = Products.getSignedMax();
  int64_t Limit = std::min(Far - 1, maxIntN(Scale.getBitWidth()) / 2);
  bool ClosedBelow = Least.abs().ult(Limit);
  bool ClosedAbove = Most.abs().ult(Limit);
  if (MayWrap && !(ClosedBelow && ClosedAbove))
    return ByteRange::all();
  return {ClosedBelow ? Least.getSExtValue() : -Far,
          ClosedAbove ? Most.getSExtValue() + 1 : Far};
}

/// Scalar evolution knows masks and trip counts; value info knows branches.
static ConstantRange valuesOf(Value &Index, Instruction &At,
                              PassContext::FunctionAnalyses &Analyses) {
  Function &F = *At.getFunction();
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  ConstantRange Anywhere = Evolution.getSignedRange(Evolution.getSCEV(&Index));
  ConstantRange Here = Anywhere.intersectWith(
      Analyses.getResult<LazyValueAnalysis>(F).getConstantRange(
          &Index, &At, /*UndefAllowed=*/false),
      ConstantRange::Signed);
  // They disagree in dead code, where a clamped index must still look clamped.
  return Here.isEmptySet() ? Anywhere : Here;
}

ByteRange offsetsAfter(GetElementPtrInst &Step, ByteRange Before,
                       PassContext::FunctionAnalyses *Analyses) {
  const DataLayout &Layout = Step.getDataLayout();
  unsigned Width = Layout.getIndexTypeSizeInBits(Step.getType());
  SmallMapVector<Value *, APInt, 4> Indices;
  APInt Fixed(Width, 0);
  if (Width > 64 || !Step.collectOffset(Layout, Width, Indices, Fixed) ||
      (!Indices.empty() && !Analyses))
    return ByteRange::all();

  ByteRange Sum = Before + ByteRange::at(Fixed.getSExtValue());
  for (auto &[Index, Scale] : Indices) {
    ByteRange Term =
        scaled(valuesOf(*Index, Step, *Analyses), Scale, !Step.isInBounds());
    if (Step.isInBounds() && Step.hasNoUnsignedWrap() && Term.End > 0)
      Term.Begin = std::max<int64_t>(Term.Begin, 0);
    Sum = Sum + Term;
  }
  bool MayWrap = Width < 64 && !Step.isInBounds() &&
                 !ByteRange{minIntN(Width), maxIntN(Width)}.contains(Sum);
  return MayWrap ? ByteRange::all() : Sum;
}

ByteRange offsetsOfPhi(Instruction &Phi, Value &Object,
                       PassContext::FunctionAnalyses &Analyses) {
  auto &Evolution =
      Analyses.getResult<ScalarEvolutionAnalysis>(*Phi.getFunction());
  const SCEV *Pointer = Evolution.getSCEV(&Phi);
  if (Evolution.getPointerBase(Pointer) != Evolution.getSCEV(&Object))
    return ByteRange::all();
  ConstantRange Offsets =
      Evolution.getSignedRange(Evolution.removePointerBase(Pointer));
  return scaled(Offsets, APInt(64, 1), /*MayWrap=*/true);
}

void forgetOffsets(Function &F, PassContext::FunctionAnalyses &Analyses) {
  PreservedAnalyses Kept = PreservedAnalyses::all();
  Kept.abandon<ScalarEvolutionAnalysis>();
  Kept.abandon<LazyValueAnalysis>();
  Analyses.invalidate(F, Kept);
}

int64_t offsetOfMember(Type *Aggregate, ArrayRef<unsigned> Path,
                       const DataLayout &Layout) {
  auto Index = [&](unsigned Number) {
    return ConstantInt::get(Type::getInt32Ty(Aggregate->getContext()), Number);
  };
  SmallVector<Value *> Indices = {Index(0)};
  append_range(Indices, map_range(Path, Index));
  return Layout.getIndexedOffsetInType(Aggregate, Indices);
}

} // namespace nvptxopt
