#ifndef NVPTX_OPT_PASSES_OPTIMIZER_WIDENSLOTS_H
#define NVPTX_OPT_PASSES_OPTIMIZER_WIDENSLOTS_H

#include "llvm/IR/PassManager.h"

namespace nvptxopt {

/// SROA leaves a one-byte slot in memory if it is accessed both as a byte and
/// as a narrower integer, as Zig's overflow flags and union tags are. This
/// makes all such accesses whole bytes.
struct WidenSlotsPass : llvm::PassInfoMixin<WidenSlotsPass> {
  static llvm::StringRef name() { return "widen-slots"; }
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
};

} // namespace nvptxopt

#endif
