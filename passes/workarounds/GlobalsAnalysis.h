#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_GLOBALSANALYSIS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_GLOBALSANALYSIS_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Keeps the analysis of globals from judging the functions that it would get
/// wrong. The options must outlive the callbacks.
void guardGlobalsAnalysis(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

} // namespace nvptxopt

#endif
