#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"

#include <bit>

namespace nvptxopt::test {
namespace {

struct LowerPrintf : PassFixture {
  LowerPrintf() : PassFixture("lower-printf") {}
};

TEST_F(LowerPrintf, ArgumentsArePromotedAndAligned) {
  // The format doubles as the place where this vprintf leaves the buffer.
  PassResult Result = run(R"(
    declare i32 @printf(ptr, ...)
    define i32 @vprintf(ptr %format, ptr %buffer) {
      call void @llvm.memcpy(ptr %format, ptr %buffer, i64 24, i1 false)
      ret i32 0
    }
    define ptx_kernel void @k(ptr %out) {
      call i32 (ptr, ...) @printf(ptr %out, i8 -1, i16 zeroext -1, float 1.5, i64 7)
      ret void
    })");
  EXPECT_THAT(runKernel(Result.After).buffer<uint64_t>(0, 3),
              testing::ElementsAre(0x0000ffffffffffff,
                                   std::bit_cast<uint64_t>(1.5), 7));
}

TEST_F(LowerPrintf, OpenClVectorsAreSpelledOut) {
  expectRewrite(R"(
    ; CHECK: addrspace(1) constant {{.*}} c"name\00"
    ; CHECK: addrspace(1) constant {{.*}} c"%% %*s %4.1f,%4.1f %#x,%#x %lld,%lld!\00"
    ; CHECK: alloca { i32, ptr, double, double, i32, i32, i64, i64 }
    ; CHECK: zext i8
    ; CHECK: [[STATUS:%.*]] = call i32 @vprintf(
    ; CHECK: ashr i32 [[STATUS]], 31
    @format = addrspace(4) constant [33 x i8] c"%% %*s %4.1v2hlf %#v2hhx %v2ld!\00\00"
    @name = addrspace(4) constant [5 x i8] c"name\00"
    declare i32 @printf(ptr addrspace(4), ...)
    define i32 @f(<2 x float> %a, <2 x i8> %b, <2 x i64> %c) {
      %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format,
          i32 8, ptr addrspace(4) @name, <2 x float> %a, <2 x i8> %b, <2 x i64> %c)
      ret i32 %r
    })");
}

TEST_F(LowerPrintf, AChoiceOfLiteralsLeavesConstantMemory) {
  expectRewrite(R"(
    ; CHECK: [[YES:@.*]] = {{.*}} addrspace(1) constant {{.*}} c"y\00"
    ; CHECK: [[NO:@.*]] = {{.*}} addrspace(1) constant {{.*}} c"n\00"
    ; CHECK: select i1 %c, ptr addrspace(1) [[YES]], ptr addrspace(1) [[NO]]
    @yes = addrspace(4) constant [2 x i8] c"y\00"
    @no = addrspace(4) constant [2 x i8] c"n\00"
    declare i32 @printf(ptr addrspace(4), ...)
    define void @f(i1 %c) {
      %text = select i1 %c, ptr addrspace(4) @yes, ptr addrspace(4) @no
      call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %text)
      ret void
    })");
}

TEST_F(LowerPrintf, PutsAndPutcharDoNotTreatTextAsAFormat) {
  expectRewrite(R"(
    ; CHECK: c"%s\0A\00"
    ; CHECK: c"%c\00"
    ; CHECK: store ptr %text
    ; CHECK: call i32 @vprintf(
    ; CHECK: store i32 %c
    ; CHECK: call i32 @vprintf(
    ; CHECK: %r = and i32 %c, 255
    declare i32 @puts(ptr)
    declare i32 @putchar(i32)
    define i32 @f(ptr %text, i32 %c) {
      call i32 @puts(ptr %text)
      %r = call i32 @putchar(i32 %c)
      ret i32 %r
    })");
}

TEST_F(LowerPrintf, NoArgumentsNeedNoBuffer) {
  expectRewrite(R"(
    ; CHECK: call i32 @vprintf(ptr %format, ptr null)
    declare i32 @printf(ptr, ...)
    define void @f(ptr %format) {
      call i32 (ptr, ...) @printf(ptr %format)
      ret void
    })");
}

TEST_F(LowerPrintf, LeavesOwnDefinitionsAndOtherSignatures) {
  expectUntouched(R"(
    define i32 @printf(ptr %format, ...) { ret i32 0 }
    declare float @puts(float)
    define void @f(ptr %format) {
      call i32 (ptr, ...) @printf(ptr %format, i32 1)
      call float @puts(float 1.0)
      ret void
    })");
}

} // namespace
} // namespace nvptxopt::test
