#ifndef NVPTX_OPT_TOOL_DRIVER_TOOLKIT_H
#define NVPTX_OPT_TOOL_DRIVER_TOOLKIT_H

#include "tool/driver/Config.h"
#include "tool/driver/Programs.h"

namespace nvptxopt {

class DiagnosticLog;

/// Runs one of the toolkit's programs, such as ptxas, and returns the file
/// `Output` that it has to write in `Space`. What it prints is passed on.
llvm::Expected<std::string>
runToolkitProgram(llvm::StringRef Name, std::vector<std::string> Arguments,
                  const Workspace &Space, llvm::StringRef Output,
                  const LinkOptions &Link, DiagnosticLog &Diagnostics);

} // namespace nvptxopt

#endif
