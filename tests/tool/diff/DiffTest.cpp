#include "tests/support/Tool.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <set>

using namespace nvptxopt::test;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace {

const std::string Kernels = R"(
target triple = "nvptx64-nvidia-cuda"
@a.b = internal addrspace(1) global i32 0
define ptx_kernel void @first(ptr %out, i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %copy = load i32, ptr %slot
  %same = add i32 %copy, 0
  store volatile i32 %same, ptr addrspace(1) @a.b
  ret void
}
define ptx_kernel void @second(ptr %out, i32 %x) {
  %twice = mul i32 %x, 2
  store i32 %twice, ptr %out
  ret void
})";

std::string logOf(const std::string &IR, Arguments Flags) {
  Flags.emplace_back("-S");
  ToolResult Result = compileIR(IR, Flags);
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  return Result.Messages;
}

/// The headings of the steps that --diff prints, without their numbers.
std::vector<std::string> stepsOf(const std::string &IR, Arguments Flags) {
  Flags.emplace_back("--diff");
  std::string Log = logOf(IR, Flags);
  std::vector<std::string> Steps;
  for (llvm::StringRef Line : llvm::split(Log, '\n'))
    if (Line.starts_with("=== step "))
      Steps.push_back(Line.split(": ").second.str());
  return Steps;
}

std::set<std::string> filesIn(const std::string &Directory) {
  std::set<std::string> Names;
  for (const auto &File : std::filesystem::directory_iterator(Directory))
    Names.insert(File.path().filename());
  return Names;
}

TEST(Diff, StepsAreOurPassesAndTheOptimiser) {
  std::vector<std::string> Steps = stepsOf(Kernels, {"-O3"});
  EXPECT_THAT(Steps, Contains("optimize").Times(1));
  EXPECT_THAT(Steps, Contains("legalize-names"));
  EXPECT_THAT(Steps, Not(Contains(HasSubstr("instcombine"))));
  EXPECT_THAT(Steps, Not(Contains("lower-computed-goto")));
}

TEST(Diff, GoesToStandardError) {
  ToolResult Result =
      runTool({"-passes=legalize-names", "--diff", "-S"}, Kernels);
  EXPECT_THAT(Result.Output, Not(HasSubstr("@@")));
  EXPECT_THAT(Result.Messages, HasSubstr(" @@ globals\n-@a.b = "));
  EXPECT_THAT(Result.Messages, HasSubstr(" @@ @first\n"));
  EXPECT_THAT(Result.Messages, Not(HasSubstr("@second")));
  EXPECT_THAT(Result.Messages, Not(HasSubstr("\033")));
}

TEST(Diff, ShowsTheRemarksOfOurPassesAndLlvms) {
  std::string Log =
      logOf(R"(
target triple = "nvptx64-nvidia-cuda"
define internal void @leaf() { ret void }
define void @jump(ptr %to) {
  call void @leaf()
  indirectbr ptr %to, [label %done]
done:
  ret void
})",
            {"-passes=lower-computed-goto,cgscc(inline)", "--diff"});
  EXPECT_THAT(Log,
              HasSubstr(": lower-computed-goto\nremark (passed): @jump: "));
  EXPECT_THAT(Log, HasSubstr(": inline on @jump\nremark (passed): @jump: "
                             "'leaf' inlined into 'jump'"));
  EXPECT_THAT(logOf(R"(
target triple = "nvptx64-nvidia-cuda"
define void @f(ptr %to, i1 %c) {
  br i1 %c, label %a, label %b
a:
  indirectbr ptr %to, [label %b]
b:
  indirectbr ptr %to, [label %a]
})",
                    {"-passes=lower-computed-goto", "--diff"}),
              HasSubstr(" (2 times)\n"));
}

TEST(Diff, EachOfSeveralInputsHasItsOwnFirstSteps) {
  TempDir Dir;
  std::string Other = Dir.write("other.ll", R"(
target triple = "nvptx64-nvidia-cuda"
@table = addrspace(2) constant i32 1
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0})");
  EXPECT_THAT(stepsOf(Kernels, {Other}),
              Contains("upgrade-nvvm-dialect on " + Other));
}

