#ifndef NVPTX_OPT_TESTS_SUPPORT_LAUNCHLINE_H
#define NVPTX_OPT_TESTS_SUPPORT_LAUNCHLINE_H

#include "tests/support/Tool.h"

#include "llvm/ADT/StringRef.h"

namespace nvptxopt::test {

/// Runs `Ptx` as the text of a `; LAUNCH:` comment says, and checks the buffers
/// that it names. If it names none, `IR` is compiled with `Flags` and compared
/// with its own run in the oracle.
testing::AssertionResult launchHolds(llvm::StringRef Line,
                                     const std::string &Ptx,
                                     const std::string &IR,
                                     const Arguments &Flags);

} // namespace nvptxopt::test

#endif
