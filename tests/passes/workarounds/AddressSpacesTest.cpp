#include "tests/support/AbiFixture.h"

using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

using AbiSpaces = AbiFixture;

TEST_F(AbiSpaces, LocalSlotsBecomeGeneric) {
  std::string IR = R"(
; CHECK: %a = alloca [8 x i32], align 4{{$}}
; CHECK-NEXT: [[LOCAL:%.*]] = addrspacecast ptr %a to ptr addrspace(5)
; CHECK-NEXT: @llvm.lifetime.start.p0(ptr %a)
; CHECK-NEXT: store [8 x i32] zeroinitializer, ptr addrspace(5) [[LOCAL]]
; CHECK: @llvm.lifetime.end.p0(ptr %a)
define ptx_kernel void @k(ptr %o, i32 %n) noinline optnone {
  %a = alloca [8 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store [8 x i32] zeroinitializer, ptr addrspace(5) %a
  %i = and i32 %n, 7
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 1, ptr addrspace(5) %p
  %r = load i32, ptr addrspace(5) %a
  store i32 %r, ptr %o
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  ret void
})";
  expectRepair(IR);
}

TEST_F(AbiSpaces, DebugRecordsKeepTheirMeaning) {
  expectRewrite(R"(
; CHECK: [[LOCAL:%.*]] = addrspacecast ptr %a
; CHECK-NEXT: #dbg_declare(ptr %a,
; CHECK-NEXT: #dbg_value(ptr addrspace(5) [[LOCAL]],
define void @f(i32 %n) !dbg !3 {
  %a = alloca i32, i32 %n, addrspace(5)
    #dbg_declare(ptr addrspace(5) %a, !4, !DIExpression(), !6)
    #dbg_value(ptr addrspace(5) %a, !5, !DIExpression(), !6)
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocalVariable(name: "p", scope: !3)
!6 = !DILocation(line: 1, scope: !3))");
}

TEST_F(AbiSpaces, ALocalByvalParameterKeepsALocalAddress) {
  std::string IR = R"(
; CHECK: define ptx_kernel void @k(ptr %o, ptr byval([4 x i32]) %p, i32 %n)
; CHECK: %q = getelementptr i32, ptr %p, i32 %i
; CHECK-NEXT: [[LOCAL:%.*]] = addrspacecast ptr %q to ptr addrspace(5)
; CHECK-NEXT: call void @set(ptr addrspace(5) [[LOCAL]])
; CHECK-NEXT: load i32, ptr %p
define void @set(ptr addrspace(5) %p) noinline {
  store i32 1, ptr addrspace(5) %p
  ret void
}
define ptx_kernel void @k(ptr %o, ptr addrspace(5) byval([4 x i32]) %p, i32 %n) {
  %i = and i32 %n, 3
  %q = getelementptr i32, ptr addrspace(5) %p, i32 %i
  call void @set(ptr addrspace(5) %q)
  %v = load i32, ptr addrspace(5) %p
  store i32 %v, ptr %o
  ret void
})";
  expectRewrite(IR);
  for (const char *Level : {"-O0", "-O3"}) {
    KernelRun Run = runKernel(compileIR(IR, {Level}).Output,
                              {.Values = {{2, 4}}}, Semantics::BackEnd);
    EXPECT_THAT(Run.buffer<int>(0, 1), testing::ElementsAre(1)) << Level;
  }
  expectAssembles(IR);
}

TEST_F(AbiSpaces, ArgumentsAreReadFromTheirOwnSpace) {
  std::string IR = R"(
; CHECK: define void @inner(ptr %o, ptr byval([2 x i32]) align 4 %p)
; CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr %o, ptr %p,
; CHECK: call void @inner(ptr %o, ptr byval([2 x i32]) align 4 %p)
; CHECK: @outer(ptr %o, ptr byval([2 x i32]) align 4 addrspacecast (ptr addrspace(4) @c to ptr))
@c = addrspace(4) global [2 x i32] [i32 5, i32 6]
define void @inner(ptr %o, ptr addrspace(4) byval([2 x i32]) align 4 %p) noinline {
  call void @llvm.memcpy.p0.p4.i64(ptr %o, ptr addrspace(4) %p, i64 8, i1 false)
  ret void
}
define void @outer(ptr %o, ptr addrspace(4) byval([2 x i32]) align 4 %p) noinline {
  call void @inner(ptr %o, ptr addrspace(4) byval([2 x i32]) align 4 %p)
  ret void
}
define ptx_kernel void @k(ptr %o) {
  call void @outer(ptr %o, ptr addrspace(4) byval([2 x i32]) align 4 @c)
  ret void
})";
  EXPECT_THAT(runKernel(expectRewrite(IR).After).buffer<int>(0, 2),
              testing::ElementsAre(5, 6));
  EXPECT_THAT(ptxFor(IR, {"-O0"}), HasSubstr("ld.const"));
  expectAssembles(IR);
}

TEST_F(AbiSpaces, AByvalParameterHasNoSharedAddress) {
  expectError(R"(
define ptr addrspace(3) @f(ptr addrspace(3) byval(i32) %p) {
  ret ptr addrspace(3) %p
})",
              "has no address in address space 3");
}

TEST_F(AbiSpaces, OtherPointersStay) {
  expectUntouched(R"(
define void @f(ptr addrspace(5) %local, ptr byval(i32) %p) {
  %a = alloca i32
  %cast = addrspacecast ptr %a to ptr addrspace(5)
  call void @f(ptr addrspace(5) %cast, ptr byval(i32) %a)
  ret void
})");
}

} // namespace
} // namespace nvptxopt::test
