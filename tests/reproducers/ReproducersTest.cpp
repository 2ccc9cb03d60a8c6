#include "passes/workarounds/Workarounds.h"
#include "tests/support/IrFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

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

TEST(Reproducers, EveryWorkaroundHasOne) {
  std::vector<std::string> Files = irFilesIn("reproducers");
  for (const Workaround &Bug : workarounds())
    EXPECT_TRUE(llvm::is_contained(Files, (Bug.Id + ".ll").str()))
        << "write tests/reproducers/" << Bug.Id.str() << ".ll";
}
