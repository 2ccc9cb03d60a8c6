// Decides which arguments of which calls to promote, as LLVM's argpromotion
// does, so that no copy has to be in memory for the call. An argument becomes
// the address of the copy's source plus its edited words, or just its words.

#ifndef NVPTX_OPT_PASSES_MEMORY_CALLPLANS_H
#define NVPTX_OPT_PASSES_MEMORY_CALLPLANS_H

#include "passes/memory/CopiedParams.h"
#include "passes/memory/ForwardingCandidates.h"

namespace nvptxopt {

struct CallPlan {
  llvm::CallInst *Call;
  CallForm Form;
  llvm::SmallVector<std::optional<Origin>> Sources;
};

/// The calls in `F` that have an argument to pass by address or in words.
std::vector<CallPlan> planCalls(llvm::Function &F, const CopiedParams &Copied,
                                ForwardingCandidates &Candidates,
                                PointerWalker &Walker, Origins &Sources);

} // namespace nvptxopt

#endif
