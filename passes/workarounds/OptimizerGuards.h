// Work-arounds that watch for one of LLVM's passes, so that a pipeline of the
// user's own is safe too. The options must outlive the callbacks.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_OPTIMIZERGUARDS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_OPTIMIZERGUARDS_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Hides from address-space inference the pointers that it would get wrong.
void guardAddressSpaceInference(llvm::PassInstrumentationCallbacks &Callbacks,
                                const PassOptions &Options);

/// Keeps the analysis of globals from judging the functions that it would get
/// wrong.
void guardGlobalsAnalysis(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

/// Keeps globalopt from giving each thread its own copy of a variable.
void guardGlobalOptimizer(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

/// Widens the effects of a lock whenever LLVM has inferred attributes.
void guardInferredEffects(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

/// Prepares the calls with byval arguments ahead of each of LLVM's inliners.
void guardInliners(llvm::PassInstrumentationCallbacks &Callbacks,
                   const PassOptions &Options);

/// Splits the loads of misaligned aggregates ahead of instcombine.
void guardInstCombine(llvm::PassInstrumentationCallbacks &Callbacks,
                      const PassOptions &Options);

/// Skips vector-combine on the functions that it would get wrong.
void guardVectorCombine(llvm::PassInstrumentationCallbacks &Callbacks,
                        const PassOptions &Options);

} // namespace nvptxopt

#endif
