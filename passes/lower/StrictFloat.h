#ifndef NVPTX_OPT_PASSES_LOWER_STRICTFLOAT_H
#define NVPTX_OPT_PASSES_LOWER_STRICTFLOAT_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

class PassContext;

/// Turns constrained floating-point intrinsics into the plain operations. The
/// GPU has no rounding mode or exception flags for them to respect, and the
/// back end crashes on some, which inlined library code would bring in.
/// One that counts on another rounding than to nearest is an error.
bool dropStrictFloat(llvm::Function &F, const PassContext &Context);

} // namespace nvptxopt

#endif
