#ifndef NVPTX_OPT_PASSES_OPTIMIZER_ORDER_H
#define NVPTX_OPT_PASSES_OPTIMIZER_ORDER_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace nvptxopt {

/// What the plugin adds to the end of LLVM's optimiser, before the memory
/// passes.
inline const std::vector<llvm::StringRef> PluginOptimizerPasses = {
    "function(fold-launch-sizes,relax-assembly,loop-simplify,mark-array-loops,"
    "loop(unroll-table-loops<O3>),sroa,loop-simplify,unroll-convergent-loops,"
    "make-fast-loops,instcombine<no-verify-fixpoint>,simplifycfg)"};
/// What runs after the memory passes, in the plugin too, except at -O0.
inline const std::vector<llvm::StringRef> FinalOptimizerPasses = {
    "function(fold-launch-sizes,hoist-divisors,join-address-sums,"
    "widen-partial-loads)"};

} // namespace nvptxopt

#endif
