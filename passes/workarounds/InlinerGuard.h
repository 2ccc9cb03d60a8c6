#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_INLINERGUARD_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_INLINERGUARD_H

namespace llvm {
class CallBase;
class Function;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Prepares the calls with byval arguments whenever one of LLVM's inliners is
/// about to run, so that a pipeline of the user's own is safe too. The options
/// must outlive the callbacks.
void guardInliners(llvm::PassInstrumentationCallbacks &Callbacks,
                   const PassOptions &Options);

// These two change only attributes, so no analysis has to be told.

// ByvalAttributes.cpp
bool keepCopyWhenInlined(llvm::Function &F, const PassOptions &Options);

// PaddedArguments.cpp
void keepPaddingWhenInlined(llvm::CallBase &Call, const PassOptions &Options);

} // namespace nvptxopt

#endif
