#ifndef NVPTX_OPT_PASSES_PIPELINE_H
#define NVPTX_OPT_PASSES_PIPELINE_H

#include "passes/support/OptLevel.h"
#include "passes/support/PassOptions.h"

namespace nvptxopt {

/// The passes that depend on who produced a module. Where a pipeline starts
/// with them, they also run on each of several inputs, because linking blurs
/// that.
inline constexpr llvm::StringLiteral InputPasses =
    "upgrade-nvvm-dialect,forget-nvvm-shared-zeros,relax-cuda-atomics";

/// The passes that make kernels faster, which the plugin adds to the end of
/// LLVM's optimiser.
std::string pluginPipeline();

/// The text that -print-pipeline-passes prints and -passes= takes. The level
/// reaches the passes only through their parameters in it.
std::string defaultPipeline(OptLevel Level, bool KeepFullDebugInfo,
                            const PassOptions &Options);

} // namespace nvptxopt

#endif
