#ifndef NVPTX_OPT_PASSES_MEMORY_POINTERREBUILDER_H
#define NVPTX_OPT_PASSES_MEMORY_POINTERREBUILDER_H

#include "passes/utils/Mirror.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Repeats the address arithmetic of accesses (steps, phis and selects) on
/// other roots in one function, so that a pointer is converted once and not at
/// each access. Other users keep the old pointers.
class PointerRebuilder {
public:
  /// Gives the replacement of a root; the builder stands just after the root.
  using RootRule = std::function<llvm::Value *(llvm::IRBuilderBase &Builder,
                                               llvm::Value &Root)>;

  /// By default, roots are converted to `Space`.
  PointerRebuilder(llvm::Function &F, unsigned Space, RootRule Rule = nullptr);
  PointerRebuilder(const PointerRebuilder &) = delete;

  /// The roots that `Pointer` is computed from.
  llvm::SmallVector<llvm::Value *> rootsOf(llvm::Value &Pointer) const;
  /// `Operand` is one of the addresses of an access.
  void rebuild(llvm::Use &Operand);
  /// Deletes the old arithmetic that nothing needs any more. This comes last.
  void finish();

private:
  bool isStep(const llvm::Value &Pointer) const;
  llvm::Value *standInFor(llvm::Value &Pointer);
  llvm::Value *replaceRoot(llvm::Value &Root);

  llvm::Function &F;
  llvm::PointerType *NewType;
  RootRule Rule;
  llvm::MapVector<llvm::Value *, llvm::Value *> Roots;
  Mirror Steps;
};

/// The same generic pointer, whose origin the back end cannot see.
llvm::Value *hideOrigin(llvm::IRBuilderBase &Builder, llvm::Value &Pointer);

} // namespace nvptxopt

#endif
