#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_LOCALIZEDVARIABLES_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_LOCALIZEDVARIABLES_H

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Keeps globalopt from giving each thread its own copy of a variable. The
/// options must outlive the callbacks.
void guardGlobalOptimizer(llvm::PassInstrumentationCallbacks &Callbacks,
                          const PassOptions &Options);

} // namespace nvptxopt

#endif
