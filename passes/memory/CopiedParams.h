#ifndef NVPTX_OPT_PASSES_MEMORY_COPIEDPARAMS_H
#define NVPTX_OPT_PASSES_MEMORY_COPIEDPARAMS_H

#include "passes/memory/PassByAddress.h"

#include "llvm/ADT/DenseSet.h"

namespace nvptxopt {

/// The parameters that are, or are put into, a copy in local memory, which the
/// address of immutable memory would save.
class CopiedParams {
public:
  /// Call this for callees before their callers.
  void examine(llvm::Function &F);
  bool contains(const llvm::Function *F, unsigned Position) const {
    return Found.contains({F, Position});
  }

  /// Whether a copy with these words edited, made on entry, would be removed.
  bool toleratesEdits(const llvm::Argument &Param,
                      llvm::ArrayRef<PassedWord> Edited) const;

private:
  bool isCopiedThrough(const PointerUses &Uses, bool IsByval) const;
  int64_t narrowestIndexedLoad(const PointerUses &Uses) const;
  bool isSpilled(llvm::Value &V) const;
  bool isCopiedByCallee(const llvm::Use &Operand) const;

  using ParamKey = std::pair<const llvm::Function *, unsigned>;

  PointerWalker Walker;
  llvm::DenseSet<ParamKey> Found;
  /// The size in bytes of each parameter's narrowest load at a run-time index,
  /// or 0 if some use would keep a copy alive.
  llvm::DenseMap<ParamKey, int64_t> NarrowestIndexedLoad;
};

/// Whether someone is likely to look at `F`'s variables in a debugger.
bool isBuiltForDebugging(const llvm::Function &F);

} // namespace nvptxopt

#endif
