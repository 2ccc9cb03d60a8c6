#ifndef NVPTX_OPT_PASSES_LINK_LIBRARY_ABSORB_H
#define NVPTX_OPT_PASSES_LINK_LIBRARY_ABSORB_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class GlobalValue;
class GlobalVariable;
class Module;
} // namespace llvm

namespace nvptxopt {

class PassContext;

/// Makes freshly linked symbols part of the program: internal unless the host
/// reaches them, compiled for the same target, inlined where they may be, and
/// gone if that leaves them unused.
void absorbLibraryCode(llvm::Module &M,
                       llvm::ArrayRef<llvm::GlobalValue *> Linked,
                       const PassContext &Context);

/// The writable variables that were absorbed earlier.
llvm::SmallVector<llvm::GlobalVariable *> libraryStateIn(llvm::Module &M);

} // namespace nvptxopt

#endif
