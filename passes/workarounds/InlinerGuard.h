#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_INLINERGUARD_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_INLINERGUARD_H

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

// These two change only attributes, so no analysis has to be told.

// ByvalAttributes.cpp
bool keepCopyWhenInlined(llvm::Function &F, const PassOptions &Options);

// PaddedArguments.cpp
void keepPaddingWhenInlined(llvm::CallBase &Call, const PassOptions &Options);

} // namespace nvptxopt

#endif
