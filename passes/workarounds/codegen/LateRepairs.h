#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_LATEREPAIRS_H

#include "llvm/IR/LegacyPassManager.h"

namespace nvptxopt {

/// Runs the back end, and repairs what its own IR passes leave that instruction
/// selection or ptxas would fail on.
class RepairingPassManager : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *Next) override;
};

} // namespace nvptxopt

#endif
