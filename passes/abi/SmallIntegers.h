#ifndef NVPTX_OPT_PASSES_ABI_SMALLINTEGERS_H
#define NVPTX_OPT_PASSES_ABI_SMALLINTEGERS_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// Whether the result (0) or a parameter (from 1) is a small integer with
/// neither `signext` nor `zeroext`.
bool lacksExtension(const llvm::Function &F, unsigned Index);

} // namespace nvptxopt

#endif
