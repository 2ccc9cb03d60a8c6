#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_GUARDS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_GUARDS_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

/// Keeps the known miscompiles of LLVM's optimiser from happening to `M` in a
/// pipeline from `Builder`.
void guardAgainstOptimizer(llvm::PassBuilder &Builder, llvm::Module &M);

} // namespace nvptxopt

#endif
