#ifndef NVPTX_OPT_PASSES_OPTIMIZER_ORDER_H
#define NVPTX_OPT_PASSES_OPTIMIZER_ORDER_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace nvptxopt {

/// What the plugin adds to the end of LLVM's optimiser, before the memory
/// passes.
inline const std::vector<llvm::StringRef> PluginOptimizerPasses = {};
/// What runs after the memory passes, in the plugin too, except at -O0.
inline const std::vector<llvm::StringRef> FinalOptimizerPasses = {};

} // namespace nvptxopt

#endif
