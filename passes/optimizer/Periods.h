#ifndef NVPTX_OPT_PASSES_OPTIMIZER_PERIODS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_PERIODS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ValueHandle.h"

#include <optional>

namespace llvm {
class Instruction;
class Loop;
class PHINode;
class ScalarEvolution;
} // namespace llvm

namespace nvptxopt {

/// Some integers of one loop that start from a constant and repeat after a few
/// turns: a counter's remainder such as `i % 5` or `i & 1`, or a variable such
/// as that of `side ^= 1`.
class PeriodicValues {
public:
  /// `L` must be in simplified form.
  PeriodicValues(llvm::Loop &L, llvm::ScalarEvolution &Scev)
      : L(&L), Scev(&Scev) {}

  /// Includes `V` if it is such an integer, and the period stays short.
  bool add(llvm::Instruction &V);
  /// The turns after which all that were included repeat.
  unsigned period() const { return Period; }
  /// Restates them all in terms of phis of the header, and returns those.
  llvm::SmallVector<llvm::WeakVH> restateAsPhis();

private:
  /// In turn t, the value is `(Start + t * Step) % Modulus`.
  struct Remainder {
    uint64_t Start, Step, Modulus;
  };

  std::optional<Remainder> asRemainder(llvm::Instruction &V) const;
  unsigned periodOf(llvm::PHINode &Phi) const;

  llvm::Loop *L;
  llvm::ScalarEvolution *Scev;
  unsigned Period = 1;
  llvm::SmallMapVector<llvm::Instruction *, Remainder, 8> Remainders;
  llvm::SmallSetVector<llvm::PHINode *, 2> Variables;
};

} // namespace nvptxopt

#endif
