#ifndef NVPTX_OPT_TESTS_SUPPORT_ABIFIXTURE_H
#define NVPTX_OPT_TESTS_SUPPORT_ABIFIXTURE_H

#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

namespace nvptxopt::test {

struct AbiFixture : PassFixture {
  AbiFixture() : PassFixture("normalize-abi") {}

  /// Ends a test, which counts as skipped where there is no ptxas.
  static void expectAssembles(const std::string &IR) {
    REQUIRE_CUDA_TOOLKIT();
    for (const char *Level : {"-O0", "-O3"})
      EXPECT_TRUE(assembles(ptxFor(IR, {Level}))) << Level;
  }

  /// The module is rewritten to match its checks, computes the same values, and
  /// assembles.
  void expectRepair(const std::string &IR) {
    PassResult Result = expectRewrite(IR);
    EXPECT_NE(Result.Remarks, "");
    EXPECT_TRUE(sameBehaviour(Result.Before, Result.After));
    expectAssembles(IR);
  }
};

} // namespace nvptxopt::test

#endif
