#ifndef NVPTX_OPT_TOOL_WRAP_DEVICEJOB_H
#define NVPTX_OPT_TOOL_WRAP_DEVICEJOB_H

#include "tool/wrap/ClangJobs.h"

namespace nvptxopt {

/// Whether this is a job in which clang would write PTX.
bool writesPtx(const Command &Job);
/// Whether it leaves device code as bitcode, for clang's linker to compile.
bool defersToLinker(const Command &Job);

/// Changes a job that writes PTX into one that writes unoptimised IR to
/// `Bitcode`. Returns our arguments for the rest of the way.
Command splitDeviceJob(Command &Job, const std::string &Bitcode);

} // namespace nvptxopt

#endif
