#ifndef NVPTX_OPT_PASSES_UTILS_MIRROR_H
#define NVPTX_OPT_PASSES_UTILS_MIRROR_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Repeats the selects and phis that choose among some values, so that they
/// choose among stand-ins for those values. If the stand-ins are pointers, GEPs
/// are repeated too.
///
///   %p = select i1 %c, ptr @a, ptr @b
///   %m = select i1 %c, i64 %a.standin, i64 %b.standin   ; added
class Mirror {
public:
  /// Gives a value's stand-in, or null to look further: into an instruction
  /// that is repeated, or else at the first operand, as of a cast.
  using Leaf =
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *)>;

  /// `Ty` is the type of the stand-ins.
  Mirror(llvm::Type *Ty, Leaf StandIn) : Ty(Ty), StandIn(std::move(StandIn)) {}

  /// The stand-in for whatever `V` is when `Before` runs.
  llvm::Value *valueFor(llvm::Value *V, llvm::Instruction *Before);

  /// Repeats `Step`, but leaves asking for its operands' stand-ins to `finish`.
  llvm::Instruction *start(llvm::Instruction &Step);
  void finish();

  /// Maps each instruction that was repeated to its copy.
  const auto &copies() const { return Copies; }

private:
  bool isRepeated(const llvm::Value &V) const;
  llvm::Value *find(llvm::Value *V, llvm::Instruction *Before);
  void finishPhi(llvm::PHINode &Copy);

  llvm::Type *Ty;
  Leaf StandIn;
  llvm::MapVector<llvm::Instruction *, llvm::Instruction *> Copies;
  /// The copies that still have the operands of their originals.
  llvm::SmallVector<llvm::Instruction *> Unfinished;
};

} // namespace nvptxopt

#endif
