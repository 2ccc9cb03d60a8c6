#ifndef NVPTX_OPT_TOOL_PROCESS_RUN_H
#define NVPTX_OPT_TOOL_PROCESS_RUN_H

#include <string>
#include <vector>

namespace nvptxopt {

/// The whole executable: parses the arguments, reads the inputs, compiles them
/// and writes the outputs. Takes over the process's signal handlers, and
/// returns the exit status.
int run(const std::vector<std::string> &Arguments);

} // namespace nvptxopt

#endif
