#ifndef NVPTX_OPT_PASSES_OPTIMIZER_REMATERIALIZE_H
#define NVPTX_OPT_PASSES_OPTIMIZER_REMATERIALIZE_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

class RegisterPressure;

/// Computes the indices that are live near the peak again in the blocks that
/// use them. Only instruction selection may follow, since most passes would
/// undo it.
bool rematerializeIndices(llvm::Function &F, const RegisterPressure &Pressure);

} // namespace nvptxopt

#endif
