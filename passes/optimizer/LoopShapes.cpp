#include "passes/optimizer/LoopShapes.h"
#include "passes/optimizer/LoopFacts.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace nvptxopt {

using namespace PatternMatch;

static SmallVector<std::pair<BasicBlock *, BasicBlock *>>
backEdgesOf(Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Found;
  FindFunctionBackedges(F, Found);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Edges;
  for (auto [Latch, Header] : Found)
    Edges.emplace_back(const_cast<BasicBlock *>(Latch),
                       const_cast<BasicBlock *>(Header));
  return Edges;
}

bool branchBackOnTrue(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
    if (!Branch || !Branch->isConditional() ||
        Branch->getSuccessor(0) == Header)
      continue;
    auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
    if (!Test || !Test->hasOneUse())
      continue;
    Test->setPredicate(Test->getInversePredicate());
    Branch->swapSuccessors();
    Changed = true;
  }
  return Changed;
}

static bool advancesTwiceByAStride(Value *Next) {
  Value *Stride = nullptr, *Before = nullptr;
  return match(Next, m_PtrAdd(m_Value(Before), m_Value(Stride))) &&
         !isa<Constant>(Stride) &&
         match(Before, m_PtrAdd(m_Value(), m_Specific(Stride)));
}

/// Returns null unless `Stride` is a 32-bit number times a power of two.
static Value *emitWideProduct(Instruction &Stride, Instruction &Place) {
  constexpr unsigned MostShift = 16;
  const DataLayout &Layout = Stride.getDataLayout();
  if (!Stride.getType()->isIntegerTy(64) || Stride.isTerminator())
    return nullptr;
  KnownBits Known = computeKnownBits(&Stride, Layout);
  unsigned Shift = std::min(Known.countMinTrailingZeros(), MostShift);
  bool IsSigned = Known.countMaxActiveBits() > 32 + Shift;
  if (!Shift ||
      (IsSigned && ComputeMaxSignificantBits(&Stride, Layout) > 32 + Shift))
    return nullptr;
  // In the stride's block, instruction selection cancels the two shifts.
  IRBuilder<> Builder(Stride.getParent(), *Stride.getInsertionPointAfterDef());
  Value *Factor = Builder.CreateTrunc(Builder.CreateLShr(&Stride, Shift),
                                      Builder.getInt32Ty());
  Builder.SetInsertPoint(&Place);
  std::string Text =
      formatv("mul.wide.{0}32 $0, $1, {1};", IsSigned ? 's' : 'u', 1U << Shift);
  return Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Stride.getType(), Factor->getType(), false), Text,
          "=l,r", /*hasSideEffects=*/false),
      Factor);
}

/// ptxas adds a stride in one instruction only if it is a `mul.wide` that
/// serves nothing else. The back end shares no assembly with other code.
static void giveOwnProduct(Value *Next) {
  auto *Stride = dyn_cast<Instruction>(cast<User>(Next)->getOperand(1));
  if (!Stride)
    return;
  SmallVector<Instruction *, 8> Steps;
  for (Value *Before = nullptr;
       match(Next, m_PtrAdd(m_Value(Before), m_Specific(Stride)));
       Next = Before)
    Steps.push_back(cast<Instruction>(Next));
  if (Value *Product = emitWideProduct(*Stride, *Steps.back()))
    for (Instruction *Step : Steps)
      Step->setOperand(1, Product);
}

static bool indexesManyArrays(PHINode &Counter) {
  constexpr unsigned ManyArrays = 8;
  SmallVector<Value *, 4> Indices{&Counter};
  copy_if(Counter.users(), std::back_inserter(Indices), IsaPred<CastInst>);
  SmallPtrSet<Value *, 8> Arrays;
  for (Value *Index : Indices)
    for (User *Each : Index->users())
      if (auto *Address = dyn_cast<GetElementPtrInst>(Each);
          Address && Address->getPointerOperand() != Index)
        Arrays.insert(Address->getPointerOperand());
  return Arrays.size() >= ManyArrays;
}

bool StrengthReductionShield::raise(Function &F) {
  bool Changed = false;
  for (auto [Latch, Header] : backEdgesOf(F)) {
    if (!closesRemainder(*Latch->getTerminator()) &&
        none_of(Header->phis(), [Latch](PHINode &Phi) {
          return advancesTwiceByAStride(Phi.getIncomingValueForBlock(Latch)) ||
                 (Latch == Phi.getParent() && indexesManyArrays(Phi));
        }))
      continue;
    for (PHINode &Phi : Header->phis()) {
      if (!Phi.getType()->isIntOrPtrTy())
        continue;
      if (Value *Next = Phi.getIncomingValueForBlock(Latch);
          advancesTwiceByAStride(Next))
        giveOwnProduct(Next);
      auto *Hidden = new FreezeInst(&Phi, "", Header->getFirstInsertionPt());
      Phi.replaceUsesWithIf(
          Hidden, [&](Use &Each) { return Each.getUser() != Hidden; });
      Freezes.emplace_back(Hidden);
      Changed = true;
    }
  }
  return Changed;
}

bool StrengthReductionShield::lower([[maybe_unused]] Function &F) {
  bool Changed = !Freezes.empty();
  for (Value *Left : std::exchange(Freezes, {}))
    if (auto *Hidden = cast_or_null<FreezeInst>(Left)) {
      assert(Hidden->getFunction() == &F &&
             "functions pass through one by one");
      Hidden->replaceAllUsesWith(Hidden->getOperand(0));
      Hidden->eraseFromParent();
    }
  return Changed;
}

} // namespace nvptxopt
