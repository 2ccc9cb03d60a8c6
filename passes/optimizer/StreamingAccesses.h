#ifndef NVPTX_OPT_PASSES_OPTIMIZER_STREAMINGACCESSES_H
#define NVPTX_OPT_PASSES_OPTIMIZER_STREAMINGACCESSES_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// Turns `!nontemporal` accesses to global memory, whose hint the back end
/// drops, into `ld.global.cs` and `st.global.cs`. These are inline assembly, so
/// address spaces must be known and neighbouring accesses joined.
bool streamNontemporalAccesses(llvm::Function &F);

} // namespace nvptxopt

#endif
