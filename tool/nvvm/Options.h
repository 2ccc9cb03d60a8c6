#ifndef NVPTX_OPT_TOOL_NVVM_OPTIONS_H
#define NVPTX_OPT_TOOL_NVVM_OPTIONS_H

#include "tool/driver/Config.h"

#include "llvm/ADT/ArrayRef.h"

namespace nvptxopt {

/// The settings for libNVVM's options, and for its defaults.
llvm::Expected<Config> readNvvmOptions(llvm::ArrayRef<const char *> Options);

} // namespace nvptxopt

#endif
