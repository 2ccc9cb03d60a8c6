#include "tests/support/Tool.h"

#include "llvm/ADT/StringRef.h"

using namespace nvptxopt::test;
using testing::HasSubstr;
using testing::Not;

static const char *const EditedCopy = R"(
  struct Params { float *out; int shift; float table[64]; };
  extern "C" __attribute__((global)) void edited(Params p, int i) {
    Params q = p;
    q.shift += i;
    *q.out = q.table[q.shift & 63];
  })";

static std::string clang(bool WithPlugin) {
  Arguments Flags = {"-x",
                     "cuda",
                     "--cuda-device-only",
                     "-nocudainc",
                     "-nocudalib",
                     "--cuda-gpu-arch=sm_90",
                     "--cuda-feature=+ptx80",
                     "-w",
                     "-O2",
                     "-S",
                     "-",
                     "-o",
                     "-"};
  if (WithPlugin)
    Flags.push_back("-fpass-plugin=" + pluginPath());
  ToolResult Result = runProgram(llvmTool("clang"), Flags, EditedCopy);
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  return Result.Output;
}

TEST(Plugin, ClangLosesTheLocalCopy) {
  EXPECT_THAT(clang(false), HasSubstr("__local_depot"));
  EXPECT_THAT(clang(true), Not(HasSubstr("__local_depot")));
}

TEST(Plugin, OptRunsOurPassesOnGpuModulesOnly) {
  auto Opt = [](const std::string &Triple) {
    return runProgram(llvmTool("opt"),
                      {"-load-pass-plugin=" + pluginPath(),
                       "-passes=mark-global-pointers", "-S",
                       "-mtriple=" + Triple},
                      "define ptx_kernel void @k(ptr %p) { store i8 0, ptr %p "
                      "ret void }")
        .Output;
  };
  EXPECT_THAT(Opt("nvptx64-nvidia-cuda"),
              HasSubstr("store i8 0, ptr addrspace(1)"));
  EXPECT_THAT(Opt("x86_64"), HasSubstr("store i8 0, ptr %p"));
}

TEST(Plugin, HasTheOptimiserAndItsPasses) {
  ToolResult Result =
      runProgram(llvmTool("opt"),
                 {"-load-pass-plugin=" + pluginPath(), "-S",
                  "-mtriple=nvptx64-nvidia-cuda",
                  "-passes=function(widen-slots),flatten-calls,optimize<O3>"},
                 R"(
    define internal i32 @twice(i32 %x) {
      %sum = add i32 %x, %x
      ret i32 %sum
    }
    define ptx_kernel void @k(ptr %p) {
      %v = call i32 @twice(i32 21)
      store i32 %v, ptr %p
      ret void
    })");
  EXPECT_THAT(Result.Output, HasSubstr("store i32 42")) << Result.Messages;
}

TEST(Plugin, KeepsAMatrixProductInOneLoop) {
  ToolResult Result = runProgram(llvmTool("opt"),
                                 {"-load-pass-plugin=" + pluginPath(), "-S",
                                  "-O2", "-mtriple=nvptx64-nvidia-cuda"},
                                 R"(
    define ptx_kernel void @k(ptr %p, i32 %n) {
      %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %isFirst = icmp eq i32 %lane, 0
      br label %loop
    loop:
      %sum = phi i32 [ 0, %0 ], [ %new, %latch ]
      %pair = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(
          i32 %n, i32 %lane, i32 %sum, i32 0)
      %new = extractvalue { i32, i32 } %pair, 0
      br i1 %isFirst, label %write, label %latch
    write:
      %place = getelementptr i32, ptr %p, i32 %sum
      store i32 %new, ptr %place
      br label %latch
    latch:
      %more = icmp slt i32 %new, %n
      br i1 %more, label %loop, label %exit
    exit:
      store i32 %new, ptr %p
      ret void
    })");
  EXPECT_EQ(llvm::StringRef(Result.Output).count("%lane, i32 "), 1U)
      << Result.Output << Result.Messages;
}
