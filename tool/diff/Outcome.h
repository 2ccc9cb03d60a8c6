#ifndef NVPTX_OPT_TOOL_DIFF_OUTCOME_H
#define NVPTX_OPT_TOOL_DIFF_OUTCOME_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt::diff {

/// How a compilation ended, for the page.
struct Outcome {
  bool Failed = false;
  /// Empty if none was generated, and then so is all that follows.
  llvm::StringRef Ptx;
  /// What --report=FILE would write.
  llvm::StringRef Report;
  /// Does to another module what made the PTX of the final one.
  llvm::function_ref<std::string(llvm::Module &)> Generate;
};

} // namespace nvptxopt::diff

#endif
