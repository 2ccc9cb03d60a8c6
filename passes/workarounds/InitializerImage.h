#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_INITIALIZERIMAGE_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_INITIALIZERIMAGE_H

#include "llvm/Support/Error.h"

namespace llvm {
class Constant;
class DataLayout;
} // namespace llvm

namespace nvptxopt {

/// Whether a pointer or integer is an address that PTX can hold, in a spelling
/// that the printer knows.
bool isPrintableAddress(llvm::Constant &Value, const llvm::DataLayout &Layout);

/// The memory that `Value` fills, as bytes and printable addresses only. The
/// error completes the sentence "the initial value ...".
llvm::Expected<llvm::Constant *> memoryImageOf(llvm::Constant &Value,
                                               const llvm::DataLayout &Layout);

} // namespace nvptxopt

#endif
