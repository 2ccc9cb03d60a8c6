#ifndef NVPTX_OPT_PASSES_UTILS_INTERFACES_H
#define NVPTX_OPT_PASSES_UTILS_INTERFACES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace nvptxopt {

/// The calls that become a `call` in PTX: not intrinsics, and not assembly.
llvm::SmallVector<llvm::CallBase *> realCalls(llvm::Module &M);

/// Applies one rule for passing values to both sides of every call. Each
/// callback may replace its subject, and returns whether it changed anything.
/// A rule that depends only on types keeps indirect calls and other modules in
/// agreement with the functions that they call.
bool rewriteInterfaces(
    llvm::Module &M, llvm::function_ref<bool(llvm::CallBase &)> RewriteCall,
    llvm::function_ref<bool(llvm::Function &)> RewriteFunction);

/// The functions that the PTX declares or defines.
bool isPrinted(const llvm::Function &F);

/// Until redirect-kernel-calls has run, such a call follows the rules for
/// kernels.
bool callsKernel(const llvm::CallBase &Call);

} // namespace nvptxopt

#endif
