// Removes the calls and stack slots that hide where a handle comes from.

#ifndef NVPTX_OPT_PASSES_FRONTEND_HANDLES_EXPOSE_H
#define NVPTX_OPT_PASSES_FRONTEND_HANDLES_EXPOSE_H

#include "passes/support/PassContext.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class CallBase;
class Use;
} // namespace llvm

namespace nvptxopt {

/// Inlines those of the calls that can be, even if `noinline`, and deletes the
/// callees that nothing needs any more. Remarks name `What` passes through.
bool inlineCalls(llvm::ArrayRef<llvm::CallBase *> Calls, llvm::StringRef What,
                 PassContext &Context);

/// Promotes the stack slots that the uses store to, or else inlines the calls
/// that they are passed to or returned from. If it returns true, the uses may
/// be gone.
bool exposeUses(llvm::ArrayRef<llvm::Use *> Uses, llvm::StringRef What,
                PassContext &Context);

} // namespace nvptxopt

#endif
