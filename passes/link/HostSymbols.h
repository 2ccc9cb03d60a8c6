#ifndef NVPTX_OPT_PASSES_LINK_HOSTSYMBOLS_H
#define NVPTX_OPT_PASSES_LINK_HOSTSYMBOLS_H

#include "llvm/ADT/SetVector.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace nvptxopt {

/// Returns the visible symbols, kernels aside, that the host finds by name.
llvm::SetVector<llvm::GlobalValue *> symbolsOfHost(llvm::Module &M);

} // namespace nvptxopt

#endif
