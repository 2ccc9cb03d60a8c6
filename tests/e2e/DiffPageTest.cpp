// Has each browser use the page of --diff-html as a reader would. The scenes
// are in tests/tool/diff/page/read_page.py.

#include "tests/support/Tool.h"

#include "llvm/Support/Program.h"

using namespace nvptxopt::test;

namespace {

void readPageIn(const std::string &Browser) {
  if (!llvm::sys::findProgramByName(Browser))
    GTEST_SKIP() << "needs " << Browser << " on the PATH";
  ToolResult Result = runProgram(
      "python3", {"-B", inputPath("../tests/tool/diff/page/read_page.py"),
                  toolPath(), Browser});
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
}

TEST(DiffPage, WorksInChromium) { readPageIn("chromium"); }

TEST(DiffPage, WorksInFirefox) { readPageIn("firefox-esr"); }

} // namespace
