// The command lines of llc's callers and of rustc.

#include "tests/support/Executor.h"

using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

static const std::string MultiplyAdd = R"(
  declare void @later()
  define ptx_kernel void @k(ptr %p, float %a, float %b) {
    %product = fmul float %a, %b
    %sum = fadd float %product, %a
    %quotient = fdiv float %sum, %b
    store float %quotient, ptr %p
    call void @later()
    ret void
  })";

TEST(Llc, TakesJuliasCommand) {
  ToolResult Result =
      compileIR(MultiplyAdd,
                {"-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80", "-mattr=+ptx78",
                 "-nvptx-fma-level=1", "-filetype=asm", "-o", "y"});
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  EXPECT_THAT(Result.Output, HasSubstr(".version 7.8\n.target sm_80"));
  EXPECT_THAT(Result.Output, HasSubstr("fma.rn.f32"));
  EXPECT_THAT(Result.Output, HasSubstr(".extern .func later"));
}

TEST(Llc, TakesTheOtherUsualFlags) {
  EXPECT_THAT(compileIR(MultiplyAdd, {"-march=nvptx", "-O=3"}).Output,
              HasSubstr(".address_size 32"));
  EXPECT_THAT(
      compileIR(MultiplyAdd, {"-march=nvptx64", "-fp-contract=off"}).Output,
      HasSubstr("mul.rn.f32"));
  EXPECT_EQ(compileIR(MultiplyAdd, {"-filetype=null"}).Output, "");
  EXPECT_EQ(compileIR(MultiplyAdd, {"-filetype=obj"}).Status, 2);
  EXPECT_EQ(
      compileIR(MultiplyAdd, {"-filetype=asm", "--relocatable=false"}).Status,
      1);
  // LLVM's options last as long as the process.
  EXPECT_THAT(runTool({"-filetype", "asm", "--nvptx-prec-divf32=0",
                       "-relocation-model=static", "-verify-machineinstrs"},
                      MultiplyAdd)
                  .Output,
              HasSubstr("div.approx.f32"));
  EXPECT_EQ(runTool({"-filetype=asm", "--nvptx-no-such"}, MultiplyAdd).Status,
            2);
}

TEST(Llc, ArchitectureKeepsTheModulesDriverInterface) {
  EXPECT_THAT(compileIR("target triple = \"nvptx64-nvidia-nvcl\"",
                        {"-march=nvptx64", "-S"})
                  .Output,
              HasSubstr("nvptx64-nvidia-nvcl"));
}

TEST(Rustc, LinksWhatTheExportsNeed) {
  TempDir Dir;
  auto Object = [&](const std::string &Name, const std::string &IR) {
    return Dir.write(Name, compileIR(IR, {"-passes="}).Output);
  };
  auto Crate = [&](const std::string &Name, const std::string &IR) {
    std::string Path = Dir.path("lib" + Name + ".rlib");
    EXPECT_EQ(runProgram(llvmTool("llvm-ar"),
                         {"rcs", Path, Object(Name + ".rcgu.o", IR)})
                  .Status,
              0);
    return Path;
  };
  std::string Top = Object("top.rcgu.o", R"(
    declare i32 @twice(i32)
    define ptx_kernel void @top(ptr %p, i32 %x) {
      %y = call i32 @twice(i32 %x)
      store i32 %y, ptr %p
      ret void
    }
    define void @unexported() { ret void })");
  std::string Dependency = Crate("dependency", R"(
    define ptx_kernel void @inherited(ptr %p) {
      store i32 7, ptr %p
      ret void
    })");
  std::string Core = Crate("core", R"(
    define i32 @twice(i32 %x) {
      %y = shl i32 %x, 1
      ret i32 %y
    }
    define ptx_kernel void @unwanted() { ret void })");

  for (const char *Level : {"-O0", "-O3"}) {
    ToolResult Result =
        compileIR("", {"--export-symbol", "top", "--export-symbol", "inherited",
                       Top, Dependency, Core, "-L", Dir.path(""), "--target",
                       "nvptx64-nvidia-cuda", "--target-cpu", "sm_80",
                       "--target-feature=+ptx32,+ptx70", "-o", "top.ptx", Level,
                       "--debug", "--lto"});
    ASSERT_EQ(Result.Status, 0) << Result.Messages;
    const std::string &Ptx = Result.Output;
    EXPECT_THAT(Ptx, HasSubstr(".target sm_80\n"));
    EXPECT_THAT(Ptx, Not(testing::ContainsRegex("unexported|unwanted")));
    EXPECT_THAT(runPtxKernel(Ptx, {.Kernel = "top", .Values = {{1, 21}}})
                    .buffer<int>(0, 1),
                ElementsAre(42));
    EXPECT_THAT(runPtxKernel(Ptx, {.Kernel = "inherited"}).buffer<int>(0, 1),
                ElementsAre(7));
  }
  // Without rustc's options, an archive among the inputs is linked whole.
  EXPECT_THAT(ptxFor("", {Top, Core}), HasSubstr("unwanted"));
}
