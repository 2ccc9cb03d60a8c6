#include "tests/support/Tool.h"
#include "tool/fuzz/harness/Worker.h"

#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <filesystem>

using namespace nvptxopt::fuzz;
using namespace nvptxopt::test;
using testing::HasSubstr;
using testing::Not;

namespace {

std::string fuzzerPath() {
  return std::filesystem::path(toolPath()).replace_filename("nvptx-fuzz");
}

ToolResult fuzz(const Arguments &Args) {
  return runProgram(fuzzerPath(), Args);
}

/// LLVM's own argument lowering takes the overwritten pointer for a global one.
const char *const Miscompiled = R"(; FLAGS: -passes=function(nvptx-lower-args)
target triple = "nvptx64-nvidia-cuda"
@tile = addrspace(3) global i32 undef
define ptx_kernel void @k(ptr byval(ptr) align 8 %s, ptr %out, i32 %n) {
  %bystander = mul i32 %n, 12345
  store i32 %bystander, ptr %out
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %s
  %p = load ptr, ptr %s
  store i32 1, ptr %p
  ret void
})";

TEST(Campaign, ASeededSliceFindsNothing) {
  TempDir Dir;
  ToolResult Run = fuzz({"--seed=1", "--cases=320", "--thorough-every=20",

                         "--findings=" + Dir.path("found")});
  EXPECT_EQ(Run.Status, 0) << Run.Output << Run.Messages;
  EXPECT_THAT(Run.Output, HasSubstr("320 cases in"));
  EXPECT_THAT(Run.Output, Not(HasSubstr("not supported")));
  EXPECT_THAT(Run.Output, Not(HasSubstr("undefined")));
  for (const char *Pass : {"read-params-in-place", "mark-global-pointers",
                           "copy-byval-params", "propagate-address-spaces",
                           "route-constant-reads", "expand-memory-copies"})
    EXPECT_THAT(Run.Output,
                testing::ContainsRegex(std::string("[1-9][0-9.]*%  ") + Pass));
}

TEST(Campaign, CsmithProgramsAgreeWithTheHost) {
  TempDir Dir;
  ToolResult Run = runProgram(inputPath("../scripts/fuzz_csmith.py"),
                              {"--programs=16", "--thorough-every=8",
                               "--fuzzer=" + fuzzerPath(),
                               "--findings=" + Dir.path("found")});
  EXPECT_EQ(Run.Status, 0) << Run.Output << Run.Messages;
  EXPECT_THAT(Run.Output,
              testing::ContainsRegex("[0-9]  agreed with the host"));
  EXPECT_THAT(Run.Output, Not(HasSubstr("not judged")));
}

TEST(Campaign, WantsZeroFromMain) {
  TempDir Dir;
  auto RunMain = [&](const std::string &Status) {
    return fuzz({"--main", "--quick",
                 Dir.write("main.ll",
                           "define i32 @main() { ret i32 " + Status + " }")});
  };
  EXPECT_THAT(RunMain("0").Output, testing::EndsWith("no finding\n"));
  EXPECT_THAT(
      RunMain("3").Output,
      HasSubstr("wrong value: main returns 3, as it does in the input"));
}

TEST(Campaign, NamesTheFirstStepThatDiffers) {
  TempDir Dir;
  EXPECT_THAT(fuzz({Dir.write("pass.ll", Miscompiled),
                    "--flags=-passes=lower-math,function(nvptx-lower-args),"
                    "legalize-names"})
                  .Output,
              HasSubstr("first differs after function(nvptx-lower-args)\n"));
  std::string Conversion = Dir.write("back-end.ll", R"(
    define ptx_kernel void @k(ptr %out) {
      store volatile i32 16842753, ptr %out
      %n = load volatile i32, ptr %out
      %rounded = uitofp i32 %n to bfloat
      store bfloat %rounded, ptr %out
      ret void
    })");
  EXPECT_EQ(fuzz({Conversion, "--quick"}).Status, 0);
  EXPECT_THAT(
      fuzz({Conversion, "--flags=--disable-workaround=bfloat-double-rounding"})
          .Output,
      HasSubstr("first differs after code generation"));
}

TEST(Campaign, PastFindingsStayFixed) {
  Arguments Files;
  for (const auto &File :
       std::filesystem::directory_iterator(inputPath("regressions")))
    if (File.path().extension() == ".ll")
      Files.push_back(File.path());
  ASSERT_FALSE(Files.empty());
  ToolResult Run = fuzz(Files);
  EXPECT_EQ(Run.Status, 0) << Run.Output << Run.Messages;
  EXPECT_THAT(Run.Output, Not(HasSubstr("not judged")));
}

TEST(Campaign, SavesAFindingThatReplays) {
  TempDir Dir;
  ToolResult Run = fuzz({"--cases=2000", "--stop", "--jobs=1",
                         "--flags=-passes=function(nvptx-lower-args)",
                         "--findings=" + Dir.path("found")});
  ASSERT_EQ(Run.Status, 1) << Run.Output << Run.Messages;
  std::string Saved =
      std::filesystem::directory_iterator(Dir.path("found"))->path();
  EXPECT_THAT(readFile(Saved), HasSubstr("; REPLAY: "));
  EXPECT_THAT(fuzz({Saved}).Output, HasSubstr("wrong value"));
  EXPECT_EQ(fuzz({Saved, "--flags=-passes="}).Status, 0);
}

TEST(Campaign, ShrinksAFinding) {
  TempDir Dir;
  ToolResult Run = fuzz({"--shrink", Dir.write("big.ll", Miscompiled)});
  ASSERT_EQ(Run.Status, 1) << Run.Output << Run.Messages;
  std::string Small = readFile(Dir.path("big.min.ll"));
  EXPECT_THAT(Small, HasSubstr("; wrong value: a shared pointer was cast"));
  EXPECT_THAT(Small, HasSubstr("load ptr"));
  EXPECT_THAT(Small, Not(HasSubstr("12345")));
}

TEST(Campaign, NamesAMissingFile) {
  ToolResult Run = fuzz({"absent.ll"});
  EXPECT_EQ(Run.Status, 2);
  EXPECT_THAT(Run.Messages, HasSubstr("absent.ll"));
}

std::string findingOfThirdCase(const std::function<void()> &Fault) {
  fflush(nullptr);
  Worker Process(5, 60, [&](unsigned Position) {
    if (Position == 2)
      Fault();
    return Report();
  });
  std::vector<Report> Reports = *Process.collect(/*Wait=*/true);
  EXPECT_EQ(Reports.size(), 3U);
  return Reports.back().finding();
}

TEST(Worker, TurnsCrashesAndHangsIntoFindings) {
  EXPECT_THAT(findingOfThirdCase([] { raise(SIGKILL); }), HasSubstr("crash: "));
  EXPECT_THAT(findingOfThirdCase([] { raise(SIGALRM); }), HasSubstr("hang: "));
  EXPECT_EQ(findingOfThirdCase(
                [] { llvm::reportFatalInternalError("Cannot select"); }),
            "crash: Cannot select");
}

TEST(Report, FindingsOfOneKindShareASignature) {
  auto SignatureOf = [](const char *Detail) {
    Report R;
    R.fail(Property::SameValues, Detail);
    return R.signature();
  };
  EXPECT_EQ(SignatureOf("a misaligned access at 4 (in 'f', thread 1)"),
            SignatureOf("a misaligned access at 12 (in 'g', thread 0)"));
  EXPECT_NE(SignatureOf("a misaligned access"), SignatureOf("a wild access"));
}

} // namespace
