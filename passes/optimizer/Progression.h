#ifndef NVPTX_OPT_PASSES_OPTIMIZER_PROGRESSION_H
#define NVPTX_OPT_PASSES_OPTIMIZER_PROGRESSION_H

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace llvm {
class SCEV;
class Value;
} // namespace llvm

namespace nvptxopt {

class LoopCourse;

/// `Start + k * Step` in turn k of a loop. Both are invariant.
struct Progression {
  const llvm::SCEV *Start, *Step;
};

/// A 32-bit index that is extended to 64 bits, and that nothing keeps from
/// wrapping. Its step is signed.
struct NarrowIndex : Progression {
  bool IsSigned;
};

/// What a value is in each turn, unless it is poison or one of `Assumed` wraps.
struct Walk : Progression {
  llvm::SmallVector<NarrowIndex, 1> Assumed;
};

/// `V` is a pointer, or an integer as wide as a pointer's index. Only in a
/// counted loop is anything assumed.
std::optional<Walk> walkOf(llvm::Value &V, const LoopCourse &Course);

} // namespace nvptxopt

#endif
