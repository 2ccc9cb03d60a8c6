// The back end moves a parameter field by field. These find the types for which
// that is not the same as moving their bytes, and a stand-in for which it is.

#ifndef NVPTX_OPT_PASSES_UTILS_WORDS_H
#define NVPTX_OPT_PASSES_UTILS_WORDS_H

#include "llvm/IR/DataLayout.h"

namespace nvptxopt {

inline bool isOddWidth(unsigned Bits) {
  return Bits < 8 || !llvm::isPowerOf2_32(Bits);
}

/// Whether the type, which may be null, has a fixed size other than zero.
inline bool hasWords(const llvm::Type *Ty) {
  return Ty && !Ty->isScalableTy() && !Ty->isEmptyTy();
}

/// Whether a field or lane, at any depth, is an integer of odd width.
bool holdsOddInteger(const llvm::Type *Ty);

/// Whether any of the `Size` bytes at `Offset` lies in the type but in none of
/// its fields.
bool overlapsPadding(llvm::Type *Ty, int64_t Offset, uint64_t Size,
                     const llvm::DataLayout &Layout);

/// Whether moving the fields of the type moves all of its bits.
bool isDense(llvm::Type *Ty, const llvm::DataLayout &Layout);

/// A dense array with the size and the alignment of the type.
llvm::Type *wordsFor(llvm::Type *Ty, const llvm::DataLayout &Layout);

} // namespace nvptxopt

#endif
