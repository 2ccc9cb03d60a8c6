#ifndef NVPTX_OPT_PASSES_OPTIMIZER_COMBINEEARLY_H
#define NVPTX_OPT_PASSES_OPTIMIZER_COMBINEEARLY_H

namespace llvm {
class Function;
} // namespace llvm

namespace nvptxopt {

/// Moves integer arithmetic up to its operands where these need more registers
/// than its result. Returns whether any such result leaves its block, in which
/// case nothing that sinks instructions may follow.
bool combineOperandsEarly(llvm::Function &F);

} // namespace nvptxopt

#endif
