#include "tests/support/IrFile.h"

using namespace nvptxopt::test;

using IrFile = testing::TestWithParam<std::string>;

TEST_P(IrFile, Holds) { EXPECT_TRUE(holds(testPath("ir/" + GetParam()))); }

INSTANTIATE_TEST_SUITE_P(, IrFile, testing::ValuesIn(irFilesIn("ir")),
                         testName);
