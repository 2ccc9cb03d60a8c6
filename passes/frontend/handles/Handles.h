// How texture, surface and sampler handles are made, passed on and consumed.

#ifndef NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLES_H
#define NVPTX_OPT_PASSES_FRONTEND_HANDLES_HANDLES_H

#include "passes/nvvm/Annotations.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// The variable's address, if `V` calls either form of
/// llvm.nvvm.texsurf.handle.
llvm::Value *addressInHandleCall(const llvm::Value &V);
/// The calls of both forms.
llvm::SmallVector<llvm::CallInst *> handleCalls(llvm::Module &M);
/// Takes a variable's handle in the one way that the back end can select.
llvm::Value *createHandle(llvm::IRBuilderBase &Builder,
                          llvm::GlobalVariable &Variable);

struct HandleOperand {
  llvm::Use *Operand;
  Role Kind;
};

/// The handles that the module's texture and surface intrinsics consume.
llvm::SmallVector<HandleOperand> handleOperands(llvm::Module &M);

/// Whether `V` is a cast, a select or a phi, which passes a handle on.
bool copiesOperand(const llvm::Value &V);

/// The values that `V` may be a copy of, through casts, selects, phis, simple
/// stack slots and parameters. Values in `Seen` are not visited again.
llvm::SmallVector<llvm::Value *>
originsOf(llvm::Value &V, llvm::SmallPtrSetImpl<llvm::Value *> &Seen);

/// Turns promotable stack slots, of any functions, into registers.
void promoteSlots(llvm::ArrayRef<llvm::AllocaInst *> Slots);

} // namespace nvptxopt

#endif
