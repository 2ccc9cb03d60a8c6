#include "tests/support/AbiFixture.h"

using testing::ElementsAre;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

using AbiAliases = AbiFixture;

const std::string CalledAlias = R"(
@other = alias i32 (), ptr @f
define i32 @f() noinline { ret i32 3 }
define ptx_kernel void @k(ptr %o) {
  %v = call i32 @other()
  store i32 %v, ptr %o
  ret void
}
)";

TEST_F(AbiAliases, PlainDeviceFunctionsKeepTheirs) {
  expectUntouched(CalledAlias);
  EXPECT_THAT(ptxFor(CalledAlias), HasSubstr(".alias other, f;"));
  expectAssembles(CalledAlias);
}

TEST_F(AbiAliases, OldPtxGetsACopy) {
  Options.Link.RequireDefinitions = true;
  Options.Target = {.Cpu = "sm_70", .RequestedPtx = 60, .PtxIsFixed = true};
  expectRewrite(CalledAlias + R"(
; CHECK-NOT: alias
; CHECK: call i32 @f()
; CHECK: define i32 @other())");
}

TEST_F(AbiAliases, InitialisersNameTheAliasee) {
  std::string IR = CalledAlias + R"(
; CHECK: @table = addrspace(1) global ptr @f
; CHECK: @other = alias
@table = addrspace(1) global ptr @other)";
  expectRewrite(IR);
  expectAssembles(IR);
}

TEST_F(AbiAliases, AnInternalKernelTakesTheNameAndFurtherNamesAreCopies) {
  Options.Link.RequireDefinitions = true;
  std::string IR = R"(
; CHECK-NOT: alias
; CHECK: define ptx_kernel void @fill({{.*}}) #0
; CHECK: define ptx_kernel void @again({{.*}}) #0
; CHECK: !{ptr @fill, !"sampler", i32 2}
; CHECK: !{ptr @again, !"sampler", i32 2}
@fill = alias void (ptr, i32, i64), ptr @impl.fill
@again = alias void (ptr, i32, i64), ptr @fill
define internal ptx_kernel void @impl.fill(ptr %o, i32 %v, i64 %s) "nvvm.maxntid"="8" {
  store i32 %v, ptr %o
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @impl.fill, !"sampler", i32 2})";
  std::string After = expectRewrite(IR).After;
  for (const char *Name : {"fill", "again"})
    EXPECT_THAT(runKernel(After, {.Kernel = Name, .Values = {{1, 6}}})
                    .buffer<int>(0, 1),
                ElementsAre(6));
  expectAssembles(IR);
}

TEST_F(AbiAliases, AWeakNameStaysOverridableOnItsOwn) {
  expectRepair(R"(
; CHECK: define internal i32 @fallback()
; CHECK: call i32 @hook()
; CHECK: call i32 @fallback()
; CHECK: define weak i32 @hook()
@hook = weak unnamed_addr alias i32 (), ptr @fallback
define internal i32 @fallback() { ret i32 3 }
define ptx_kernel void @k(ptr %o) {
  %a = call i32 @hook()
  %b = call i32 @fallback()
  %sum = add i32 %a, %b
  store i32 %sum, ptr %o
  ret void
})");
}

TEST_F(AbiAliases, UsesOfVariablesReferToTheAliasee) {
  Options.Link.RequireDefinitions = true;
  std::string IR = R"(
; CHECK: @named = addrspace(1) global i32 10
; CHECK-NOT: alias
@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@hidden = internal addrspace(1) global i32 10
@tbl = alias [4 x i32], ptr addrspace(1) @table
@third = internal alias i32, getelementptr (i32, ptr addrspace(1) @tbl, i32 2)
@named = alias i32, ptr addrspace(1) @hidden
@llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @third],
    section "llvm.metadata"
define ptx_kernel void @k(ptr %o) {
  %a = load i32, ptr addrspace(1) @tbl
  %b = load i32, ptr addrspace(1) @third
  %c = load i32, ptr addrspace(1) @named
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  store i32 %sum, ptr %o
  ret void
})";
  PassResult Result = expectRewrite(IR);
  EXPECT_TRUE(matchesChecks(Result.Messages, R"(
CHECK: warning: {{.*}}'tbl' is not exported
CHECK-NOT: warning)"));
  EXPECT_THAT(runKernel(Result.After).buffer<int>(0, 1), ElementsAre(14));
  expectAssembles(IR);
}

} // namespace
} // namespace nvptxopt::test
