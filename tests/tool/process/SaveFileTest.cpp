#include "tests/support/Tool.h"

#include <filesystem>

using namespace nvptxopt::test;
using testing::HasSubstr;
namespace fs = std::filesystem;

namespace {

class SaveFile : public testing::Test {
protected:
  /// Runs a shell line in which $0 is the tool and $1 a large input.
  ToolResult shell(const std::string &Line) const {
    return runProgram("bash",
                      {"-c", "cd \"$2\"; " + Line, toolPath(),
                       inputPath("clang-cuda/basic.22.O0g.ll"), Dir.path("")});
  }
  long filesInFolder() const {
    return std::distance(fs::directory_iterator(Dir.path("")), {});
  }

  TempDir Dir;
  const std::string Kernel = "define ptx_kernel void @k() { ret void }";
};

} // namespace

TEST_F(SaveFile, FailureKeepsTheOldOutput) {
  std::string Output = Dir.write("out.ptx", "old");
  EXPECT_EQ(runTool({"-o", Output}, "not IR").Status, 1);
  ToolResult TooBig = shell(R"(ulimit -f 4; "$0" "$1" -o out.ptx)");
  EXPECT_EQ(TooBig.Status, 1);
  EXPECT_THAT(TooBig.Messages, HasSubstr("cannot write 'out.ptx'"));
  EXPECT_EQ(readFile(Output), "old");
  EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(SaveFile, SignalBeforeWritingKeepsTheOldOutput) {
  std::string Output = Dir.write("out.ptx", "old");
  for (std::string Signal : {"INT", "KILL"})
    EXPECT_NE(
        shell("sleep 0.4 | timeout -s " + Signal + R"( 0.1 "$0" -o out.ptx)")
            .Status,
        0);
  EXPECT_EQ(readFile(Output), "old");
  EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(SaveFile, ReportsAFullDeviceAndAClosedPipe) {
  EXPECT_THAT(runTool({"-o", "/dev/full"}, Kernel).Messages,
              HasSubstr("No space left"));
  ToolResult Closed = shell(R"(exec > >(:); wait $!; "$0" "$1" -S)");
  EXPECT_EQ(Closed.Status, 1);
  EXPECT_THAT(Closed.Messages, HasSubstr("cannot write standard output"));
}

TEST_F(SaveFile, WritesToDevicesInPlace) {
  EXPECT_EQ(runTool({"-o", "/dev/null"}, Kernel).Status, 0);
  EXPECT_TRUE(fs::is_character_file("/dev/null"));
  EXPECT_THAT(runTool({"-S", "-o", "/dev/stdout"}, Kernel).Output,
              HasSubstr("@k"));
}

TEST_F(SaveFile, FollowsSymlinksAndKeepsPermissions) {
  fs::create_symlink("target.ll", Dir.path("link.ll"));
  ASSERT_EQ(runTool({"-o", Dir.path("link.ll")}, Kernel).Status, 0);
  fs::permissions(Dir.path("target.ll"), fs::perms::owner_all);
  ASSERT_EQ(runTool({"-o", Dir.path("link.ll")}, Kernel).Status, 0);
  EXPECT_TRUE(fs::is_symlink(Dir.path("link.ll")));
  EXPECT_THAT(readFile(Dir.path("target.ll")), HasSubstr("@k"));
  EXPECT_EQ(fs::status(Dir.path("target.ll")).permissions(),
            fs::perms::owner_all);
}

TEST_F(SaveFile, ReplacesItsOwnInputAtAnOddPath) {
  fs::create_directory(Dir.path("100% ö"));
  std::string Path = Dir.write("100% ö/a b.ll", Kernel);
  ToolResult Result = runTool({Path, "-o", Path});
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  EXPECT_THAT(readFile(Path), HasSubstr("target triple"));
}

TEST_F(SaveFile, NamesUnusablePaths) {
  EXPECT_THAT(runTool({Dir.path("absent.ll")}).Messages,
              HasSubstr("No such file"));
  EXPECT_THAT(runTool({Dir.path("")}).Messages, HasSubstr("Is a directory"));
  EXPECT_THAT(runTool({"-o", Dir.path("")}, Kernel).Messages,
              HasSubstr("Is a directory"));
  EXPECT_THAT(runTool({"-o", Dir.path("no/out.ll")}, Kernel).Messages,
              HasSubstr("No such file"));
}

TEST_F(SaveFile, KeepsBitcodeOffATerminal) {
  ToolResult Result = shell(R"(script -qec "'$0' '$1'" /dev/null)");
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Output,
              HasSubstr("not writing binary output to a terminal"));
}

TEST_F(SaveFile, ADescriptorKeepsWhatItsFileHolds) {
  ToolResult Run = shell(R"(
    { echo before; "$0" "$1" --emit=ptx -o /dev/fd/1; echo after; } >out
    { echo before; "$0" "$1" -o k.ptx --report=/dev/stderr; echo after; } >&2)");
  for (const std::string &Log : {readFile(Dir.path("out")), Run.Messages}) {
    EXPECT_THAT(Log, testing::StartsWith("before\n"));
    EXPECT_THAT(Log, HasSubstr("blur"));
    EXPECT_THAT(Log, testing::EndsWith("\nafter\n"));
  }
}

TEST_F(SaveFile, AFileSizeLimitIsAnErrorForEveryOutput) {
  for (std::string Flags : {"-o k.cubin", "-disable-output --diff-dir=steps"})
    EXPECT_EQ(shell(R"(ulimit -f 1; "$0" "$1" )" + Flags).Status, 1) << Flags;
}

TEST_F(SaveFile, MakeReadsEveryFileFromTheDepfile) {
  for (const char *Name : {"a=b.ll", "c;d.ll", "e|f.ll"})
    Dir.write(Name, "source_filename = \"empty\"");
  Dir.write("k.ll", Kernel);
  Dir.write("outer", "@inner");
  Dir.write("inner", "-o k.ptx --depfile=k.d");
  Dir.write("Makefile", "include k.d\nk.ptx:\n\t@echo '$(notdir $^)'\n");
  ToolResult Run = shell(
      llvmTool("llvm-as") + " k.ll && " + llvmTool("llvm-ar") +
      R"( rcT thin.a k.bc && "$0" a=b.ll 'c;d.ll' 'e|f.ll' thin.a @outer && make -sB k.ptx)");
  EXPECT_EQ(Run.Output, "c;d.ll a=b.ll e|f.ll thin.a k.bc outer inner\n")
      << Run.Messages;
}
