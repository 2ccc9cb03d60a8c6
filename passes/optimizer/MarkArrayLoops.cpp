// An array lives in registers only if every index into it is a constant, and
// otherwise in local memory, which is as slow as global memory:
//
//   float acc[96];
//   for (int i = 0; i < 96; ++i) acc[i] += ...;
//
// LLVM's budget for full unrolling does not know what is at stake. This pass
// finds the loops that an array's indices depend on. If unrolling them makes
// all of its indices constant, it asks for that; if even one would stay, it
// asks for nothing, since the array would stay too.

#include "passes/optimizer/LoopFacts.h"
#include "passes/support/PassRequest.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

/// A thread has 255 registers, and needs some for its other work.
constexpr uint64_t MostArrayBytes = 768;
/// For one nest, before the address arithmetic folds away.
constexpr uint64_t MostUnrolledInstructions = 8192;
/// A loop that may end sooner keeps a test in each copy.
constexpr unsigned MostUncertainTrips = 32;

namespace {

/// Finds the loops that stand between one array and registers.
class IndexingLoops {
public:
  IndexingLoops(LoopInfo &Loops, ScalarEvolution &Scev)
      : Loops(Loops), Scev(Scev) {}

  /// Whether unrolling can free the array, at a bearable size.
  bool find(AllocaInst &Array);
  bool request() const;

private:
  bool addLoopOf(const PHINode &Phi);
  bool becomesConstant(Value &Index);
  bool acceptUse(const Use &Address, SmallVectorImpl<Value *> &Derived);
  uint64_t unrolledSize(const Loop &L) const;

  LoopInfo &Loops;
  ScalarEvolution &Scev;
  SmallMapVector<Loop *, unsigned, 8> Trips;
  SmallPtrSet<const Value *, 32> Seen;
};

} // namespace

bool IndexingLoops::addLoopOf(const PHINode &Phi) {
  Loop *L = Loops.getLoopFor(Phi.getParent());
  if (!L || L->getHeader() != Phi.getParent())
    return false;
  unsigned Count = Scev.getSmallConstantMaxTripCount(L);
  unsigned Asked = requestedUnrolling(*L);
  if (!Count || (hasUnrollTransformation(L) & TM_Disable) ||
      (Asked && Asked < Count) ||
      (Count > MostUncertainTrips && !Scev.getSmallConstantTripCount(L)))
    return false;
  Trips.insert({L, Count});
  return true;
}

bool IndexingLoops::becomesConstant(Value &Index) {
  SmallVector<Value *> Pending = {&Index};
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    if (isa<Constant>(V) || !Seen.insert(V).second)
      continue;
    auto *Phi = dyn_cast<PHINode>(V);
    if (isa<MinMaxIntrinsic>(V))
      append_range(Pending, cast<CallInst>(V)->args());
    else if (Phi ? addLoopOf(*Phi)
                 : isa<BinaryOperator, CastInst, ICmpInst, SelectInst>(V))
      append_range(Pending, cast<User>(V)->operands());
    else
      return false;
  }
  return true;
}

bool IndexingLoops::acceptUse(const Use &Address,
                              SmallVectorImpl<Value *> &Derived) {
  auto &I = *cast<Instruction>(Address.getUser());
  if (isa<GetElementPtrInst, PHINode>(I) && Seen.insert(&I).second)
    Derived.push_back(&I);
  if (auto *Element = dyn_cast<GetElementPtrInst>(&I))
    return all_of(Element->indices(),
                  [&](Value *Index) { return becomesConstant(*Index); });
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return addLoopOf(*Phi);
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return !Copy->isVolatile() && becomesConstant(*Copy->getLength());
  if (isa<LoadInst, StoreInst>(I))
    return getLoadStorePointerOperand(&I) == Address && !I.isVolatile();
  return I.isLifetimeStartOrEnd() || isa<ICmpInst>(I);
}

uint64_t IndexingLoops::unrolledSize(const Loop &L) const {
  uint64_t Size = sizeOf(L);
  for (const Loop *Inner : L)
    Size = SaturatingAdd(Size - sizeOf(*Inner), unrolledSize(*Inner));
  unsigned Copies = std::max(
      {1U, Trips.lookup(const_cast<Loop *>(&L)), requestedUnrolling(L)});
  return SaturatingMultiply<uint64_t>(Size, Copies);
}

bool IndexingLoops::find(AllocaInst &Array) {
  SmallVector<Value *> Derived = {&Array};
  while (!Derived.empty())
    for (const Use &Address : Derived.pop_back_val()->uses())
      if (!acceptUse(Address, Derived))
        return false;
  // Loops around these repeat them as often as earlier arrays have asked for.
  return all_of(Trips.keys(), [&](const Loop *L) {
    return unrolledSize(*L->getOutermostLoop()) -
               sizeOf(*L->getOutermostLoop()) <=
           MostUnrolledInstructions;
  });
}

bool IndexingLoops::request() const {
  bool Changed = false;
  for (auto [L, Count] : Trips)
    if (Count > 1 && !requestedUnrolling(*L)) {
      requestUnrolling(*L, Count);
      Changed = true;
    }
  return Changed;
}

namespace {

struct MarkArrayLoopsPass : PassInfoMixin<MarkArrayLoopsPass> {
  static StringRef name() { return "mark-array-loops"; }
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses);
};

} // namespace

PreservedAnalyses MarkArrayLoopsPass::run(Function &F,
                                          FunctionAnalysisManager &Analyses) {
  bool Changed = false;
  for (Instruction &I : F.front()) {
    auto *Array = dyn_cast<AllocaInst>(&I);
    if (!Array || F.hasOptSize())
      continue;
    std::optional<TypeSize> Bytes = Array->getAllocationSize(F.getDataLayout());
    if (!Bytes || Bytes->getKnownMinValue() > MostArrayBytes)
      continue;
    IndexingLoops Needed(Analyses.getResult<LoopAnalysis>(F),
                         Analyses.getResult<ScalarEvolutionAnalysis>(F));
    Changed |= Needed.find(*Array) && Needed.request();
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

void addMarkArrayLoops(FunctionPassManager &Passes, const PassRequest &) {
  Passes.addPass(MarkArrayLoopsPass());
}

} // namespace nvptxopt
