#ifndef NVPTX_OPT_PASSES_NVVM_CUDAATOMICS_H
#define NVPTX_OPT_PASSES_NVVM_CUDAATOMICS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Instruction;
class Module;
} // namespace llvm

namespace nvptxopt {

/// Makes an atomicrmw or cmpxchg relaxed, and by default device-wide, as CUDA's
/// atomicAdd and OpenCL 1.2's atomic_add are.
void makeRelaxed(llvm::Instruction &Atomic, llvm::StringRef Scope = "device");

/// Whether the module says that its atomics mean what they spell. It is told so
/// when the signs of who wrote them are about to be lost.
bool hasExactAtomics(const llvm::Module &M);
void declareExactAtomics(llvm::Module &M);

} // namespace nvptxopt

#endif
