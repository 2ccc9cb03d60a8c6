#ifndef NVPTX_OPT_PASSES_PIPELINE_H
#define NVPTX_OPT_PASSES_PIPELINE_H

#include "passes/support/PassOptions.h"

#include "llvm/IR/PassManager.h"

namespace nvptxopt {

/// The passes that depend on who produced a module. With several inputs they
/// run on each, because linking blurs that.
void addInputPasses(llvm::ModulePassManager &Passes,
                    const PassOptions &Options);

/// The default pipeline is these two, with LLVM's optimiser between them from
/// -O1 up. The options must outlive the pass manager.
void addEarlyPasses(llvm::ModulePassManager &Passes,
                    const PassOptions &Options);
void addLatePasses(llvm::ModulePassManager &Passes, const PassOptions &Options);

/// The part of the late passes that makes kernels faster, for the plugin.
void addMemoryPasses(llvm::ModulePassManager &Passes,
                     const PassOptions &Options);

} // namespace nvptxopt

#endif
