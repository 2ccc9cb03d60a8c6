#ifndef NVPTX_OPT_PASSES_LOWER_STRICTFLOAT_H
#define NVPTX_OPT_PASSES_LOWER_STRICTFLOAT_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// Turns constrained floating-point intrinsics into the plain operations. The
/// GPU has no rounding mode or exception flags for them to respect, and the
/// back end crashes on some, which inlined library code would bring in.
bool dropStrictFloat(llvm::Function &F);

} // namespace nvptxopt

#endif
