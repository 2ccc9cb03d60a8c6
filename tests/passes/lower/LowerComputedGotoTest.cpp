#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;

namespace {

struct LowerComputedGoto : PassFixture {
  LowerComputedGoto() : PassFixture("lower-computed-goto") {}
};

int resultFor(const std::string &IR, uint64_t Index) {
  return runKernel(IR, {.Values = {{1, Index}}}).buffer<int>(0, 1).at(0);
}

/// One label is listed twice, and one has no address.
const std::string Labels = R"(
    indirectbr ptr %target, [label %a, label %b, label %a, label %never]
  a:
    %v = phi i32 [10, %entry], [10, %entry]
    store i32 %v, ptr %o
    ret void
  b:
    store i32 20, ptr %o
    br label %never
  never:
    %unused = phi i32 [1, %entry], [2, %b]
    ret void
  })";

const std::string ThroughTable = R"(
  ; CHECK: [ptr inttoptr (i32 2 to ptr), ptr inttoptr (i32 1 to ptr)]
  ; CHECK: switch i32
  @targets = internal constant [2 x ptr] [ptr blockaddress(@k, %b), ptr blockaddress(@k, %a)]
  define ptx_kernel void @k(ptr %o, i64 %i) {
  entry:
    %slot = getelementptr ptr, ptr @targets, i64 %i
    %target = load ptr, ptr %slot)" +
                                 Labels;

const std::string ThroughDistances = R"(
  ; CHECK-NOT: blockaddress
  @distances = internal constant [2 x i32] [i32 0, i32 trunc (i64 sub (
    i64 ptrtoint (ptr blockaddress(@k, %a) to i64),
    i64 ptrtoint (ptr blockaddress(@k, %b) to i64)) to i32)]
  define ptx_kernel void @k(ptr %o, i64 %i) {
  entry:
    %slot = getelementptr i32, ptr @distances, i64 %i
    %distance = load i32, ptr %slot
    %target = getelementptr i8, ptr blockaddress(@k, %b), i32 %distance)" +
                                     Labels;

TEST_F(LowerComputedGoto, JumpsToTheChosenLabel) {
  for (const std::string &IR : {ThroughTable, ThroughDistances}) {
    std::string After = expectRewrite(IR).After;
    EXPECT_EQ(resultFor(After, 0), 20);
    EXPECT_EQ(resultFor(After, 1), 10);
  }
}

TEST_F(LowerComputedGoto, Assembles) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(ThroughTable)));
  EXPECT_TRUE(assembles(ptxFor(ThroughDistances, {"-O3"})));
}

TEST_F(LowerComputedGoto, NumbersALabelThatNothingJumpsTo) {
  expectRewrite(R"(
    ; CHECK: ret ptr inttoptr (i32 1 to ptr)
    define ptr @here() {
      br label %label
    label:
      ret ptr blockaddress(@here, %label)
    })");
}

TEST_F(LowerComputedGoto, LeavesIndirectCalls) {
  expectUntouched("define void @f(ptr %p) { call void %p()\n ret void }");
}

} // namespace
