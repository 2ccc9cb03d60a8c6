#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H

namespace nvptxopt {

class HookedPassManager;
struct PassOptions;

/// Guards the back end's own IR passes, and repairs what they leave that
/// instruction selection or ptxas would get wrong. The options must outlive the
/// run.
void addLateRepairs(HookedPassManager &Passes, const PassOptions &Options,
                    bool IsOptimizing);

} // namespace nvptxopt

#endif
