#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_PRODUCER_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_PRODUCER_H

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// The frontends whose IR may not mean what it says to LLVM.
enum class Producer { Other, ClangCuda, Nvvm };

/// Tells who wrote the module from its flags and metadata. A module that is
/// marked as exact has been translated already, and counts as `Other`.
Producer producerOf(const llvm::Module &M);

} // namespace nvptxopt

#endif
