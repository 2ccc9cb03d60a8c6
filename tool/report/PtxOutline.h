#ifndef NVPTX_OPT_TOOL_REPORT_PTXOUTLINE_H
#define NVPTX_OPT_TOOL_REPORT_PTXOUTLINE_H

#include "tool/ptx/Module.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace nvptxopt {

struct FunctionOutline {
  const ptx::Function *Definition = nullptr;
  /// The variables that the body declares, in shared and in local memory.
  std::vector<ptx::Variable> Shared;
  uint64_t FrameBytes = 0;
  uint64_t GenericAccesses = 0;
  bool HasDynamicFrame = false;
  /// Words that may name a variable or function, and the operand of each call.
  llvm::SetVector<llvm::StringRef> Mentions, Callees;
};

/// What a report needs of each symbol of a module, which must outlive it.
struct PtxOutline {
  explicit PtxOutline(const ptx::Module &M);

  llvm::DenseMap<llvm::StringRef, const ptx::Variable *> Variables;
  /// Definitions only.
  llvm::MapVector<llvm::StringRef, FunctionOutline> Functions;
};

} // namespace nvptxopt

#endif
