#ifndef NVPTX_OPT_PASSES_ANALYSIS_INSTRUCTIONORDER_H
#define NVPTX_OPT_PASSES_ANALYSIS_INSTRUCTIONORDER_H

#include "passes/analysis/IdentityMap.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instruction.h"

namespace nvptxopt {

/// Orders the instructions of a block while others are added and erased; none
/// may be moved. LLVM's own query numbers the whole block again after each
/// insertion. Here a newcomer is placed by the next one that has a number.
class InstructionOrder {
public:
  /// Both must be in the same block.
  bool comesBefore(const llvm::Instruction &A, const llvm::Instruction &B);

private:
  std::pair<int64_t, int64_t> placeOf(const llvm::Instruction &I) const;

  llvm::DenseSet<const llvm::BasicBlock *> Numbered;
  IdentityMap<int64_t> Numbers;
};

} // namespace nvptxopt

#endif
