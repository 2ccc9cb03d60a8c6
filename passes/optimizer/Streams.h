#ifndef NVPTX_OPT_PASSES_OPTIMIZER_STREAMS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_STREAMS_H

#include "passes/optimizer/Progression.h"

#include "llvm/ADT/APInt.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace nvptxopt {

class FastLoop;
class LoopGuard;

/// Global accesses at fixed distances from a pointer that advances in each
/// turn.
struct Stream {
  struct Access {
    llvm::Instruction *Original;
    llvm::APInt Distance;
    /// Whether this load starts at the top of a group, for all of its turns.
    bool IsEarly = false;
  };

  Walk Path;
  llvm::SmallVector<Access, 2> Accesses;
  /// The path's values ahead of the loop, once they have been emitted.
  llvm::Value *Start = nullptr, *Step = nullptr;
};

/// Gives none if they would take too many registers.
llvm::SmallVector<Stream, 2> streamsOf(const LoopCourse &Course);

/// Emits the path's values, and the tests that they rely on.
void prepare(Stream &Pointer, LoopGuard &Guard, const LoopCourse &Course);

/// Makes the copy's accesses use the stream's pointer.
void advance(FastLoop &Fast, const Stream &Pointer);

} // namespace nvptxopt

#endif
