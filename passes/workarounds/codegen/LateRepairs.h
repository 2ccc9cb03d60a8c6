#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H

namespace nvptxopt {

class HookedPassManager;
struct PassOptions;

/// Repairs what the back end's own IR passes leave that instruction selection
/// or ptxas would fail on. The options must outlive the run.
void addLateRepairs(HookedPassManager &Passes, const PassOptions &Options);

} // namespace nvptxopt

#endif
