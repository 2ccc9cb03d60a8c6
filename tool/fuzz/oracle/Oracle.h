// Runs GPU kernels on the CPU, to tell whether a transformation kept their
// meaning.

#ifndef NVPTX_OPT_TOOL_FUZZ_ORACLE_ORACLE_H
#define NVPTX_OPT_TOOL_FUZZ_ORACLE_ORACLE_H

#include "tool/fuzz/machine/Launch.h"

namespace nvptxopt::oracle {

using namespace machine;

enum class Semantics {
  /// What the IR says: a kernel's byval parameter is a private variable.
  Source,
  /// What the GPU does: LLVM's nvptx-lower-args runs first, parameters are
  /// read-only, shared memory has no initial values, a texture variable cannot
  /// be read, and there are no atomics on local memory.
  BackEnd
};

/// `IR` is text or bitcode.
Outcome run(const std::string &IR, const Launch &Setup,
            Semantics Rules = Semantics::Source);

enum class Verdict {
  Same,
  Different,
  /// The original traps, never ends, or depends on uninitialised memory.
  Undefined,
  NotSupported
};

struct Comparison {
  Verdict Result = Verdict::Same;
  std::string Detail;
};

/// Calls `compareKernel` for each kernel, or for the one that the launch names.
Comparison compare(const std::string &Before, const std::string &After,
                   const Launch &Setup, Semantics AfterRules, unsigned Trials);

} // namespace nvptxopt::oracle

#endif
