// A GPU has no integer divider: a 32-bit division is about twenty instructions.
// If the divisor d is the same in each turn of a loop, one division ahead of
// the loop leaves a multiplication and a correction in it:
//
//   m = (2^32 - 1) / d                ahead of the loop
//   q = (n * m) >> 32;  r = n - q * d;  if (r >= d) { q += 1; r -= d; }
//
// Since m * d >= 2^32 - d, the estimate n * m / 2^32 is short of n / d by less
// than 1, so one correction is enough. Signed operands are divided by
// magnitude.

#include "passes/optimizer/LoopFacts.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace nvptxopt {

/// LLVM freezes the divisor beside a quotient that it derives a remainder from.
/// Frozen poison may be zero, so a division by it is undefined anyway.
static Value *divisorOf(const Instruction &Division) {
  Value *Divisor = Division.getOperand(1);
  auto *Frozen = dyn_cast<FreezeInst>(Divisor);
  return Frozen ? Frozen->getOperand(0) : Divisor;
}

/// The loop ahead of which the work may be done, or null. A division that only
/// some turns reach, or that an inner loop follows, may be too rare to pay for
/// the registers.
static Loop *loopToLeave(const Instruction &Division, const LoopInfo &Loops,
                         const DominatorTree &Dominators) {
  Loop *L = Loops.getLoopFor(Division.getParent());
  const Value *Divisor = divisorOf(Division);
  if (!L || !L->isInnermost() || !L->isLoopInvariant(Divisor) ||
      L->isLoopInvariant(Division.getOperand(0)) || !L->getLoopLatch() ||
      !Dominators.dominates(Division.getParent(), L->getLoopLatch()))
    return nullptr;
  if (closesRemainder(*L->getLoopLatch()->getTerminator()))
    return nullptr;
  return L;
}

static void divideByReciprocal(Instruction &Division, BasicBlock &Preheader) {
  unsigned Opcode = Division.getOpcode();
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  bool IsQuotient = Opcode == Instruction::SDiv || Opcode == Instruction::UDiv;
  IRBuilder<> Builder(Preheader.getTerminator());
  auto Magnitude = [&](Value *V) {
    return IsSigned ? Builder.CreateBinaryIntrinsic(Intrinsic::abs, V,
                                                    Builder.getFalse())
                    : V;
  };
  // The divisor may be zero or poison if the loop never gets to divide.
  Value *Divisor = Builder.CreateFreeze(divisorOf(Division));
  Value *D = Magnitude(Divisor);
  Value *Reciprocal = Builder.CreateUDiv(
      Builder.getInt32(UINT32_MAX),
      Builder.CreateBinaryIntrinsic(Intrinsic::umax, D, Builder.getInt32(1)),
      "reciprocal");

  Builder.SetInsertPoint(&Division);
  Value *Dividend = Builder.CreateFreeze(Division.getOperand(0));
  Value *N = Magnitude(Dividend);
  Value *WideN = Builder.CreateZExt(N, Builder.getInt64Ty());
  Value *Product = Builder.CreateMul(
      WideN, Builder.CreateZExt(Reciprocal, WideN->getType()));
  Value *Estimate =
      Builder.CreateTrunc(Builder.CreateLShr(Product, 32), N->getType());
  Value *Rest = Builder.CreateSub(N, Builder.CreateMul(Estimate, D));
  Value *IsShort = Builder.CreateICmpUGE(Rest, D);
  Value *Result =
      IsQuotient
          ? Builder.CreateSelect(
                IsShort, Builder.CreateAdd(Estimate, Builder.getInt32(1)),
                Estimate)
          : Builder.CreateSelect(IsShort, Builder.CreateSub(Rest, D), Rest);
  if (IsSigned) {
    Value *IsNegative = Builder.CreateIsNeg(
        IsQuotient ? Builder.CreateXor(Dividend, Divisor) : Dividend);
    Result =
        Builder.CreateSelect(IsNegative, Builder.CreateNeg(Result), Result);
  }
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}

PreservedAnalyses hoistDivisors(Function &F,
                                FunctionAnalysisManager &Analyses) {
  SmallVector<Instruction *> Divisions;
  for (Instruction &I : instructions(F))
    if (I.isIntDivRem() && I.getType()->isIntegerTy(32) &&
        !isa<Constant>(I.getOperand(1)))
      Divisions.push_back(&I);
  if (Divisions.empty() || F.hasOptSize())
    return PreservedAnalyses::all();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  bool Changed = false;
  for (Instruction *Division : Divisions) {
    Loop *L = loopToLeave(*Division, Loops, Dominators);
    if (!L || (!L->getLoopPreheader() &&
               !InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr,
                                       /*PreserveLCSSA=*/false)))
      continue;
    divideByReciprocal(*Division, *L->getLoopPreheader());
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace nvptxopt
