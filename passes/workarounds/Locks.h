#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_LOCKS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_LOCKS_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Whether `F` itself has a fence, or an atomic access that is not relaxed.
bool acquiresOrReleases(const llvm::Function &F);

/// If `F` acquires or releases, takes back the promise that it and its callers
/// leave other memory alone. Returns whether there was one.
bool widenEffectsOfLock(llvm::Function &F, const PassOptions &Options);

} // namespace nvptxopt

#endif
