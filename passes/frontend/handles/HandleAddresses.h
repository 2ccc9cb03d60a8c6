// Where the addresses of texture, surface and sampler variables go.

#ifndef NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLEADDRESSES_H
#define NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLEADDRESSES_H

#include "passes/support/PassContext.h"

#include "llvm/ADT/MapVector.h"

namespace llvm {
class GlobalVariable;
class Use;
} // namespace llvm

namespace nvptxopt {

struct HandleAddresses {
  /// The variables and their casts, selects and phis, each with one of the
  /// variables that it may point to.
  llvm::MapVector<llvm::Value *, llvm::GlobalVariable *> Pointers;
  /// Uses that read the whole handle: loads, copies, byval arguments and the
  /// handle intrinsics.
  llvm::SmallVector<llvm::Use *> Reads;
  llvm::SmallVector<llvm::Use *> Others;
};

HandleAddresses
traceAddresses(llvm::ArrayRef<llvm::GlobalVariable *> Variables);

/// Brings reads one step closer to their variables, by promoting the stack
/// slots and inlining the calls that an address passes through. If it returns
/// true, the addresses must be traced again.
bool exposeReads(const HandleAddresses &Addresses, PassContext &Context);

} // namespace nvptxopt

#endif
