#ifndef NVPTX_OPT_PASSES_OPTIMIZER_REMATERIALIZE_H
#define NVPTX_OPT_PASSES_OPTIMIZER_REMATERIALIZE_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// Where registers are short, computes indices again in the blocks that use
/// them. Only instruction selection may follow, since most passes would undo
/// it.
bool rematerializeIndices(llvm::Function &F);

} // namespace nvptxopt

#endif
