#ifndef NVPTX_OPT_PASSES_UTILS_OPAQUE_H
#define NVPTX_OPT_PASSES_UTILS_OPAQUE_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

namespace nvptxopt {

/// A copy of a 32-bit integer that LLVM cannot see through. It becomes a `mov`,
/// which ptxas removes.
inline llvm::Value *createOpaqueCopy(llvm::IRBuilderBase &Builder,
                                     llvm::Value *Word) {
  assert(Word->getType()->isIntegerTy(32) && "only words can be copied");
  return Builder.CreateIntrinsic(llvm::Intrinsic::nvvm_move_i32, {Word});
}

inline bool isOpaqueCopy(const llvm::Value &V) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(&V);
  return Call && Call->getIntrinsicID() == llvm::Intrinsic::nvvm_move_i32;
}

} // namespace nvptxopt

#endif
