#ifndef NVPTX_OPT_PASSES_OPTIMIZER_LOOPCOURSE_H
#define NVPTX_OPT_PASSES_OPTIMIZER_LOOPCOURSE_H

#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace llvm {
class Loop;
class SCEV;
class ScalarEvolution;
} // namespace llvm

namespace nvptxopt {

/// How a loop that leaves only at its latch comes to its end. Either the number
/// of turns is cheap to work out ahead of it, or the loop is strided:
///
///   do { ...; Index += Stride; } while (Index < Bound);
///
/// What is said of a strided loop holds only where `hasRoomFor` is true.
class LoopCourse {
public:
  /// `L` must be in simplified form.
  static std::optional<LoopCourse> of(llvm::Loop &L,
                                      llvm::ScalarEvolution &Scev);

  bool isCounted() const { return LastTurn; }
  /// Whether the source allows the index to wrap, as `i += blockDim.x` does.
  bool mayWrap() const {
    return !isCounted() &&
           !llvm::cast<llvm::Instruction>(NextIndex)->hasNoSignedWrap();
  }
  /// The number of the last turn, from 0. The loop must be counted.
  const llvm::SCEV *lastTurn() const { return LastTurn; }
  /// A counted loop has a stride only if it has the strided form too.
  llvm::PHINode *index() const { return Index; }
  llvm::Value *stride() const { return Stride; }
  llvm::Value *bound() const { return Bound; }

  /// For a strided loop, emits the bound that the index must be below, as a
  /// signed number, for `Turns` more turns to run.
  llvm::Value *limitFor(unsigned Turns, llvm::IRBuilderBase &Builder) const;
  /// For a strided loop, emits a test that it starts below `Limit`, and that
  /// its index is never negative and never wraps. `Limit` is for at most
  /// `MostTurns`.
  llvm::Value *hasRoomFor(llvm::Value *Limit,
                          llvm::IRBuilderBase &Builder) const;
  static constexpr unsigned MostTurns = 8;

  llvm::Loop &loop() const { return *L; }
  llvm::ScalarEvolution &scev() const { return *Scev; }
  /// Whether `V` is the index's increment, and `hasRoomFor` keeps it from
  /// wrapping.
  bool isGuardedIncrement(const llvm::Value &V) const {
    return !isCounted() && &V == NextIndex;
  }

private:
  LoopCourse(llvm::Loop &L, llvm::ScalarEvolution &Scev) : L(&L), Scev(&Scev) {}
  bool matchStride();

  llvm::Loop *L;
  llvm::ScalarEvolution *Scev;
  const llvm::SCEV *LastTurn = nullptr;
  llvm::PHINode *Index = nullptr;
  llvm::Value *NextIndex = nullptr, *Stride = nullptr, *Bound = nullptr;
  bool IncludesBound = false;
};

} // namespace nvptxopt

#endif