TEST(Diff, PassesThatThePipelineNamesAreSteps) {
  EXPECT_THAT(stepsOf(Kernels, {"-passes=function(sroa,instcombine),"
                                "legalize-names"}),
              ElementsAre("sroa on @first", "instcombine on @first",
                          "instcombine on @second", "legalize-names"));
}

TEST(Diff, AStockPipelineIsOneStep) {
  EXPECT_THAT(stepsOf(Kernels, {"-passes=legalize-names,default<O2>"}),
              ElementsAre("legalize-names", "optimize"));
}

TEST(Diff, PassListNarrowsAndWidens) {
  EXPECT_THAT(stepsOf(Kernels, {"-O3", "--diff-passes=legalize-names"}),
              ElementsAre("legalize-names"));
  EXPECT_THAT(stepsOf(Kernels, {"-O3", "--diff-passes=sroa"}),
              ElementsAre("sroa on @first"));
  for (const char *Wide : {"--diff-passes=default,sroa", "--diff-passes=all"})
    EXPECT_THAT(stepsOf(Kernels, {"-O3", Wide}),
                testing::IsSupersetOf(
                    {"sroa on @first", "optimize", "legalize-names"}));
}

TEST(Diff, AStepShowsNothingThatUnwatchedPassesDid) {
  std::string Log = logOf(Kernels, {"-passes=function(sroa),legalize-names",
                                    "--diff", "--diff-passes=legalize-names"});
  EXPECT_THAT(Log, HasSubstr("-@a.b"));
  EXPECT_THAT(Log, Not(HasSubstr("alloca")));
}

TEST(Diff, FunctionListNarrows) {
  Arguments Flags = {"-passes=instcombine", "--diff-functions=sec*"};
  EXPECT_THAT(stepsOf(Kernels, Flags), ElementsAre("instcombine on @second"));
  std::string Log = logOf(Kernels, {"-O3", "--diff-functions=second"});
  EXPECT_THAT(Log, HasSubstr("+  %twice = shl"));
  EXPECT_THAT(Log, Not(HasSubstr("%slot")));
}

TEST(Diff, MisspeltNamesGetAWarning) {
  EXPECT_THAT(logOf(Kernels, {"-O1", "--diff", "--diff-passes=srao"}),
              HasSubstr("no pass named 'srao'"));
  EXPECT_THAT(logOf(Kernels, {"--diff", "--diff-functions=frist"}),
              HasSubstr("no function matches 'frist'"));
  EXPECT_THAT(logOf(Kernels, {"-O1", "--diff", "--diff-passes=sroa",
                              "--diff-functions=first"}),
              Not(HasSubstr("warning")));
}

TEST(Diff, FollowsLoopAndCallGraphPassesThatDeleteTheirUnit) {
  const std::string IR = R"(
target triple = "nvptx64-nvidia-cuda"
define internal i32 @read(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @idle(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  %v = call i32 @read(ptr %p)
  ret i32 %v
})";
  EXPECT_THAT(stepsOf(IR, {"-passes=function(loop(loop-deletion)),"
                           "cgscc(argpromotion)"}),
              ElementsAre("loop-deletion on @idle", "argpromotion on @read"));
}

TEST(Diff, AFunctionPassShowsAttributesAndMetadata) {
  const std::string IR = R"(
target triple = "nvptx64-nvidia-cuda"
define i8 @f(ptr %p) {
  %a = load i8, ptr %p, !range !{i8 0, i8 4}
  %b = load i8, ptr %p, !range !{i8 0, i8 9}
  %c = add i8 %a, %b
  ret i8 %c
})";
  EXPECT_THAT(logOf(IR, {"-passes=gvn", "--diff"}),
              HasSubstr("-!0 = !{i8 0, i8 4}"));
  EXPECT_THAT(logOf(IR, {"-passes=cgscc(function-attrs)", "--diff"}),
              HasSubstr("+memory(argmem: read)"));
}

TEST(Diff, CuttingTheModuleIntoPiecesIsNotAChange) {
  std::string Log =
      logOf(Kernels, {"-O1", "--split-cost=1", "--diff-passes=all"});
  EXPECT_THAT(Log, HasSubstr(" on a piece of the module\n"));
  // That would be the end of a deleted kernel.
  EXPECT_THAT(Log, Not(HasSubstr("\n-}\n")));
}

