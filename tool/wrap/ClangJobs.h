#ifndef NVPTX_OPT_TOOL_WRAP_CLANGJOBS_H
#define NVPTX_OPT_TOOL_WRAP_CLANGJOBS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace nvptxopt {

using Command = std::vector<std::string>;

/// What `clang -###` prints.
struct ClangPlan {
  /// The version and the folders, which clang otherwise shows only with -v.
  std::string Banner;
  /// The driver's own warnings.
  std::string Messages;
  std::vector<Command> Jobs;
};

ClangPlan readClangPlan(llvm::StringRef Printed);

/// One line, as `clang -###` would print it.
std::string spellJob(const Command &Job);

} // namespace nvptxopt

#endif
