#ifndef NVPTX_OPT_PASSES_UTILS_BYVAL_H
#define NVPTX_OPT_PASSES_UTILS_BYVAL_H

#include "llvm/Support/Alignment.h"

namespace llvm {
class Argument;
class Function;
} // namespace llvm

namespace nvptxopt {

/// The alignment of a byval parameter, stated or implied.
llvm::Align alignmentOf(const llvm::Argument &Param);

/// Drops what attributes say against reading through `Param`.
void allowReading(llvm::Argument &Param);

} // namespace nvptxopt

#endif
