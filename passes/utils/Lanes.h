#ifndef NVPTX_OPT_PASSES_UTILS_LANES_H
#define NVPTX_OPT_PASSES_UTILS_LANES_H

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Builds a `Result` with one call of `Build` for each lane. That gets the same
/// lane of each vector among the operands, and the other operands as they are.
/// A scalar counts as one lane.
inline llvm::Value *buildByLanes(
    llvm::IRBuilderBase &Builder, llvm::Type *Result,
    llvm::ArrayRef<llvm::Value *> Operands,
    llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)> Build) {
  using namespace llvm;
  assert(!Result->isScalableTy() && "the lanes cannot be counted");
  auto *Vector = dyn_cast<FixedVectorType>(Result);
  if (!Vector)
    return Build(Operands);
  Value *Lanes = PoisonValue::get(Vector);
  for (uint64_t Lane : seq(Vector->getNumElements())) {
    auto Scalars = map_to_vector(Operands, [&](Value *Operand) {
      return Operand->getType()->isVectorTy()
                 ? Builder.CreateExtractElement(Operand, Lane)
                 : Operand;
    });
    Lanes = Builder.CreateInsertElement(Lanes, Build(Scalars), Lane);
  }
  return Lanes;
}

} // namespace nvptxopt

#endif
