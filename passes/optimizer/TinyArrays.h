#ifndef NVPTX_OPT_PASSES_OPTIMIZER_TINYARRAYS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_TINYARRAYS_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// ptxas keeps a tiny array of words in registers even if it is indexed at run
/// time, but only if each access is one word. This splits the wider ones, which
/// come of filling the array or of joining neighbours.
bool splitAccessesToTinyArrays(llvm::Function &F);

} // namespace nvptxopt

#endif
