#include "tests/support/AbiFixture.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

using AbiCalledKernels = AbiFixture;

TEST_F(AbiCalledKernels, CallsGoToADeviceCopy) {
  expectRepair(R"(
; CHECK: define ptx_kernel void @first(ptr %out, i32 %v)
; CHECK: call range(i32 0, 64) i32
; CHECK: define ptx_kernel void @second
; CHECK-NEXT: tail call void @"first$body"(ptr %out, i24 5)
; CHECK: define internal void @"first$body"(ptr %out, i24 %v) {
; CHECK-NEXT: call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
define ptx_kernel void @first(ptr %out, i24 %v) noinline "nvvm.maxntid"="64" {
  %t = call range(i32 0, 64) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr %out, i32 %t
  %w = zext i24 %v to i32
  store i32 %w, ptr %at
  ret void
}
define ptx_kernel void @second(ptr %out) {
  tail call ptx_kernel void @first(ptr %out, i24 5)
  ret void
})");
}

TEST_F(AbiCalledKernels, RecursionAndAliasesEndInTheCopy) {
  expectRepair(R"(
; CHECK-NOT: call ptx_kernel
@self = internal alias void (ptr, i32), ptr @count
define ptx_kernel void @count(ptr %out, i32 %n) {
  %at = getelementptr i32, ptr %out, i32 %n
  store i32 %n, ptr %at
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %more
more:
  %less = sub i32 %n, 1
  musttail call ptx_kernel void @self(ptr %out, i32 %less)
  ret void
exit:
  ret void
})");
}

TEST_F(AbiCalledKernels, AnAddressForALaunchIsNoCall) {
  expectUntouched(R"(
declare void @launch(ptr)
define ptx_kernel void @child() { ret void }
define ptx_kernel void @parent() {
  call void @launch(ptr @child)
  ret void
})");
}

TEST_F(AbiCalledKernels, ReportsBodiesThatCannotBeCopied) {
  std::string Caller =
      "define void @f() { call ptx_kernel void @k() ret void }";
  expectError(Caller + "declare ptx_kernel void @k()",
              "in 'f': the kernel 'k' is called");
  expectError(Caller + R"(
define ptx_kernel void @k() {
  indirectbr ptr blockaddress(@k, %end), [label %end]
end:
  ret void
})",
              "takes the address of a label");
}

std::string openClStub(const std::string &Attributes) {
  return R"(
%S = type { i32, i32 }
define ptx_kernel void @k(ptr addrspace(1) noalias %out,
                          ptr readonly byval(%S) align 4 captures(none) %s) {
  call void @__clang_ocl_kern_imp_k(ptr addrspace(1) %out, ptr byval(%S) align 4 %s)
  ret void
}
define void @__clang_ocl_kern_imp_k(ptr addrspace(1) noalias %out,
                                    ptr byval(%S) align 4 %s) )" +
         Attributes + R"( {
  store i32 9, ptr %s
  %v = load %S, ptr %s
  store %S %v, ptr addrspace(1) %out
  ret void
})";
}

TEST_F(AbiCalledKernels, OpenClBodiesReturnToTheirKernelWithoutCopies) {
  expectRepair(openClStub("noinline") + R"(
; CHECK: @k(ptr addrspace(1) noalias %out, ptr byval(%S) align 4 %s)
; CHECK-NEXT: store i32 9, ptr %s, align 4{{$}}
; CHECK: @__clang_ocl_kern_imp_k(ptr addrspace(1) noalias %out, ptr byval(%S) align 4 %s) {)");
}

TEST_F(AbiCalledKernels, UnoptimisedOpenClBodiesStayForTheDebugger) {
  expectUntouched(openClStub("noinline optnone"));
}

TEST_F(AbiCalledKernels, ClangsOpenClKernelsAreAsGoodAsPlainOnes) {
  std::string Ptx = ptxFor("", {inputPath("clang-opencl/buffers.22.cuda.ll"),
                                "-passes=emit-annotations,normalize-abi"});
  size_t Start = Ptx.find(".entry group_sum");
  ASSERT_NE(Start, std::string::npos);
  std::string Kernel = Ptx.substr(Start, Ptx.find("\n}", Start) - Start);
  EXPECT_THAT(Kernel, HasSubstr("ld.global.nc"));
  EXPECT_THAT(Kernel, Not(HasSubstr("__clang_ocl_kern_imp_group_sum,")));
  EXPECT_THAT(Kernel, Not(HasSubstr("__local_depot")));
}

} // namespace
} // namespace nvptxopt::test
