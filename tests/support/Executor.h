// Runs PTX on the CPU, so that tests can check the values of the final code:
//
//   EXPECT_TRUE(sameBehaviourAsPtx(IR, {"-mcpu=sm_90"}));
//
//   KernelRun Run = runPtxKernel(ptxFor(IR), {.Values = {{1, 5}}});
//   EXPECT_THAT(Run.buffer<int>(0, 2), ElementsAre(6, 7));
//
// To expect a trap, call executor::runPtx.

#ifndef NVPTX_OPT_TESTS_SUPPORT_EXECUTOR_H
#define NVPTX_OPT_TESTS_SUPPORT_EXECUTOR_H

#include "tests/support/Oracle.h"
#include "tests/support/Tool.h"
#include "tool/fuzz/executor/Executor.h"

namespace nvptxopt::test {

/// Runs one kernel, by default the first with one thread; the test fails unless
/// it finishes. Each 64-bit integer parameter that `Setup.Values` does not give
/// is taken for a pointer, and gets a buffer.
KernelRun runPtxKernel(const std::string &Ptx, const Launch &Setup = {});
/// The same for modules that are linked together.
KernelRun runLinkedPtx(const std::vector<std::string> &Modules,
                       const Launch &Setup = {});

/// What the PTX's `main` returns; the test fails unless it finishes.
int statusOfPtxMain(const std::string &Ptx);

/// Compiles `IR`, and tells whether each kernel leaves the same memory as PTX
/// as it does in the IR oracle, for several seeds. It fails if either cannot
/// judge, or the IR always traps.
testing::AssertionResult
sameBehaviourAsPtx(const std::string &IR, const Arguments &Flags = {},
                   const Launch &Setup = TwoSmallBlocks);

} // namespace nvptxopt::test

#endif
