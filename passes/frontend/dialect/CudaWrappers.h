#ifndef NVPTX_OPT_PASSES_FRONTEND_DIALECT_CUDAWRAPPERS_H
#define NVPTX_OPT_PASSES_FRONTEND_DIALECT_CUDAWRAPPERS_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace llvm {
class Instruction;
} // namespace llvm

namespace nvptxopt {

/// One of the functions in which clang's CUDA headers wrap each atomic
/// operation, such as `__uAtomicMin_block` behind `atomicMin_block`.
struct CudaWrapper {
  bool IsUnsigned;
  /// This is the name of LLVM's sync scope, which is empty for the system.
  llvm::StringRef Scope;
};

/// What a message advises where a wrapper is lost.
inline constexpr llvm::StringLiteral HowToKeepWrappers =
    "compile with -gline-tables-only, or with -O2 -Xclang -disable-llvm-passes";

/// Finds the wrapper in whose source the instruction stands: its function, or
/// the innermost scope of its debug location.
std::optional<CudaWrapper> enclosingWrapper(const llvm::Instruction &I);

/// Whether inlining may have erased all trace of a wrapper around `I`.
bool mayHaveLostWrapper(const llvm::Instruction &I);

} // namespace nvptxopt

#endif
