#ifndef NVPTX_OPT_PASSES_LOWER_PRIVATEPOINTERS_H
#define NVPTX_OPT_PASSES_LOWER_PRIVATEPOINTERS_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace nvptxopt {

/// Whether the pointer can only point to a thread's own memory: a stack slot, a
/// byval parameter or the local space.
bool isPrivate(const llvm::Value &Pointer);

/// Every pointer that some private address may flow to. With `IsRelocatable`,
/// that includes the private addresses of other modules.
llvm::DenseSet<const llvm::Value *>
findMaybePrivatePointers(llvm::Module &M, bool IsRelocatable);

} // namespace nvptxopt

#endif
