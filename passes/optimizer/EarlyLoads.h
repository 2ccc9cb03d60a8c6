#ifndef NVPTX_OPT_PASSES_OPTIMIZER_EARLYLOADS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_EARLYLOADS_H

#include "passes/optimizer/Streams.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class AAResults;
class DominatorTree;
} // namespace llvm

namespace nvptxopt {

class LoopGuard;

/// The loads that could start at the top of a group of turns, if the stores of
/// that group did not reach them. Otherwise each waits for the store before it,
/// however far the loop is unrolled:
///
///   for (i = first; i < n; i += stride) y[i] = f(x[i]);
class EarlyLoads {
public:
  /// Marks such loads in `Streams`. The loop must hold no other cycle, and its
  /// instructions must all return.
  EarlyLoads(llvm::MutableArrayRef<Stream> Streams, unsigned Turns,
             const LoopCourse &Course, llvm::AAResults &Aliases,
             const llvm::DominatorTree &Dominators);

  void requireNoOverlap(LoopGuard &Guard) const;

  /// Holds if `Distance` is at least `Width`, as unsigned numbers.
  struct Test {
    const llvm::SCEV *Distance, *Width;
    /// The streams' step, which must not be negative unless it is constant.
    const llvm::SCEV *Step;
  };

private:
  llvm::SmallVector<Test, 2> Tests;
};

} // namespace nvptxopt

#endif
