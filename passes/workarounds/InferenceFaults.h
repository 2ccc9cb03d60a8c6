// The repairs that run ahead of LLVM's address-space inference, in the back end
// and in a pipeline of the user's. They return whether they changed anything,
// and keep the control flow and every access to memory.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_INFERENCEFAULTS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_INFERENCEFAULTS_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

bool expandPointerMasks(llvm::Function &F, const PassOptions &Options);
bool foldPointerRoundTrips(llvm::Function &F, const PassOptions &Options);
bool hideConstantPointers(llvm::Function &F, const PassOptions &Options);

/// Runs all three, in their order.
bool prepareForInference(llvm::Function &F, const PassOptions &Options);

} // namespace nvptxopt

#endif
