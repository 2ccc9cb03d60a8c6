// A library is read, repaired and kept visible as an input is.

#include "tests/passes/link/LinkFixture.h"
#include "tests/support/Executor.h"

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

/// A unit of this kind, with the function !3 and the location !4.
std::string debugInfo(const std::string &Kind) {
  return R"(
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: )" +
         Kind + R"()
    !1 = !DIFile(filename: "a.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
    !4 = !DILocation(line: 7, scope: !3))";
}

TEST_F(LinkLibraries, LineTablesOfALateLibraryLeavePtxasOptimising) {
  std::string Lines = debugInfo("LineTablesOnly");
  std::string Library = Dir.write(
      "a.ll",
      "define void @free(ptr %p) noinline !dbg !3 { ret void, !dbg !4 }" +
          Lines);
  EXPECT_THAT(ptxFor(R"(
    declare void @_ZdlPv(ptr)
    define ptx_kernel void @k(ptr %p) !dbg !3 {
      call void @_ZdlPv(ptr %p), !dbg !4
      ret void
    })" + Lines,
                     {"--link=" + Library}),
              AllOf(HasSubstr(".loc"), Not(HasSubstr(", debug"))));
}

TEST_F(LinkLibraries, ALateLibraryHasNoMoreDebugInfoThanTheProgram) {
  std::string Full = debugInfo("FullDebug");
  // Nothing calls for the library until lower-math has run.
  std::string Library = "--link=" + Dir.write("a.ll", R"(
    define double @__nv_exp2(double %x) noinline !dbg !3 { ret double %x, !dbg !4 })" +
                                                          Full);
  std::string Program = R"(
    declare double @exp2(double)
    define ptx_kernel void @k(ptr %p, double %x) !dbg !3 {
      %y = call double @exp2(double %x), !dbg !4
      store double %y, ptr %p
      ret void
    })" + Full;
  EXPECT_THAT(ptxFor(Program, {Library, "-O3"}),
              AllOf(HasSubstr(".loc"), Not(HasSubstr(", debug"))));
  std::string Debuggable = ptxFor(Program, {Library, "-O0"});
  EXPECT_THAT(Debuggable, HasSubstr(", debug"));
  EXPECT_THAT(Debuggable, Not(HasSubstr(".debug_pubnames")));
}

TEST_F(LinkLibraries, OldBitcodeIsRepairedLikeAnInput) {
  std::string Library = "--link=" + inputPath("libraries/old-intrinsics.14.bc");
  std::string Counting = ptxFor(calling("count"), {Library, "-mcpu=sm_90"});
  EXPECT_THAT(Counting, AllOf(HasSubstr(".inc.u32"), Not(HasSubstr("fence")),
                              Not(HasSubstr(".sys"))));
  EXPECT_EQ(runPtxKernel(Counting).buffer<int>(0, 1).at(0), 41);
  std::string Matching = ptxFor(calling("match"), {Library, "-mcpu=sm_90"});
  EXPECT_EQ(runPtxKernel(Matching).buffer<int>(0, 1).at(0), 1);
}

TEST_F(LinkLibraries, BitcodeIsHeldToTheLimitsOfAnInput) {
  std::string Type = "i8";
  for (int Level = 0; Level < 1100; ++Level)
    Type.insert(0, "[1 x ").append("]");
  Options.Link.Libraries = {bitcode(
      "deep.bc", "@deep = external global " + Type + "\n" + returning("f", 1))};
  expectError(calling("f"), "nested too deeply");
}

TEST_F(LinkLibraries, TextIsRepairedLikeAnInput) {
  std::string Folder = "numba/";
  ToolResult Result =
      runTool({inputPath(Folder + "block_total.g.0.ll"),
               "--link=" + inputPath(Folder + "block_total.g.1.ll"),
               "--emit=ptx", "-o", "-"});
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  EXPECT_THAT(Result.Output,
              AllOf(HasSubstr(".add.f32"), Not(HasSubstr("fence")),
                    Not(HasSubstr(".sys"))));
}

TEST_F(LinkLibraries, TheHostStillReachesALibrarysVariable) {
  for (std::string Variable :
       {"@v = addrspace(1) externally_initialized global i32 0",
        "@v = protected addrspace(1) global i32 undef",
        "@v = addrspace(1) global i32 0\n@llvm.used = appending global "
        "[1 x ptr] [ptr addrspacecast (ptr addrspace(1) @v to ptr)]"}) {
    std::string Library = "--link=" + Dir.write("a.ll", Variable + R"(
      @own = addrspace(1) global i32 3
      define i32 @get() {
        %v = load i32, ptr addrspace(1) @v
        %own = load i32, ptr addrspace(1) @own
        %sum = add i32 %v, %own
        ret i32 %sum
      })");
    EXPECT_THAT(ptxFor(calling("get"), {Library, "-O3", "--internalize"}),
                AllOf(HasSubstr(".weak .global .align 4 .u32 v"),
                      HasSubstr("[v]"), Not(HasSubstr("own"))));
  }
}

} // namespace
} // namespace nvptxopt::test
