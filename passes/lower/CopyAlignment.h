#ifndef NVPTX_OPT_PASSES_LOWER_COPYALIGNMENT_H
#define NVPTX_OPT_PASSES_LOWER_COPYALIGNMENT_H

#include "llvm/Support/Alignment.h"

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace nvptxopt {

/// How far a pointer is aligned, or could be if its object were moved.
class PointerAlignment {
public:
  /// `Promised` is what an access through the pointer already says.
  PointerAlignment(llvm::Value &Pointer, llvm::MaybeAlign Promised,
                   const llvm::DataLayout &Layout);

  llvm::Align achievable() const;
  /// Aligns the object up to `Wanted`, as far as that helps the pointer, and
  /// returns the pointer's alignment.
  llvm::Align raiseTo(llvm::Align Wanted);

private:
  llvm::Value *Object;
  /// Of the pointer now, and of its offset from the object.
  llvm::Align Known, OfOffset;
};

} // namespace nvptxopt

#endif
