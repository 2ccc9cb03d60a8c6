#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_LARGEVALUES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_LARGEVALUES_H

#include "llvm/IR/DataLayout.h"

namespace nvptxopt {

/// Whether the back end turns a load of the type, with a store as its only
/// user, into a loop over bytes at the store.
inline bool isCopiedByLoop(llvm::Type *Ty, const llvm::DataLayout &Layout) {
  llvm::TypeSize Size = Layout.getTypeStoreSize(Ty);
  return Size.isFixed() && Size.getFixedValue() >= 128;
}

} // namespace nvptxopt

#endif
