#ifndef NVPTX_OPT_TOOL_NVVM_LIBDEVICEINDEX_H
#define NVPTX_OPT_TOOL_NVVM_LIBDEVICEINDEX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace nvptxopt {

/// Bitcode with those of `Names` that the library defines, and all that they
/// use. The library stays open for the next call that brings the same bytes,
/// which saves time and does not change the result. Any thread may call this.
llvm::Expected<std::string> excerptOf(llvm::StringRef Libdevice,
                                      llvm::ArrayRef<std::string> Names);

} // namespace nvptxopt

#endif
