#include "tool/diff/Sources.h"
#include "tests/support/Tool.h"

#include <filesystem>

using namespace nvptxopt::diff;
using namespace nvptxopt::test;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

namespace {

class DiffSources : public testing::Test {
protected:
  DiffSources() {
    fs::create_directories(Dir.path("src/sub"));
    fs::create_directories(Dir.path("src-private"));
    Dir.write("src/sub/k.cu", "shown");
    Dir.write("src-private/key", "secret");
  }

  /// The text, or the reason why there is none.
  std::string read(const SourceFile &File, const std::string &Folder = "src") {
    auto Text = cantFail(SourceFolders::open({Dir.path(Folder)})).read(File);
    return Text ? *Text : toString(Text.takeError());
  }

  TempDir Dir;
};

TEST_F(DiffSources, FindsFilesInTheFolder) {
  EXPECT_EQ(read({Dir.path("src"), "sub/k.cu"}), "shown");
  EXPECT_EQ(read({"/elsewhere", Dir.path("src/sub/k.cu")}), "shown");
  EXPECT_EQ(read({"/built/elsewhere", "sub/k.cu"}), "shown");
  EXPECT_EQ(read({Dir.path("src-private"), "../src/sub/k.cu"}), "shown");
  fs::create_directory_symlink("src", Dir.path("link"));
  EXPECT_EQ(read({Dir.path("src"), "sub/k.cu"}, "link/"), "shown");
}

TEST_F(DiffSources, NothingLeadsOutOfTheFolder) {
  fs::create_symlink("../src-private/key", Dir.path("src/file"));
  fs::create_directory_symlink("../src-private", Dir.path("src/folder"));
  for (const std::string &Directory : {Dir.path("src"), std::string("/gone")})
    for (const std::string &Name :
         Arguments{"../src-private/key", "file", "folder/key", "sub", "",
                   "folder/../src-private/key", Dir.path("src-private/key")})
      EXPECT_THAT(read({Directory, Name}), HasSubstr("not in a folder"))
          << Directory << ' ' << Name;
}

TEST_F(DiffSources, RefusesAFileThatHasChangedOrIsHuge) {
  EXPECT_EQ(read({"", "sub/k.cu", "3fdec1ddf038c12af81ea185ed8c8083"}),
            "shown");
  EXPECT_THAT(read({"", "sub/k.cu", std::string(32, '0')}),
              HasSubstr("has changed"));
  fs::resize_file(Dir.path("src/sub/k.cu"), 9 << 20);
  EXPECT_THAT(read({"", "sub/k.cu"}), HasSubstr("larger than 8 MiB"));
}

TEST_F(DiffSources, ThePageHasSourceTextOnlyOnRequest) {
  std::string Page = Dir.path("page.html"),
              Text = "__launch_bounds__(128, 2) blur";
  Arguments Flags = {inputPath("clang-cuda/basic.22.O0g.ll"), "--emit=ptx",
                     "--diff-html=" + Page};
  ASSERT_EQ(compileIR("", Flags).Status, 0);
  EXPECT_THAT(readFile(Page), Not(HasSubstr(Text)));
  Flags.push_back("--diff-sources=" + inputPath("clang-cuda"));
  ASSERT_EQ(compileIR("", Flags).Status, 0);
  EXPECT_THAT(readFile(Page), HasSubstr(Text));

  Flags.push_back("--diff-sources=" + Page);
  ToolResult Refused = compileIR("", Flags);
  EXPECT_EQ(Refused.Status, 2);
  EXPECT_THAT(Refused.Messages, HasSubstr("page.html' is not a folder"));
}

} // namespace
