#ifndef NVPTX_OPT_PASSES_NVVM_SHAREDVARIABLES_H
#define NVPTX_OPT_PASSES_NVVM_SHAREDVARIABLES_H

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace nvptxopt {

/// What the IR says that a shared variable holds when a block starts.
enum class SharedStart { Anything, Zero, Data };

/// `Anything` for a variable that is not shared, is only declared or is empty.
SharedStart sharedStartOf(const llvm::GlobalVariable &Variable);

/// Makes the initialiser `undef`.
void forgetInitialValue(llvm::GlobalVariable &Variable);

} // namespace nvptxopt

#endif