TEST(Diff, NamesCannotSteerTheTerminal) {
  std::string Log =
      logOf(R"(
target triple = "nvptx64-nvidia-cuda"
define i32 @"\1B[2J\0A.x"(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
})",
            {"-passes=function(instcombine),legalize-names", "--diff"});
  EXPECT_THAT(Log, HasSubstr("instcombine on @\\1B[2J\\0A.x\n"));
  EXPECT_THAT(Log, Not(HasSubstr("\033")));
}

TEST(Diff, ANameMayLookLikeMoreSymbols) {
  EXPECT_THAT(
      stepsOf(
          R"(declare void @a.b() gc "\0A@x = global i8 0\0A@y = global i8 0\0A"
    define void @c.d() { ret void })",
          {"-passes=legalize-names"}),
      ElementsAre("legalize-names"));
}

TEST(Diff, DirectoryHoldsStepsThatCanBeReplayed) {
  TempDir Dir;
  std::string Steps = Dir.path("new/steps");
  EXPECT_THAT(logOf(Kernels, {"-passes=legalize-names,lower-computed-goto,"
                              "function(sroa)",
                              "--diff-dir=" + Steps}),
              IsEmpty());
  ASSERT_THAT(filesIn(Steps),
              ElementsAre("0000-input.ll", "0001-legalize-names.ll",
                          "0002-lower-computed-goto.ll", "0003-sroa.ll"));
  auto Replays = [&](const char *From, const char *Pass, const char *To) {
    ToolResult Result = compileIR(readFile(Steps + From), {Pass, "-S"});
    EXPECT_EQ(Result.Output, readFile(Steps + To)) << Result.Messages;
  };
  Replays("/0000-input.ll", "-passes=legalize-names",
          "/0001-legalize-names.ll");
  Replays("/0002-lower-computed-goto.ll", "-passes=sroa", "/0003-sroa.ll");
}

TEST(Diff, DirectoryAlsoHoldsWhatUnwatchedPassesLeft) {
  TempDir Dir;
  Arguments Flags = {"-O3", "--diff-dir=" + Dir.path("")};
  logOf(Kernels, {Flags[0], Flags[1], "--diff-passes=legalize-names"});
  EXPECT_THAT(filesIn(Dir.path("")),
              ElementsAre("0000-input.ll", "0001-before-legalize-names.ll",
                          "0002-legalize-names.ll"));
  EXPECT_THAT(logOf(Kernels, Flags), HasSubstr("steps of an earlier run"));
}

TEST(Diff, AnUnwritableFileIsAnError) {
  TempDir Dir;
  std::string Below = Dir.write("file", "") + "/below";
  for (const char *Flag : {"--diff-dir=", "--diff-html="}) {
    ToolResult Result = runTool({"-S", Flag + Below}, Kernels);
    EXPECT_EQ(Result.Status, 1);
    EXPECT_THAT(Result.Messages, HasSubstr("cannot write '" + Below));
  }
}

TEST(Diff, WatchingChangesNoByteOfTheOutput) {
  TempDir Dir;
  std::string Input = inputPath("clang-cuda/basic.22.raw.ll");
  for (const Arguments &Base :
       {Arguments{Input, "-O3", "--emit=ptx"},
        {Input, "-O3", "--split-cost=1"},
        {inputPath("clang-cuda/basic.22.O0g.ll"), "-O0", "--emit=ptx"},
        {Input, "-passes=default<O2>,function(gvn)"}}) {
    ToolResult Plain = compileIR("", Base);
    ASSERT_EQ(Plain.Status, 0) << Plain.Messages;
    for (const char *Passes :
         {"default", "inline,licm,globalopt,mark-global-pointers"}) {
      Arguments Flags = Base;
      Flags.insert(Flags.end(), {"--diff", "--diff-html=" + Dir.path("page"),
                                 std::string("--diff-passes=") + Passes});
      ToolResult Watched = compileIR("", Flags);
      EXPECT_THAT(Watched.Messages, HasSubstr("=== step"));
      EXPECT_TRUE(Watched.Output == Plain.Output) << Base[2] << ' ' << Passes;
    }
  }
}

} // namespace
