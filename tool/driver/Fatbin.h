#ifndef NVPTX_OPT_TOOL_DRIVER_FATBIN_H
#define NVPTX_OPT_TOOL_DRIVER_FATBIN_H

#include "tool/driver/Compile.h"

namespace nvptxopt {

/// `compile` for a fatbin: a cubin and PTX for each GPU, built in parallel.
Compilation compileFatbin(const Config &Settings,
                          llvm::ArrayRef<llvm::MemoryBufferRef> Inputs,
                          llvm::raw_ostream &Log,
                          const std::function<void(Stage)> &OnStage);

} // namespace nvptxopt

#endif
