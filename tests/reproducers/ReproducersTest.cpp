#include "passes/workarounds/Workarounds.h"
#include "tests/support/IrFile.h"

using namespace nvptxopt;
using namespace nvptxopt::test;

using Reproducer = testing::TestWithParam<std::string>;

TEST_P(Reproducer, GoesWrongOnlyWithoutItsWorkaround) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Path = testPath("reproducers/" + GetParam());
  std::string Id = GetParam().substr(0, GetParam().find('.'));
  ASSERT_TRUE(findWorkaround(Id)) << "Workarounds.def has no such row";
  EXPECT_TRUE(holds(Path));
  EXPECT_FALSE(holds(Path, {"--disable-workaround=" + Id}))
      << "the bug seems to be fixed, so delete the work-around " << Id;
}

INSTANTIATE_TEST_SUITE_P(, Reproducer,
                         testing::ValuesIn(irFilesIn("reproducers")), testName);
