#ifndef NVPTX_OPT_PASSES_LINK_READER_DEBUGINFO_H
#define NVPTX_OPT_PASSES_LINK_READER_DEBUGINFO_H

// Faults of debug info that LLVM's verifier misses, or hangs or crashes on.
// These functions take a module that has not been verified.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MDNode;
class Module;
} // namespace llvm

namespace nvptxopt {

llvm::Error brokenDebugInfo(const llvm::Twine &Why);

llvm::Error checkDebugNodes(llvm::ArrayRef<llvm::MDNode *> Nodes);

/// A function or variable may lack a type, but the DWARF writer then crashes.
void supplyMissingTypes(llvm::ArrayRef<llvm::MDNode *> Nodes);

/// As LLVM's readers do when the version flag is absent or not the current one.
void dropOutdatedDebugInfo(llvm::Module &M);

} // namespace nvptxopt

#endif
