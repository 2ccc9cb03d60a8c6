#include "tool/process/CrashGuard.h"
#include "tests/support/Tool.h"

#include <filesystem>
#include <random>
#include <sys/time.h>

using namespace nvptxopt::test;
using testing::AnyOf;
using testing::HasSubstr;
using testing::Not;

static ToolResult runWithTemp(const TempDir &Dir, Arguments Flags) {
  Flags.insert(Flags.begin(), {"TMPDIR=" + Dir.path(""), toolPath()});
  return runProgram("env", Flags,
                    "define ptx_kernel void @victim() { ret void }");
}

TEST(CrashGuard, CrashNamesThePassAndSavesAReproducer) {
  TempDir Dir;
  std::string Output = Dir.path("it's $(out).ptx");
  ToolResult Result =
      runWithTemp(Dir, {"-passes=trigger-crash-function", "-o", Output});
  EXPECT_EQ(Result.Status, 70);
  EXPECT_THAT(Result.Messages, HasSubstr("trigger-crash-function"));
  EXPECT_THAT(Result.Messages, HasSubstr("victim"));
  EXPECT_FALSE(std::filesystem::exists(Output));

  std::string Script =
      std::filesystem::directory_iterator(Dir.path(""))->path() / "command.sh";
  EXPECT_THAT(Result.Messages, HasSubstr(Script));
  ToolResult Replay =
      runProgram("env", {"TMPDIR=" + Dir.path(""), "sh", Script});
  EXPECT_EQ(Replay.Status, 70);
  EXPECT_THAT(Replay.Messages, HasSubstr("victim"));
}

TEST(CrashGuard, BrokenIrFromAPassIsOurFault) {
  TempDir Dir;
  EXPECT_EQ(runWithTemp(Dir, {"-passes=trigger-verifier-error"}).Status, 70);
}

TEST(CrashGuard, AbortOnCrashLetsTheSignalThrough) {
  TempDir Dir;
  EXPECT_LT(
      runWithTemp(Dir, {"-passes=trigger-crash-function", "--abort-on-crash"})
          .Status,
      0);
  EXPECT_TRUE(std::filesystem::is_empty(Dir.path("")));
}

TEST(CrashGuard, SelectionFailureIsAPlainError) {
  ToolResult Result = runTool({"-passes=", "--emit=ptx"}, R"(
    define float @f(float %x) {
      %y = call float @llvm.sin.f32(float %x)
      ret float %y
    })");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Messages, HasSubstr("no instruction for 'fsin'"));
  EXPECT_THAT(Result.Messages, Not(HasSubstr("Cannot select")));
}

TEST(CrashGuard, ACorruptLibraryIsTheInputsFault) {
  TempDir Dir;
  std::string Library =
      compileIR("define void @f(ptr %p) { store i8 1, ptr %p ret void }", {})
          .Output;
  for (size_t Byte = 32; Byte < Library.size(); Byte += 13) {
    std::string Corrupt = Library;
    Corrupt[Byte] ^= 0x10;
    ToolResult Result = runProgram(
        "env",
        {"ASAN_OPTIONS=exitcode=1:max_allocation_size_mb=1000", toolPath(),
         "--emit=ptx", "--link", Dir.write("f.bc", Corrupt)},
        R"(
      declare void @f(ptr)
      define ptx_kernel void @k(ptr %p) { call void @f(ptr %p) ret void })");
    EXPECT_THAT(Result.Status, AnyOf(0, 1)) << Byte << Result.Messages;
  }
}

TEST(CrashGuard, ALibraryIsReadUnderCaps) {
  // Under a sanitizer memory has no cap, so the library is not blamed.
  constexpr bool IsSanitized =
      LLVM_ADDRESS_SANITIZER_BUILD + LLVM_THREAD_SANITIZER_BUILD != 0;
  auto Read = [] {
    nvptxopt::Config Settings;
    nvptxopt::CrashGuard::watchMemory();
    nvptxopt::CrashGuard Guard(Settings, {}, {});
    Guard.readLibrary({"", "greedy.bc"}, [] {
      rlimit Memory = {};
      itimerval Time = {};
      getrlimit(RLIMIT_DATA, &Memory);
      getitimer(ITIMER_VIRTUAL, &Time);
      if (Time.it_value.tv_sec > 0 &&
          (IsSanitized || Memory.rlim_cur != RLIM_INFINITY))
        llvm::report_bad_alloc_error("");
    });
  };
  EXPECT_EXIT(Read(), testing::ExitedWithCode(1),
              IsSanitized
                  ? "out of memory"
                  : "cannot read the library 'greedy.bc'.*out of memory");
}

TEST(CrashGuard, CorruptBitcodeIsRejectedOrCompiled) {
  // Sanitizers report LLVM's reader before the guard can, and void the cap.
  Arguments Quiet = {"ASAN_OPTIONS=exitcode=1:max_allocation_size_mb=1000",
                     toolPath(), "--emit=ptx"};
  const std::string Files[] = {
      readFile(inputPath("clang-cuda/texsurf.19.O0g.bc")),
      readFile(inputPath("clang-cuda/basic.14.O2.bc")),
      readFile(inputPath("zig/kernels.fast.bc"))};
  // Each --gtest_repeat goes on where the last one stopped.
  static std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Trial = 0; Trial < 60; ++Trial) {
    std::string Corrupt = Files[Trial % std::size(Files)];
    size_t Bit = Random() % (Corrupt.size() * 8);
    if (Trial % 10 == 0)
      Corrupt.resize(Bit / 32 * 4);
    else
      Corrupt[Bit / 8] ^= 1 << Bit % 8;
    ToolResult Result = runProgram("env", Quiet, Corrupt);
    EXPECT_THAT(Result.Status, AnyOf(0, 1)) << "bit " << Bit << Result.Messages;
  }
}
