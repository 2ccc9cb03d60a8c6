#ifndef NVPTX_OPT_PASSES_OPTIMIZER_BACKENDTUNING_H
#define NVPTX_OPT_PASSES_OPTIMIZER_BACKENDTUNING_H

#include "llvm/IR/OptBisect.h"

#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

class HookedPassManager;

/// Adds the edits that make faster code, but that the back end's own IR passes
/// would undo or be hindered by. The result must outlive the run of `Passes`.
[[nodiscard]] std::unique_ptr<llvm::OptPassGate>
addBackEndTuning(HookedPassManager &Passes, llvm::Module &M);

} // namespace nvptxopt

#endif
