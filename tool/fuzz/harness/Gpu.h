// Runs final PTX through the CUDA driver, which is loaded at run time.

#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_GPU_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_GPU_H

#include "tool/fuzz/oracle/Oracle.h"

namespace nvptxopt::fuzz {

/// Loads the driver without starting it, so the process may still fork.
bool hasCudaDriver();

/// Compares the buffers that the first kernel of `IR` leaves in the oracle with
/// those that `Ptx` leaves on the first GPU.
oracle::Comparison compareWithGpu(const std::string &IR, const std::string &Ptx,
                                  oracle::Launch Setup);

} // namespace nvptxopt::fuzz

#endif
