#ifndef NVPTX_OPT_TOOL_NVVM_PROGRAM_H
#define NVPTX_OPT_TOOL_NVVM_PROGRAM_H

#include "tool/nvvm/nvvm.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace nvptxopt {

struct NvvmModule {
  std::string Name, Content;
};

/// What stands behind an `nvvmProgram`.
struct Program {
  std::vector<NvvmModule> Modules, Libraries;
  std::string Ptx, Log;

  enum Goal { Verify, Compile };
  /// Replaces the log and, when compiling, the PTX.
  nvvmResult build(Goal Wanted, llvm::ArrayRef<const char *> Options);
};

} // namespace nvptxopt

#endif
