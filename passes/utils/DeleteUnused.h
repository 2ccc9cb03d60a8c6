#ifndef NVPTX_OPT_PASSES_UTILS_DELETEUNUSED_H
#define NVPTX_OPT_PASSES_UTILS_DELETEUNUSED_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Instruction;
} // namespace llvm

namespace nvptxopt {

/// Deletes those of `Steps` that only the deleted ones use, cycles included.
void deleteUnused(llvm::ArrayRef<llvm::Instruction *> Steps);

} // namespace nvptxopt

#endif
