#ifndef NVPTX_OPT_TOOL_CLI_SETTLE_H
#define NVPTX_OPT_TOOL_CLI_SETTLE_H

#include "tool/cli/Options.h"

namespace nvptxopt {

/// Makes the choices that depend on several arguments, such as the output's
/// format, and refuses arguments that contradict each other.
llvm::Error settle(PartialRequest &Result);

/// The first option that describes a single compilation in a file of its own,
/// which a second GPU's would overwrite. Empty if there is none.
llvm::StringRef optionForOneGpu(const Config &Settings);

} // namespace nvptxopt

#endif
