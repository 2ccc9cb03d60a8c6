#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_BYVALATTRIBUTES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_BYVALATTRIBUTES_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Weakens the attributes of `F` that LLVM's inliner or tail-call elimination
/// would draw wrong conclusions from. Returns whether there were any.
bool weakenByvalAttributes(llvm::Function &F, const PassOptions &Options);

} // namespace nvptxopt

#endif
