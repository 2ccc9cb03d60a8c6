#ifndef NVPTX_OPT_PASSES_OPTIMIZER_LOOPGUARD_H
#define NVPTX_OPT_PASSES_OPTIMIZER_LOOPGUARD_H

#include "passes/optimizer/LoopCourse.h"
#include "passes/optimizer/Progression.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace nvptxopt {

/// Emits the tests that let a `FastLoop` run, at the end of a loop's preheader.
class LoopGuard : public llvm::IRBuilder<> {
public:
  LoopGuard(llvm::Loop &L, llvm::ScalarEvolution &Scev)
      : IRBuilder(L.getLoopPreheader()->getTerminator()),
        Expander(Scev, "fast") {}

  llvm::Value *expand(const llvm::SCEV *Invariant) {
    return Expander.expandCodeFor(Invariant, nullptr, GetInsertPoint());
  }
  /// The loop may never use an operand that is poison, so the test is frozen.
  void require(llvm::Value *Test) {
    if (Test != getTrue())
      Holds = CreateAnd(CreateFreeze(Test), Holds);
  }
  /// Requires that the 64-bit `V`, as an unsigned number, needs only `Bits`
  /// bits.
  void requireFits(llvm::Value *V, unsigned Bits) {
    require(CreateICmpULT(V, getInt64(uint64_t(1) << Bits)));
  }
  void requireSignedWord(llvm::Value *V) {
    requireFits(CreateAdd(V, getInt64(uint64_t(1) << 31)), 32);
  }
  /// The last turn of a counted loop in 64 bits, required to need only 32.
  llvm::Value *shortLastTurn(const LoopCourse &Course) {
    llvm::Value *Last = CreateZExt(expand(Course.lastTurn()), getInt64Ty());
    requireFits(Last, 32);
    return Last;
  }
  /// Requires what the walk assumes.
  void requireNoWrap(const Walk &Values, const LoopCourse &Course) {
    for (const NarrowIndex &Index : Values.Assumed) {
      // This cannot wrap, and all values lie between it and the first.
      llvm::Value *Start = expand(Index.Start), *Step = expand(Index.Step);
      llvm::Value *Last =
          CreateAdd(Start, CreateMul(Step, shortLastTurn(Course)));
      if (Index.IsSigned)
        requireSignedWord(Last);
      else
        requireFits(Last, 32);
    }
  }
  /// The tests so far, which are then forgotten. What follows may be left out
  /// where they fail.
  llvm::Instruction *endStage() {
    return Insert(new llvm::FreezeInst(std::exchange(Holds, getTrue())));
  }
  llvm::Value *condition() const { return Holds; }

private:
  llvm::SCEVExpander Expander;
  llvm::Value *Holds = getTrue();
};

} // namespace nvptxopt

#endif
