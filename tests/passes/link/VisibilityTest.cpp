#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct KeepVisibleSymbols : PassFixture {
  KeepVisibleSymbols() : PassFixture("keep-visible-symbols") {}
};

struct InternalizeSymbols : PassFixture {
  InternalizeSymbols() : PassFixture("internalize-symbols") {}
};

TEST_F(KeepVisibleSymbols, OptimiserKeepsAllButInlinedHelpers) {
  EXPECT_THAT(ptxFor(R"(
    @setting = linkonce_odr addrspace(1) externally_initialized global i32 0
    define linkonce_odr i32 @helper() {
      %unused = load i32, ptr addrspace(1) @setting
      ret i32 1
    }
    define linkonce_odr i32 @offered() { ret i32 2 }
    define linkonce_odr ptx_kernel void @instance(ptr %p) {
      %x = call i32 @helper()
      store i32 %x, ptr %p
      ret void
    }
    define internal ptx_kernel void @hidden(i32 %unused) { ret void })",
                     {"-O3"}),
              AllOf(HasSubstr(".entry instance("), HasSubstr("hidden_param_0"),
                    HasSubstr("offered("), HasSubstr("setting"),
                    Not(HasSubstr("helper"))));
}

TEST_F(KeepVisibleSymbols, FileOfBodiesKeepsThemAll) {
  expectRewrite(R"(
    ; CHECK: define weak_odr void @inner
    ; CHECK: define weak void @outer
    define linkonce_odr void @inner() { ret void }
    define linkonce void @outer() {
      call void @inner()
      ret void
    })");
}

TEST_F(KeepVisibleSymbols, LeavesUsedInlineAndInternalFunctions) {
  expectUntouched(R"(
    define linkonce_odr void @inline() { ret void }
    define internal void @unused() { ret void }
    define ptx_kernel void @k() {
      call void @inline()
      ret void
    })");
}

TEST_F(InternalizeSymbols, KeepsKernelsExportsAndHostVariables) {
  Options.Link.Exports = {"api"};
  PassResult Result = expectRewrite(R"(
    ; CHECK: @setting = addrspace(1)
    ; CHECK: @image = addrspace(1)
    ; CHECK: define internal void @helper
    ; CHECK: define weak_odr void @api
    ; CHECK: define ptx_kernel void @k
    ; CHECK: define internal ptx_kernel void @hidden
    @setting = addrspace(1) externally_initialized global i32 0
    @image = addrspace(1) global i64 0
    @unused.variable = addrspace(1) global i32 0
    define void @unused() { ret void }
    define void @helper() { ret void }
    define linkonce_odr void @api() { ret void }
    define ptx_kernel void @k() {
      call void @helper()
      ret void
    }
    define internal ptx_kernel void @hidden() { ret void }
    !nvvm.annotations = !{!0}
    !0 = !{ptr addrspace(1) @image, !"texture", i32 1})");
  EXPECT_THAT(Result.After, Not(HasSubstr("unused")));
}

TEST_F(InternalizeSymbols, LeavesAModuleOfKernels) {
  expectUntouched("define ptx_kernel void @k() { ret void }");
}

TEST_F(InternalizeSymbols, RejectsAnUnknownExport) {
  Options.Link.Exports = {"typo"};
  expectError("define ptx_kernel void @k() { ret void }", "'typo'");
}

} // namespace
} // namespace nvptxopt::test
