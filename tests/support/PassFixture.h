#ifndef NVPTX_OPT_TESTS_SUPPORT_PASSFIXTURE_H
#define NVPTX_OPT_TESTS_SUPPORT_PASSFIXTURE_H

#include "passes/support/PassOptions.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace nvptxopt::test {

struct PassResult {
  /// The module, printed before and after the pipeline.
  std::string Before, After;
  /// One line each; messages start with "error: " or "warning: ", and remarks
  /// with "passed: " or "missed: ".
  std::string Messages, Remarks;
};

/// Runs a pipeline on IR in memory. A module without a triple gets CUDA's.
/// Every run checks that the result verifies, that the pipeline reported a
/// change exactly if it made one, and that a second run changes nothing.
class PassFixture : public testing::Test {
protected:
  explicit PassFixture(std::string Pipeline) : Pipeline(std::move(Pipeline)) {
    Options.Target.Cpu = "sm_90";
  }

  PassResult run(const std::string &IR);
  /// The module changes, without errors, to match its own `; CHECK` lines.
  PassResult expectRewrite(const std::string &IR);
  /// A near miss: the module stays as it is, without errors.
  PassResult expectUntouched(const std::string &IR);
  /// An error is reported, and the messages hold `Words`.
  PassResult expectError(const std::string &IR, const std::string &Words);

  std::string Pipeline;
  PassOptions Options;
};

/// Whether `Text` satisfies the FileCheck lines with `Prefix` in `Checks`.
testing::AssertionResult matchesChecks(const std::string &Text,
                                       const std::string &Checks,
                                       const std::string &Prefix = "CHECK");

} // namespace nvptxopt::test

#endif
