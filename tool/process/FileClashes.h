#ifndef NVPTX_OPT_TOOL_PROCESS_FILECLASHES_H
#define NVPTX_OPT_TOOL_PROCESS_FILECLASHES_H

#include "tool/cli/CommandLine.h"

namespace nvptxopt {

/// Refuses a request that would write over a file that it reads, or write one
/// file twice, however the names are spelled.
llvm::Error checkFileClashes(const Request &Asked);

} // namespace nvptxopt

#endif
