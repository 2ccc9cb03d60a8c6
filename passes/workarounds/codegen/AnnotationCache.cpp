#include "passes/workarounds/codegen/AnnotationCache.h"

#include "llvm/Support/Compiler.h"

namespace llvm {
// No installed header declares this, and the shared LLVM does not export it.
LLVM_ATTRIBUTE_WEAK void clearAnnotationCache(const Module *);
} // namespace llvm

namespace nvptxopt {

void forgetCachedAnnotations(const llvm::Module &M) {
  if (llvm::clearAnnotationCache)
    llvm::clearAnnotationCache(&M);
}

} // namespace nvptxopt
