#ifndef NVPTX_OPT_TOOL_WRAP_WRAP_H
#define NVPTX_OPT_TOOL_WRAP_WRAP_H

#include "tool/cli/CommandLine.h"

namespace nvptxopt {

/// Does what the wrapped clang command does, but with our device code, and
/// returns the exit status. A command with no device code replaces the process.
int wrapClang(const Request &Asked);

} // namespace nvptxopt

#endif
