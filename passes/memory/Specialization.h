// Function specialisation: gives groups of calls their own version of a callee.

#ifndef NVPTX_OPT_PASSES_MEMORY_SPECIALIZATION_H
#define NVPTX_OPT_PASSES_MEMORY_SPECIALIZATION_H

#include "passes/analysis/CallOrder.h"
#include "passes/analysis/PointerUses.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace nvptxopt {

/// The device function that `Call` runs, if its body is known and the call
/// could be sent to another version of it.
llvm::Function *redirectableCallee(const llvm::CallInst &Call);

/// Whether `Count` calls from other functions are the only way to enter `F`.
bool hasOnlyCalls(const llvm::Function &F, size_t Count);

/// Whether `F` calls itself or takes its own address, which may become a call.
bool namesItself(llvm::Function &F);

/// Makes a linkonce_odr function internal; other modules have their own copy.
void internalizeIfInline(llvm::Function &F);

/// Makes sure that the callee bodies which `Read` was judged by are the ones
/// that run. A linker could choose another copy of an inline function, with
/// stores that were optimised out of ours.
void pinCallees(PointerWalker &Walker, const Access &Read);

/// Sends `Calls` to a new internal copy of `F`, whose recursion stays within
/// it. Returns null, with a remark, if `F` has used up its growth budget.
llvm::Function *cloneFor(llvm::Function &F,
                         llvm::ArrayRef<llvm::CallInst *> Calls,
                         llvm::ValueToValueMapTy &Copies, PassContext &Context);

} // namespace nvptxopt

#endif
