#ifndef NVPTX_OPT_PASSES_ANALYSIS_LANEVARIANCE_H
#define NVPTX_OPT_PASSES_ANALYSIS_LANEVARIANCE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm {
class Function;
class Use;
class Value;
} // namespace llvm

namespace nvptxopt {

/// The operands in `F` that may differ between the lanes of a warp, among
/// `Asked`. Of a device function's parameters, only `UniformParams` do not.
/// This is an estimate for choosing between two correct forms: it takes the
/// rows of a block to be whole warps.
llvm::DenseSet<const llvm::Use *>
varyingOperands(llvm::Function &F, llvm::ArrayRef<llvm::Use *> Asked,
                const llvm::DenseSet<const llvm::Value *> &UniformParams);

} // namespace nvptxopt

#endif
