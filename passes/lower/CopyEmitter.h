#ifndef NVPTX_OPT_PASSES_LOWER_COPYEMITTER_H
#define NVPTX_OPT_PASSES_LOWER_COPYEMITTER_H

#include "llvm/Support/Alignment.h"

namespace llvm {
class MemIntrinsic;
} // namespace llvm

namespace nvptxopt {

/// The order in which bytes must be moved so that none is overwritten unread.
enum class CopyOrder { Ascending, Descending, DecidedAtRunTime };

struct CopyPlan {
  /// For a memset, the two are the same.
  llvm::Align Dest, Source;
  /// Bytes in one load or store. The back end splits those on a side that is
  /// aligned to less.
  llvm::Align Width;
  CopyOrder Order = CopyOrder::Ascending;
};

/// Replaces a memcpy, memmove or memset by loads and stores. Unless the order
/// is decided at run time, the source is used only by offsets and loads, which
/// is what lets the back end read a kernel parameter in place.
void emitCopy(llvm::MemIntrinsic &Copy, const CopyPlan &Plan);

/// Whether the source is a byval parameter. PTX has no volatile read of one,
/// and nothing but the thread itself could change it.
bool readsParameter(const llvm::MemIntrinsic &Copy);

} // namespace nvptxopt

#endif
