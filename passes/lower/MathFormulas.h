// The maths functions for which libdevice alone gives the wrong answer.

#ifndef NVPTX_OPT_PASSES_LOWER_MATHFORMULAS_H
#define NVPTX_OPT_PASSES_LOWER_MATHFORMULAS_H

#include "llvm/IR/IRBuilder.h"

namespace nvptxopt {

/// Whether the flags excuse all that `buildApproximatePower` gets wrong.
bool allowsApproximatePower(llvm::FastMathFlags Flags);

/// Builds a float's power as exp2(y * log2 |x|). Unlike libdevice's fast form,
/// it is right for a negative base. The builder's flags must allow it.
llvm::Value *buildApproximatePower(llvm::IRBuilderBase &Builder,
                                   llvm::Value *Base, llvm::Value *Exponent);

/// Builds C's jn or yn. `CallLibdevice` takes an order that is not negative.
llvm::Value *
buildBessel(llvm::IRBuilderBase &Builder, bool IsFirstKind, llvm::Value *Order,
            llvm::Value *X,
            llvm::function_ref<llvm::Value *(llvm::Value *)> CallLibdevice);

} // namespace nvptxopt

#endif
