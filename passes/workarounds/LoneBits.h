#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_LONEBITS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_LONEBITS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Type.h"

namespace nvptxopt {

/// Whether the type has 129, 257 or such a number of bits, or is an aggregate
/// with one. The back end splits a wide store in halves, and fails on a half of
/// one bit.
inline bool holdsLoneBit(const llvm::Type *Ty) {
  if (Ty->isAggregateType())
    return llvm::any_of(Ty->subtypes(), holdsLoneBit);
  llvm::TypeSize Bits = Ty->getPrimitiveSizeInBits();
  return Bits.isFixed() && Bits.getFixedValue() > 1 &&
         Bits.getFixedValue() % 128 == 1;
}

} // namespace nvptxopt

#endif
