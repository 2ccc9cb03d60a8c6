#include "tests/support/AbiFixture.h"

using testing::ElementsAre;

namespace nvptxopt::test {
namespace {

using AbiVariadics = AbiFixture;

TEST_F(AbiVariadics, VaArgReadsWhatTheCallerPacked) {
  std::string IR = R"(
; CHECK-NOT: va_arg
; CHECK: @f(ptr %o, i8 1, <2 x i32> <i32 9, i32 2>, { i8, i64 } { i8 9, i64 3 }, i8 9, ptr byval(i129) %{{.*}}, i32 5)
define void @f(ptr %o, ...) noinline optnone {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %byte = va_arg ptr %list, i8
  %vector = va_arg ptr %list, <2 x i32>
  %record = va_arg ptr %list, {i8, i64}
  %skipped = va_arg ptr %list, i8
  %wide = va_arg ptr %list, i129
  %e = va_arg ptr %list, i32
  call void @llvm.va_end(ptr %list)
  %a = zext i8 %byte to i32
  %b = extractelement <2 x i32> %vector, i32 1
  %field = extractvalue {i8, i64} %record, 1
  %c = trunc i64 %field to i32
  %d = trunc i129 %wide to i32
  %1 = insertvalue [5 x i32] poison, i32 %a, 0
  %2 = insertvalue [5 x i32] %1, i32 %b, 1
  %3 = insertvalue [5 x i32] %2, i32 %c, 2
  %4 = insertvalue [5 x i32] %3, i32 %d, 3
  %5 = insertvalue [5 x i32] %4, i32 %e, 4
  store [5 x i32] %5, ptr %o
  ret void
}
define ptx_kernel void @k(ptr %o) {
  call void (ptr, ...) @f(ptr %o, i8 1, <2 x i32> <i32 9, i32 2>,
                          {i8, i64} {i8 9, i64 3}, i8 9, i129 4, i32 5)
  ret void
})";
  KernelRun Run = runKernel(expectRewrite(IR).After, {}, Semantics::BackEnd);
  EXPECT_THAT(Run.buffer<int>(0, 5), ElementsAre(1, 2, 3, 4, 5));
  expectAssembles(IR);
}

TEST_F(AbiVariadics, AListMayBeLocal) {
  std::string IR = R"(
; CHECK: call void @llvm.va_start.p0(
; CHECK: call void @llvm.va_copy.p0(
; CHECK: call void @llvm.va_end.p0(
define void @f(ptr %o, ...) noinline {
  %list = alloca ptr, addrspace(5)
  %copy = alloca ptr, addrspace(5)
  call void @llvm.va_start.p5(ptr addrspace(5) %list)
  call void @llvm.va_copy.p5(ptr addrspace(5) %copy, ptr addrspace(5) %list)
  %x = va_arg ptr addrspace(5) %copy, i32
  call void @llvm.va_end.p5(ptr addrspace(5) %list)
  store i32 %x, ptr %o
  ret void
}
define ptx_kernel void @k(ptr %o) {
  call void (ptr, ...) @f(ptr %o, i32 7)
  ret void
})";
  KernelRun Run = runKernel(expectRewrite(IR).After, {}, Semantics::BackEnd);
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(7));
  expectAssembles(IR);
}

TEST_F(AbiVariadics, ForwardingIsAnError) {
  // Widening the parameter would make this an ordinary call.
  expectError(R"(
declare void @g(i65, ...)
define void @f(i65 %x, ...) {
  musttail call void (i65, ...) @g(i65 %x, ...)
  ret void
})",
              "cannot forward variadic arguments");
}

TEST_F(AbiVariadics, OtherCallsStay) {
  expectUntouched(R"(
declare void @g(i32, ...)
define void @f(i32 %x) {
  tail call void (i32, ...) @g(i32 %x, i65 1, double 2.0)
  musttail call void @f(i32 %x)
  ret void
})");
}

} // namespace
} // namespace nvptxopt::test
