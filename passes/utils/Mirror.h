#ifndef NVPTX_OPT_PASSES_UTILS_MIRROR_H
#define NVPTX_OPT_PASSES_UTILS_MIRROR_H

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Repeats the selects and phis that choose among some values, so that they
/// choose among stand-ins for those values.
class Mirror {
public:
  /// Gives a value's stand-in, or null to look further: into a select or a phi,
  /// or else at the first operand, as of a cast.
  using Leaf =
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *)>;

  Mirror(llvm::Type *Ty, Leaf StandIn) : Ty(Ty), StandIn(std::move(StandIn)) {}

  /// The stand-in for whatever `V` is when `Before` runs.
  llvm::Value *valueFor(llvm::Value *V, llvm::Instruction *Before);

private:
  llvm::Value *start(llvm::Value *V, llvm::Instruction *Before);
  llvm::Value *startChoice(llvm::Instruction *Choice);
  void finish(llvm::Instruction *Choice);

  llvm::Type *Ty;
  Leaf StandIn;
  llvm::DenseMap<llvm::Instruction *, llvm::Instruction *> Mirrored;
  llvm::SmallVector<llvm::Instruction *> Unfinished;
};

} // namespace nvptxopt

#endif
