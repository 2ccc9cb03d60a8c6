#ifndef NVPTX_OPT_PASSES_LINK_PROGRAM_MODULEFLAGS_H
#define NVPTX_OPT_PASSES_LINK_PROGRAM_MODULEFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Edits the flags of modules that are about to be linked until the linker has
/// nothing to object to. Flags that cannot agree are an error, which names both
/// modules by their identifiers. A lazy module's metadata must be loaded.
llvm::Error reconcileModuleFlags(llvm::ArrayRef<llvm::Module *> Modules);

} // namespace nvptxopt

#endif
