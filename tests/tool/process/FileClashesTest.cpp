#include "tests/support/Tool.h"

#include <filesystem>

using namespace nvptxopt::test;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

class FileClashes : public testing::Test {
protected:
  void expectRefused(const Arguments &Args) const {
    ToolResult Result = runTool(Args);
    EXPECT_EQ(Result.Status, 2) << Args.back();
    EXPECT_THAT(Result.Messages, HasSubstr("would overwrite"));
    EXPECT_EQ(readFile(Input), Kernel);
  }

  TempDir Dir;
  const std::string Kernel = "define ptx_kernel void @k() { ret void }";
  const std::string Input = Dir.write("0000-input.ll", Kernel);
  const Arguments Writers = {
      "-o=",          "--report=",     "--depfile=",
      "--diff-html=", "-ftime-trace=", "-pass-remarks-output="};
};

} // namespace

TEST_F(FileClashes, NoOptionWritesOverWhatIsRead) {
  fs::create_hard_link(Input, Dir.path("hard"));
  for (const std::string &Writer : Writers)
    expectRefused({Input, "--emit=ptx", Writer + Dir.path("hard")});
  expectRefused({"--report=" + Input, "--wrap", "clang", "-c", Input});
  std::string Other = Dir.write("other.ll", "");
  expectRefused({Other, "--link", Input, "-o", Input});
  expectRefused({Other, Input, "-o", Input});
  expectRefused({Input, "--diff-dir=" + Dir.path(".")});
  expectRefused({Input, "@" + Other, "--depfile=" + Other});
}

TEST_F(FileClashes, NoFileIsWrittenTwice) {
  fs::create_symlink("new", Dir.path("dangling"));
  for (const std::string &Writer : Writers)
    if (Writer != "-o=")
      expectRefused(
          {Input, "-o", Dir.path("./new"), Writer + Dir.path("dangling")});
  expectRefused({Input, "-o", Dir.path("a"), "-ftime-trace",
                 "--report=" + Dir.path("a.json")});
  expectRefused({Input, "--depfile=-"});
  EXPECT_FALSE(fs::exists(Dir.path("new")));
}

TEST_F(FileClashes, TheNullDeviceMayRepeat) {
  Arguments Args = {Input};
  for (const std::string &Writer : Writers)
    Args.push_back(Writer + "/dev/null");
  EXPECT_EQ(runTool(Args).Status, 0);
}
