#ifndef NVPTX_OPT_TOOL_DRIVER_PTXAS_H
#define NVPTX_OPT_TOOL_DRIVER_PTXAS_H

#include "tool/driver/Job.h"

#include "llvm/Support/Error.h"

namespace nvptxopt {

/// The flags that the user's options ask of ptxas, whoever runs it.
std::vector<std::string> requestedPtxasFlags(const Config &Settings);

/// Runs ptxas and returns the cubin. Its warnings and errors are passed on.
llvm::Expected<std::string> assembleCubin(const Job &Work, llvm::StringRef Ptx);

} // namespace nvptxopt

#endif
