#ifndef NVPTX_OPT_PASSES_ANALYSIS_IDENTITYMAP_H
#define NVPTX_OPT_PASSES_ANALYSIS_IDENTITYMAP_H

#include "llvm/IR/ValueMap.h"

namespace nvptxopt {

struct KeepKeys : llvm::ValueMapConfig<const llvm::Value *> {
  enum { FollowRAUW = false };
};

/// Forgets a value that is erased, and does not follow one that is replaced.
template <class Mapped>
using IdentityMap = llvm::ValueMap<const llvm::Value *, Mapped, KeepKeys>;

} // namespace nvptxopt

#endif
