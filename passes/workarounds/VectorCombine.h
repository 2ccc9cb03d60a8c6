#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_VECTORCOMBINE_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_VECTORCOMBINE_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Skips vector-combine on the functions that it would get wrong. The options
/// must outlive the callbacks.
void guardVectorCombine(llvm::PassInstrumentationCallbacks &Callbacks,
                        const PassOptions &Options);

} // namespace nvptxopt

#endif
