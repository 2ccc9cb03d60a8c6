// Saving, replaying and shrinking the cases that break a property.

#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_FINDINGS_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_FINDINGS_H

#include "tool/fuzz/harness/Properties.h"

#include "llvm/Support/Error.h"

namespace nvptxopt::fuzz {

/// The file opens with comments: what was found, and the command that replays
/// it with `Program`.
llvm::Error saveFinding(const Case &Subject, const Checks &Which,
                        const Report &Found, const std::string &Path,
                        const std::string &Program);

/// Checks one case in a child process.
Report replay(const Case &Subject, const Checks &Which);

/// Runs llvm-reduce, with `Program` as the test of whether a
/// smaller module has the same kind of finding, and saves the result.
llvm::Error shrink(const Case &Subject, const Checks &Which,
                   const std::string &Path, const std::string &Program);

} // namespace nvptxopt::fuzz

#endif
