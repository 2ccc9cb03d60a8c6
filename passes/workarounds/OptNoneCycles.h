#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_OPTNONECYCLES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_OPTNONECYCLES_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Lets the analysis of globals see what a recursive `optnone` function does to
/// memory. The options must outlive the callbacks.
void guardGlobalsAnalysis(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

} // namespace nvptxopt

#endif
