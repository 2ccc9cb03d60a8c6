#ifndef NVPTX_OPT_PASSES_ANALYSIS_USEWALK_H
#define NVPTX_OPT_PASSES_ANALYSIS_USEWALK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/User.h"

namespace nvptxopt {

/// The pointers that are derived from some roots, and what uses them.
struct UseWalk {
  /// Maps each pointer to the one that it was first reached from, which comes
  /// before it. The roots come first, and map to null.
  llvm::MapVector<llvm::Value *, llvm::Value *> Pointers;
  /// The uses of those pointers that the walk did not follow.
  llvm::SmallVector<llvm::Use *> Uses;
};

/// Says whether a use makes its user another pointer to follow.
using UseFilter = llvm::function_ref<bool(const llvm::Use &)>;

/// Whether the user is a scalar pointer that has the operand's provenance: a
/// GEP, cast, phi, select, freeze or invariant.group intrinsic.
bool derivesPointer(const llvm::Use &Operand);

/// A filter that follows just these kinds of user.
template <typename... Kinds> bool isUsedBy(const llvm::Use &Operand) {
  return llvm::isa<Kinds...>(Operand.getUser());
}

/// Follows def-use edges breadth first, through constant expressions too, and
/// visits each pointer once. PointerWalker adds offsets and looks into callees.
UseWalk walkUses(llvm::ArrayRef<const llvm::Value *> Roots,
                 UseFilter Follows = derivesPointer);

} // namespace nvptxopt

#endif
