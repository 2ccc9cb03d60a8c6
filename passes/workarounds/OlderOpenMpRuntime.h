#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_OLDEROPENMPRUNTIME_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_OLDEROPENMPRUNTIME_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Switches openmp-opt off if `M` holds a run time that it would misread.
/// Returns whether `M` changed.
bool hideOlderOpenMpRuntime(llvm::Module &M, const PassOptions &Options);

} // namespace nvptxopt

#endif
