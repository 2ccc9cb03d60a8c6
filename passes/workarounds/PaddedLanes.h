#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_PADDEDLANES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_PADDEDLANES_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Skips vector-combine on functions that load vectors of lanes such as i24.
/// It would reach a lane as if it were an array's element, which lies further
/// along. The options must outlive the callbacks.
void guardPaddedLanes(llvm::PassInstrumentationCallbacks &Callbacks,
                      const PassOptions &Options);

} // namespace nvptxopt

#endif
