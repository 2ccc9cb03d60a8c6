#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_TOOL_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_TOOL_H

#include "tool/driver/Compile.h"

namespace nvptxopt::fuzz {

struct ToolRun {
  Status Outcome = Status::Done;
  /// One, unless the modules were compiled apart.
  std::vector<std::string> Outputs;
  std::string Log;
  /// The passes that reported a change, in order; only with one thread.
  std::vector<std::string> Changes;

  bool failed() const { return Outcome != Status::Done; }
  /// The log from its first error on.
  llvm::StringRef problem() const;
};

/// Runs nvptx-opt in this process. With --relocatable each module is compiled
/// apart; otherwise they are its inputs.
ToolRun runTool(Config Settings, llvm::ArrayRef<std::string> Modules,
                OutputKind Emit, unsigned Jobs = 1);

} // namespace nvptxopt::fuzz

#endif
