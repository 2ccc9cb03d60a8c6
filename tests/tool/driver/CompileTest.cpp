#include "tests/support/IrFile.h"
#include "tests/support/Tool.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace nvptxopt::test;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

static std::string kernel(const std::string &Attributes = "") {
  return "define ptx_kernel void @k(ptr %p, i32 %x) " + Attributes + R"( {
    %same = add i32 %x, 0
    store i32 %same, ptr %p
    ret void
  })";
}

TEST(Compile, TargetComesFromFlagsThenModuleThenDefault) {
  std::string Named =
      kernel(R"("target-cpu"="sm_86" "target-features"="+ptx78")");
  EXPECT_THAT(ptxFor(kernel()),
              HasSubstr(".version 6.3\n.target sm_75\n.address_size 64"));
  EXPECT_THAT(ptxFor(Named), HasSubstr(".version 7.8\n.target sm_86\n"));
  EXPECT_THAT(ptxFor(Named, {"-mcpu=sm_80", "-mattr=ptx72"}),
              HasSubstr(".version 7.2\n.target sm_80\n"));
}

TEST(Compile, IrOutputRemembersTheTarget) {
  std::string IR =
      compileIR(kernel(), {"-S", "-mcpu=sm_90a", "-mattr=+ptx83"}).Output;
  EXPECT_THAT(ptxFor(IR), HasSubstr(".version 8.3\n.target sm_90a\n"));
}

TEST(Compile, BadTargetsAreNamed) {
  auto Expect = [](const std::string &IR, const Arguments &Flags, int Status,
                   const char *Words) {
    ToolResult Result = compileIR(IR, Flags);
    EXPECT_EQ(Result.Status, Status) << Words;
    EXPECT_THAT(Result.Messages, HasSubstr(Words));
    EXPECT_EQ(Result.Output, "");
  };
  Expect(kernel(), {"-mcpu=sm_99"}, 2, "unknown CPU 'sm_99'");
  Expect(kernel(), {"-mattr=+avx"}, 2, "unknown feature '+avx'");
  Expect(kernel(), {"-mtriple=x86_64"}, 2, "x86_64");
  Expect(kernel(), {"-mcpu=sm_90", "-mattr=+ptx70"}, 1, "needs -mattr=+ptx78");
  Expect(kernel(R"("target-cpu"="gfx90a")"), {}, 1, "unknown CPU 'gfx90a'");
  Expect(kernel(R"("target-features"="+ptx99")"), {}, 1, "+ptx99");
  Expect(kernel(), {"-passes=gvn,nonsense"}, 2, "nonsense");
}

TEST(Compile, OptimiserRunsFromO1Up) {
  for (const char *Level : {"-O1", "-O2", "-O3", "-Os", "-Oz"})
    EXPECT_THAT(compileIR(kernel(), {"-S", Level}).Output,
                Not(HasSubstr("add ")))
        << Level;
  for (const Arguments &Flags :
       std::vector<Arguments>{{"-S"}, {"-S", "-O0"}, {"-S", "-O3", "-passes="}})
    EXPECT_THAT(compileIR(kernel(), Flags).Output, HasSubstr("add i32 %x, 0"));
}

TEST(Compile, OptNoneKeepsLlvmAwayButNotOurPasses) {
  std::string IR = compileIR(kernel("noinline optnone"), {"-S", "-O3"}).Output;
  EXPECT_THAT(IR, HasSubstr("i32 %x, 0"));
  EXPECT_THAT(IR, HasSubstr("addrspace(1)"));
}

TEST(Compile, MixesOurPassesWithLlvmsInEitherOrder) {
  for (const char *Passes :
       {"-passes=instsimplify,mark-global-pointers",
        "-passes=mark-global-pointers,function(dce,instsimplify)"})
    EXPECT_THAT(compileIR(kernel(), {"-S", Passes}).Output,
                HasSubstr("store i32 %x, ptr addrspace(1)"))
        << Passes;
}

TEST(Compile, PrintedPipelineIsTheOneThatRuns) {
  std::string Pipeline =
      compileIR("", {"-O3", "-print-pipeline-passes"}).Output;
  ASSERT_THAT(Pipeline, HasSubstr(",optimize<O3>,"));
  Pipeline.pop_back();
  std::string Input = inputPath("clang-cuda/basic.22.raw.ll");
  EXPECT_EQ(compileIR("", {Input, "-S", "-passes=" + Pipeline}).Output,
            compileIR("", {Input, "-S", "-O3"}).Output);
}

