#ifndef NVPTX_OPT_PASSES_LINK_READER_LAYOUTCHANGE_H
#define NVPTX_OPT_PASSES_LINK_READER_LAYOUTCHANGE_H

#include "llvm/Support/Error.h"

namespace llvm {
class DataLayout;
class Module;
} // namespace llvm

namespace nvptxopt {

/// Refuses a module for `Old` that would keep other bytes in memory under
/// `New`, even after `changeLayout`.
llvm::Error checkLayoutChange(const llvm::Module &M,
                              const llvm::DataLayout &Old,
                              const llvm::DataLayout &New);

/// Gives `M` the layout `New`. Its addresses and stack slots keep the offsets
/// and sizes that they had under `Old`.
void changeLayout(llvm::Module &M, const llvm::DataLayout &Old,
                  const llvm::DataLayout &New);

} // namespace nvptxopt

#endif
