#ifndef NVPTX_OPT_PASSES_LINK_KEEPALIVE_H
#define NVPTX_OPT_PASSES_LINK_KEEPALIVE_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace nvptxopt {

class PassContext;

/// Makes sure that the definitions survive without uses, and leaves their PTX
/// as it is. Returns whether that took a change.
bool keepAlive(llvm::Module &M, llvm::ArrayRef<llvm::GlobalValue *> Symbols,
               const PassContext &Context);

} // namespace nvptxopt

#endif
