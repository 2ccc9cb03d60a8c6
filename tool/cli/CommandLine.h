#ifndef NVPTX_OPT_TOOL_CLI_COMMANDLINE_H
#define NVPTX_OPT_TOOL_CLI_COMMANDLINE_H

#include "tool/driver/Config.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace nvptxopt {

enum class Action {
  Compile,
  Wrap,
  Help,
  FullHelp,
  Version,
  ListPasses,
  ListWorkarounds,
  ManPage,
  BashCompletion
};

struct Request {
  Action What = Action::Compile;
  Config Settings;
  /// The arguments again, without inputs and response files.
  std::vector<std::string> Options;
  /// What follows --wrap.
  std::vector<std::string> Wrapped;
};

/// Parses the arguments after the program's name. Its only effect is to read
/// the response files that they name, and the indexes of rustc's archives.
llvm::Expected<Request> parseCommandLine(llvm::ArrayRef<std::string> Arguments);

} // namespace nvptxopt

#endif
