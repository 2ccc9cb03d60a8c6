#ifndef NVPTX_OPT_PASSES_NVVM_VARIABLES_H
#define NVPTX_OPT_PASSES_NVVM_VARIABLES_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class Constant;
class GlobalVariable;
} // namespace llvm

namespace nvptxopt {

/// All the constant variables of a program must fit in this.
inline constexpr uint64_t ConstantBankBytes = 64 << 10;

/// Whether the variable only speaks to the compiler, as llvm.used does, and
/// never reaches the PTX.
bool isCompilerMetadata(const llvm::GlobalVariable &Variable);

/// The alignment that the PTX declares. Where the IR states none, this can be
/// less than what LLVM's analyses assume.
llvm::Align declaredAlignment(const llvm::GlobalVariable &Variable);

/// The variables whose addresses the constant holds, each once, in a fixed
/// order.
llvm::SmallVector<llvm::GlobalVariable *> variablesIn(llvm::Constant &Value);

} // namespace nvptxopt

#endif
