#ifndef NVPTX_OPT_TOOL_PTX_PTXOUTLINE_H
#define NVPTX_OPT_TOOL_PTX_PTXOUTLINE_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace nvptxopt {

/// A variable or parameter.
struct PtxVariable {
  /// ".shared", ".local", ".param", ".texref"...
  llvm::StringRef Space;
  uint64_t Size = 0, Alignment = 1;
  bool IsExtern = false;
};

struct PtxFunction {
  bool IsKernel = false;
  std::vector<PtxVariable> Parameters;
  /// What stands between the parameters and the body, without the dot.
  std::vector<std::pair<std::string, std::vector<uint64_t>>> Directives;
  /// The variables that the body declares, in shared and in local memory.
  std::vector<PtxVariable> Shared;
  uint64_t FrameBytes = 0;
  uint64_t GenericAccesses = 0;
  bool HasDynamicFrame = false;
  /// Words that may name a variable or function, and the operand of each call.
  llvm::SetVector<llvm::StringRef> Mentions, Callees;
};

/// What a report needs of the PTX that LLVM prints. It points into the text.
struct PtxOutline {
  explicit PtxOutline(llvm::StringRef Ptx);

  llvm::StringRef Version, Cpu;
  llvm::MapVector<llvm::StringRef, PtxVariable> Variables;
  /// Definitions only.
  llvm::MapVector<llvm::StringRef, PtxFunction> Functions;
};

} // namespace nvptxopt

#endif
