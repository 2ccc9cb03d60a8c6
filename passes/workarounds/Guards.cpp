#include "passes/workarounds/Guards.h"
#include "passes/utils/Byval.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/FunctionAttrs.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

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

/// Loads each member on its own where an aggregate has misaligned members.
/// instcombine would load such a member with its type's natural alignment.
static void splitPackedLoads(Function &F) {
  // The back end takes minutes over values that are larger.
  constexpr uint64_t MostBytes = 1 << 14;
  const DataLayout &Layout = F.getDataLayout();
  SmallVector<LoadInst *> Pending;
  auto Consider = [&](Instruction &I) {
    auto *Load = dyn_cast<LoadInst>(&I);
    if (Load && Load->getType()->isAggregateType() && Load->isSimple() &&
        !Load->getType()->isScalableTy() &&
        Layout.getTypeAllocSize(Load->getType()) <= MostBytes &&
        isMisaligned(Load->getType(), Load->getAlign(), Layout))
      Pending.push_back(Load);
  };
  for (Instruction &I : instructions(F))
    Consider(I);

  while (!Pending.empty()) {
    LoadInst *Whole = Pending.pop_back_val();
    Type *Loaded = Whole->getType();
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
}

/// The inliner acts on attributes as soon as they are inferred, and LLVM's own
/// pipelines have no place for a pass in between.
static void correctAttributes(StringRef Pass, const Any &Unit,
                              const PreservedAnalyses &Preserved) {
  if (Pass == PostOrderFunctionAttrsPass::name())
    for (LazyCallGraph::Node &Member :
         *any_cast<const LazyCallGraph::SCC *>(Unit))
      keepByvalCopiesWhenInlined(Member.getFunction());
  // A recursive call that became a loop writes the byval parameters.
  if (Pass == TailCallElimPass::name() && !Preserved.areAllPreserved())
    for (Argument &Param :
         const_cast<Function *>(any_cast<const Function *>(Unit))->args())
      if (Param.hasByValAttr())
        Param.removeAttr(Attribute::ReadNone);
}

/// vector-combine reaches a lane in memory as if it were an array's element,
/// which for lanes such as i24 is further along.
static bool isSafeToRun(StringRef Pass, const Any &Unit) {
  return Pass != VectorCombinePass::name() ||
         none_of(instructions(*any_cast<const Function *>(Unit)),
                 [](const Instruction &I) {
                   if (!isa<LoadInst>(I) || !I.getType()->isVectorTy())
                     return false;
                   Type *Lane = I.getType()->getScalarType();
                   return I.getDataLayout().getTypeStoreSize(Lane) !=
                          I.getDataLayout().getTypeAllocSize(Lane);
                 });
}

void guardAgainstOptimizer(PassBuilder &Builder, Module &M) {
  for (Function &F : M) {
    keepByvalCopiesWhenInlined(F);
    splitPackedLoads(F);
  }
  PassInstrumentationCallbacks &Callbacks =
      *Builder.getPassInstrumentationCallbacks();
  Callbacks.registerShouldRunOptionalPassCallback(isSafeToRun);
  Callbacks.registerAfterPassCallback(correctAttributes);
}

} // namespace nvptxopt
