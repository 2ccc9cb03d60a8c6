#ifndef NVPTX_OPT_PASSES_OPTIMIZER_PACKEDHALVES_H
#define NVPTX_OPT_PASSES_OPTIMIZER_PACKEDHALVES_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// SROA joins two 16-bit floats into a word with a shift. ptxas rounds both in
/// one fast instruction only if a `mov` joins them, so this makes a vector.
bool packHalvesAsVectors(llvm::Function &F);

} // namespace nvptxopt

#endif
