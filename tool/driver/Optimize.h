#ifndef NVPTX_OPT_TOOL_DRIVER_OPTIMIZE_H
#define NVPTX_OPT_TOOL_DRIVER_OPTIMIZE_H

#include "tool/driver/Job.h"

namespace nvptxopt {

/// Runs `optimize<Level>` on the pieces of a module, each with a target machine
/// and analyses of its own.
void optimizeInParallel(const Job &Work, llvm::Module &M,
                        llvm::StringRef Level);

} // namespace nvptxopt

#endif