TEST(Compile, ReplayedPipelineGetsTheBackEndsRepairs) {
  for (const char *Level : {"-O0", "-O1", "-O3"})
    for (const char *Name :
         {"bit-loads", "half-denormals", "wide-shift-guards"}) {
      std::string Pipeline =
          compileIR("", {Level, "-print-pipeline-passes"}).Output;
      Pipeline.pop_back();
      std::string IR =
          readFile(testPath(std::string("reproducers/") + Name + ".ll"));
      EXPECT_EQ(ptxFor(IR, {Level, "-passes=" + Pipeline}), ptxFor(IR, {Level}))
          << Name << Level;
    }
}

TEST(Compile, PrintsAndSavesRemarks) {
  TempDir Dir;
  ToolResult Result =
      compileIR(kernel(), {"-pass-remarks=mark-global",
                           "-pass-remarks-output=" + Dir.path("r.yaml")});
  EXPECT_THAT(Result.Messages,
              ContainsRegex("remark: in 'k': .*\\[mark-global-pointers\\]"));
  EXPECT_THAT(readFile(Dir.path("r.yaml")),
              ContainsRegex("Pass: +mark-global-pointers"));
  EXPECT_EQ(compileIR(kernel(), {"-pass-remarks=^gvn$"}).Messages, "");
}

TEST(Compile, LlvmsInstrumentationKnowsOurPasses) {
  ToolResult Result =
      runTool({"-disable-output", "-print-after=mark-global-pointers",
               "-time-passes", "-verify-each"},
              kernel());
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(Result.Messages, HasSubstr("IR Dump After mark-global-pointers"));
  EXPECT_THAT(Result.Messages, HasSubstr("Pass execution timing report"));
  EXPECT_EQ(runTool({"-mllvm", "-no-such-option"}, kernel()).Status, 2);
}

TEST(Compile, WritesATimeTrace) {
  TempDir Dir;
  ASSERT_EQ(runTool({"-O3", "-ftime-trace", "-o", Dir.path("k.ptx")}, kernel())
                .Status,
            0);
  auto Trace = llvm::json::parse(readFile(Dir.path("k.ptx.json")));
  ASSERT_TRUE(bool(Trace));
  EXPECT_FALSE(Trace->getAsObject()->getArray("traceEvents")->empty());
}

TEST(Compile, DepfileListsInputsAndLibraries) {
  TempDir Dir;
  std::string Input = Dir.write(
      "a b#$.ll", "declare void @f()\n"
                  "define ptx_kernel void @k() { call void @f() ret void }");
  std::string Library = Dir.write("lib.ll", "define void @f() { ret void }");
  compileIR("", {Input, "--link", Library, "-o", "k.ptx", "--depfile",
                 Dir.path("k.d")});
  EXPECT_EQ(readFile(Dir.path("k.d")), "k.ptx: \\\n  " +
                                           Dir.path("a\\ b\\#$$.ll") +
                                           " \\\n  " + Library + "\n");
}

TEST(Compile, AssemblesACubinAndPassesOnErrors) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_THAT(compileIR(kernel(), {"--emit=cubin"}).Output,
              StartsWith("\177ELF"));
  ToolResult Refused = compileIR(R"(define ptx_kernel void @k() {
    call void asm sideeffect "frobnicate;", ""()
    ret void
  })",
                                 {"--emit=cubin"});
  EXPECT_EQ(Refused.Status, 1);
  EXPECT_THAT(Refused.Messages, HasSubstr("frobnicate"));
}

TEST(Compile, SaysWherePtxasWasSought) {
  EXPECT_THAT(
      compileIR(kernel(), {"--emit=cubin", "--cuda-path=/nowhere"}).Messages,
      HasSubstr("/nowhere/bin/ptxas"));
}

TEST(Compile, NamesDoNotSteerTheTerminal) {
  EXPECT_THAT(runTool({"a\x1b[2J\r\xc2\x9b\xc3\xb6"}).Messages,
              HasSubstr("'a\\1B[2J\\0D\\C2\\9B\xc3\xb6'"));
}

#ifdef STATIC_LLVM
TEST(Compile, AnEarlierModuleHidesNoTexture) {
  // With this many, some texture gets the address of an earlier variable.
  constexpr unsigned Count = 50, Rounds = 10;
  std::string Variables, Textures, List;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Variables += llvm::formatv("@t{0} = global i64 0\n", Index);
    Textures += llvm::formatv(R"(@t{0} = addrspace(1) global i64 undef
      !{0} = !{{ptr addrspace(1) @t{0}, !"texture", i32 1}
    )",
                              Index);
    List += (Index ? ", !" : "!") + std::to_string(Index);
  }
  Textures += "!nvvm.annotations = !{" + List + "}\n";
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    ASSERT_EQ(compileIR(Variables, {"-S", "-passes=generic-to-nvvm"}).Status,
              0);
    ASSERT_EQ(llvm::StringRef(ptxFor(Textures)).count(".texref"), Count);
  }
}
#endif
