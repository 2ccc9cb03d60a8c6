#include "tests/support/Executor.h"
#include "tool/wrap/ClangJobs.h"

#include "llvm/Support/Compiler.h"

#include <filesystem>

using namespace nvptxopt;
using namespace nvptxopt::test;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

namespace {

/// The toolkit's headers take seconds to parse, so these tests do without.
class Wrap : public testing::Test {
protected:
  void SetUp() override {
    REQUIRE_CUDA_TOOLKIT();
    fs::create_directory(Dir.path("tmp"));
  }
  void TearDown() override {
    EXPECT_TRUE(IsSkipped() || fs::is_empty(Dir.path("tmp")));
  }

  Arguments clangCommand(const Arguments &Flags) const {
    Arguments Whole = {llvmTool("clang++"),
                       "-nocudainc",
                       "-Wno-unknown-cuda-version",
                       Source,
                       "-o",
                       Output};
    llvm::append_range(Whole, Flags);
    return Whole;
  }
  ToolResult run(Arguments Whole) const {
    Whole.insert(Whole.begin(), "TMPDIR=" + Dir.path("tmp"));
    return runProgram("env", Whole);
  }
  ToolResult wrap(const Arguments &Flags, const Arguments &Ours = {}) const {
    Arguments Whole = {toolPath()};
    llvm::append_range(Whole, Ours);
    Whole.emplace_back("--wrap");
    llvm::append_range(Whole, clangCommand(Flags));
    return run(Whole);
  }
  std::string devicePtx(Arguments Flags, const Arguments &Ours = {}) const {
    llvm::append_range(
        Flags, Arguments{"--offload-arch=sm_80", "--cuda-device-only", "-S"});
    ToolResult Result = wrap(Flags, Ours);
    EXPECT_EQ(Result.Status, 0) << Result.Messages;
    return readFile(Output);
  }

  TempDir Dir;
  std::string Output = Dir.path("out $(false) `x` \\\";\n.o");
  std::string Header = Dir.write("header.h", R"(
    extern "C" int __cudaPopCallConfiguration(...);
    struct dim3 { unsigned x, y, z; };
    extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
    __attribute__((device)) int reflect(const char *) asm("__nvvm_reflect");
    __attribute__((device)) int elsewhere();)");
  /// LLVM's own back end answers the question with 0.
  std::string Source = Dir.write("a 'b' $c.cu", R"(#include "header.h"
    __attribute__((global)) void k(int *Out) {
      int Unused;
      Out[0] = 41 + reflect("__CUDA_PREC_DIV");
    #ifdef CALL
      Out[1] = elsewhere();
    #endif
    })");
};

} // namespace

/// The PTX in an object whose fatbin is not compressed.
static std::vector<std::string> embeddedPtx(const std::string &Path) {
  std::string Bytes = readFile(Path);
  std::vector<std::string> Found;
  for (size_t At = 0; (At = Bytes.find(".version ", At)) != std::string::npos;)
    At += Found.emplace_back(Bytes.c_str() + At).size();
  return Found;
}

TEST_F(Wrap, BuildsAnObjectForTwoGpusWithItsDepfile) {
  ToolResult Result =
      wrap({"-O2", "-c", "--offload-arch=sm_80,sm_90", "--cuda-include-ptx=all",
            "-Xcuda-fatbinary", "--compress=false", "-MD", "-MF", Dir.path("d"),
            "-MJ", Dir.path("j")});
  ASSERT_EQ(Result.Status, 0) << Result.Messages;
  EXPECT_EQ(Result.Messages, "");
  std::vector<std::string> Codes = embeddedPtx(Output);
  ASSERT_THAT(Codes, ElementsAre(HasSubstr("sm_80"), HasSubstr("sm_90")));
  for (const std::string &Ptx : Codes)
    EXPECT_THAT(runPtxKernel(Ptx).buffer<int>(0, 1), ElementsAre(42));
  EXPECT_THAT(readFile(Dir.path("d")), HasSubstr(Header));
  EXPECT_THAT(readFile(Dir.path("j")), HasSubstr("\"arguments\""));
}

TEST_F(Wrap, FollowsClangsLevelAndDebugInfo) {
  EXPECT_THAT(devicePtx({"-g"}), HasSubstr("sm_80, debug"));
  EXPECT_EQ(wrap({"-gline-tables-only", "-c", "--offload-arch=sm_80"}).Messages,
            "");
  std::string Optimized = devicePtx({"-g", "-O2"});
  EXPECT_THAT(Optimized, HasSubstr(".loc"));
  EXPECT_THAT(Optimized, Not(ContainsRegex("sm_80, debug|\\.local")));
}

TEST_F(Wrap, OnlyRelocatableCodeMayLackAFunction) {
  EXPECT_THAT(devicePtx({"-DCALL", "-fgpu-rdc"}), HasSubstr(".extern .func"));
  Dir.write(fs::path(Output).filename(), "old");
  ToolResult Whole = wrap({"-DCALL", "-c", "--offload-arch=sm_80"});
  EXPECT_EQ(Whole.Status, 1);
  EXPECT_THAT(Whole.Messages, HasSubstr("elsewhere()"));
  EXPECT_EQ(readFile(Output), "old");
}

