#ifndef NVPTX_OPT_PASSES_UTILS_REFLECT_H
#define NVPTX_OPT_PASSES_UTILS_REFLECT_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

class PassContext;
struct MathOptions;

inline constexpr char FlushToZeroFlag[] = "nvvm-reflect-ftz";

/// Whether denormal floats are flushed, by the options or else by the module.
bool flushesToZero(const llvm::Module &M, const MathOptions &Options);

/// Answers the __nvvm_reflect queries about architecture and precision, and
/// removes the code that the answers rule out. The back end would do so too
/// late for the optimiser, and takes square roots to be approximate.
bool foldReflection(llvm::Module &M, const PassContext &Context);

} // namespace nvptxopt

#endif