TEST_F(Wrap, KeepsClangsMessagesAndStatus) {
  std::string Failing = Dir.write("ptxas", "#!/bin/sh\nexit 7");
  fs::permissions(Failing, fs::perms::owner_all);
  for (Arguments Flags : std::vector<Arguments>{{"-Wall", "-Lunused"},
                                                {"-Wall", "-Werror"},
                                                {"--no-such-flag"},
                                                {"--ptxas-path=" + Failing}}) {
    llvm::append_range(Flags, Arguments{"-c", "--offload-arch=sm_80"});
    ToolResult Own = run(clangCommand(Flags)), Wrapped = wrap(Flags);
    EXPECT_NE(Own.Messages, "");
    EXPECT_EQ(Wrapped.Status, Own.Status) << Flags[0];
    EXPECT_EQ(Wrapped.Messages, Own.Messages);
  }
}

TEST_F(Wrap, PassesHostCommandsThrough) {
  ToolResult Result =
      runTool({"--wrap", llvmTool("clang"), "-E", "-P", "-DA=7", "-"}, "A");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(Result.Output, "7\n");
  EXPECT_THAT(runTool({"--wrap", "no-such-clang"}).Messages,
              HasSubstr("no program 'no-such-clang'"));
}

TEST_F(Wrap, TakesOurOptionsAheadOfTheCommand) {
  EXPECT_THAT(devicePtx({}, {"--launch-bounds=_Z1kPi:96"}),
              HasSubstr(".maxntid 96"));
  fs::remove(Output);
  Arguments Two = {"-c", "--offload-arch=sm_80,sm_90", "-###"};
  EXPECT_THAT(wrap(Two, {"--maxrregcount=40", "--fmad=false"}).Messages,
              HasSubstr(".s\" \"--fmad=false\" \"--maxrregcount=40\"\n"));
  EXPECT_FALSE(fs::exists(Output));
  EXPECT_EQ(wrap(Two, {"--report=" + Dir.path("r")}).Status, 2);
  EXPECT_EQ(wrap(Two, {"-mcpu=sm_80"}).Status, 2);
}

TEST_F(Wrap, SaysWhenTheLinkerWillCompileInstead) {
  EXPECT_THAT(
      wrap({"-c", "--offload-arch=sm_80", "-fgpu-rdc", "-foffload-lto", "-###"})
          .Messages,
      HasSubstr("compiles no device code"));
}

TEST_F(Wrap, TerminationLeavesNoFolder) {
  std::string Slow =
      Dir.write("ptxas", "#!/bin/sh\nkill $PPID; exec sleep 500");
  fs::permissions(Slow, fs::perms::owner_all);
  EXPECT_LT(wrap({"-c", "--offload-arch=sm_80", "--ptxas-path=" + Slow}).Status,
            0);
}

TEST(ClangPlan, TakesNoJobFromANameInAMessage) {
  ClangPlan Plan = readClangPlan(
      "clang version 22\nclang: warning: '-L\n \"a\"\n' is unused\n"
      " (in-process)\n \"b\" \"c\\\"\\\\\n\" \"\"\n");
  EXPECT_EQ(Plan.Banner, "clang version 22\n");
  EXPECT_EQ(Plan.Messages, "clang: warning: '-L\n \"a\"\n' is unused\n");
  EXPECT_THAT(Plan.Jobs, ElementsAre(ElementsAre("b", "c\"\\\n", "")));
}

// Nearly all the time here is clang's, so sanitizers would learn nothing new.
#if !LLVM_ADDRESS_SANITIZER_BUILD && !LLVM_THREAD_SANITIZER_BUILD
TEST_F(Wrap, IsACMakeProjectsLauncher) {
  const char *CMake = std::getenv("NVPTX_OPT_CUDA_CMAKE");
  if (!CMake)
    GTEST_SKIP() << "needs NVPTX_OPT_CUDA_CMAKE, a CMake that knows clang 22";
  std::string Build = Dir.path("build");
  ToolResult Configured = runProgram(
      CMake, {"-S", inputPath("../tests/tool/wrap/project"), "-B", Build,
              "-DCMAKE_BUILD_TYPE=Release",
              "-DCMAKE_CUDA_COMPILER=" + llvmTool("clang++"),
              "-DCMAKE_CUDA_ARCHITECTURES=80;90",
              "-DCMAKE_CUDA_FLAGS=--no-offload-new-driver",
              "-DCMAKE_CUDA_COMPILER_LAUNCHER=" + toolPath() + ";--wrap"});
  ASSERT_EQ(Configured.Status, 0) << Configured.Messages;
  ToolResult Built = runProgram(CMake, {"--build", Build});
  ASSERT_EQ(Built.Status, 0) << Built.Output << Built.Messages;
  EXPECT_EQ(runProgram(Build + "/app", {}).Output, "the host code runs\n");

  std::vector<std::string> Codes = embeddedPtx(Build + "/app");
  ASSERT_EQ(Codes.size(), 2U);
  for (auto [Ptx, Arch] : llvm::zip(Codes, std::array{800, 900})) {
    EXPECT_THAT(runPtxKernel(Ptx, {.Kernel = "describe", .Values = {{1, 49}}})
                    .buffer<int>(0, 3),
                ElementsAre(Arch, 1, 7));
    EXPECT_THAT(runPtxKernel(Ptx, {.Kernel = "_ZL5weighPi7Weights",
                                   .Threads = 2,
                                   .Values = {{1, 5ULL << 32}}})
                    .buffer<int>(0, 2),
                ElementsAre(0, 5));
  }
}
#endif
