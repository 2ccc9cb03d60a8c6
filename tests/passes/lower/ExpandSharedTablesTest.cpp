#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;

namespace {

const std::string Shared = R"(
  @even = internal addrspace(3) global i32 undef
  @odd = internal addrspace(3) global i32 undef
)";
const std::string Even = "ptr addrspacecast (ptr addrspace(3) @even to ptr)";
const std::string Odd = "ptr addrspacecast (ptr addrspace(3) @odd to ptr)";
const std::string Pointers = "[2 x ptr] [" + Even + ", " + Odd + "]\n";
const std::string Table = "@table = private constant " + Pointers;

const std::string ReadEntry = R"(
  %slot = getelementptr inbounds ptr, ptr @table, i64 %i
  %p = load ptr, ptr %slot)";

/// `Body` picks %p by %i. The kernel gives 10 if it is @even and 11 if @odd.
std::string kernel(const std::string &Globals, const std::string &Body) {
  return Shared + Globals + R"(
    define ptx_kernel void @k(ptr %o, i64 %i) {
    entry:
      store volatile i32 10, ptr addrspace(3) @even
      store volatile i32 11, ptr addrspace(3) @odd
  )" + Body +
         R"(
      %v = load volatile i32, ptr %p
      store i32 %v, ptr %o
      ret void
    })";
}

struct ExpandSharedTables : PassFixture {
  ExpandSharedTables() : PassFixture("expand-shared-tables") {}

  void expectPicks(const std::string &IR) {
    std::string After = expectRewrite("; CHECK-NOT: @table\n" + IR).After;
    for (int Index : {0, 1})
      EXPECT_THAT(runKernel(After, {.Values = {{1, Index}}}).buffer<int>(0, 1),
                  testing::ElementsAre(10 + Index));
    if (hasCudaToolkit()) {
      EXPECT_TRUE(assembles(ptxFor(IR)));
    }
  }
};

TEST_F(ExpandSharedTables, LoadBecomesASelect) {
  expectPicks("; CHECK-NOT: alloca\n; CHECK: select" +
              kernel(Table, ReadEntry));
}

TEST_F(ExpandSharedTables, TableOfSharedPointersInTheConstantBank) {
  expectPicks(
      kernel(R"(@table = internal addrspace(4) constant [2 x ptr addrspace(3)]
                        [ptr addrspace(3) @even, ptr addrspace(3) @odd])",
             R"(
    %slot = getelementptr [2 x ptr addrspace(3)], ptr addrspacecast (ptr addrspace(4) @table to ptr), i64 0, i64 %i
    %shared = load ptr addrspace(3), ptr %slot
    %p = addrspacecast ptr addrspace(3) %shared to ptr)"));
}

TEST_F(ExpandSharedTables, OneFieldIndexesAnother) {
  expectPicks("; CHECK-NOT: alloca" +
              kernel("%row = type {i32, ptr, i64}\n"
                     "@table = internal global [2 x %row] [%row {i32 1, " +
                         Odd + ", i64 0}, %row {i32 0, " + Even + ", i64 0}]",
                     R"(
    %link = getelementptr inbounds %row, ptr @table, i64 %i, i32 0
    %j = load i32, ptr %link
    %slot = getelementptr inbounds %row, ptr @table, i32 %j, i32 1
    %p = load ptr, ptr %slot)"));
}

TEST_F(ExpandSharedTables, LocalArrayInitialisedByACopy) {
  expectPicks(kernel("@table = private addrspace(4) constant " + Pointers, R"(
    %array = alloca [2 x ptr]
    tail call void @llvm.memcpy.p0.p4.i64(ptr %o, ptr addrspace(4) @table, i64 0, i1 false)
    call void @llvm.memcpy.p0.p4.i64(ptr %array, ptr addrspace(4) @table, i64 16, i1 false)
    %slot = getelementptr ptr, ptr %array, i64 %i
    %p = load ptr, ptr %slot)"));
}

TEST_F(ExpandSharedTables, LoopOverTheTable) {
  expectPicks(kernel(Table, R"(
    %last = getelementptr ptr, ptr @table, i64 %i
    br label %loop
  loop:
    %slot = phi ptr [@table, %entry], [%next, %loop]
    %p = load ptr, ptr %slot, !invariant.load !{}
    %next = getelementptr ptr, ptr %slot, i64 1
    %done = icmp eq ptr %slot, %last
    br i1 %done, label %exit, label %loop
  exit:)"));
}

TEST_F(ExpandSharedTables, SwitchSurvivesTheOptimiser) {
  REQUIRE_CUDA_TOOLKIT();
  std::string IR =
      kernel("", R"(
    switch i64 %i, label %join [i64 0, label %a i64 1, label %b i64 2, label %c i64 3, label %d]
  a: br label %join
  b: br label %join
  c: br label %join
  d: br label %join
  join:
    %p = phi ptr [%o, %entry], [)" +
                     Even.substr(4) + ", %a], [" + Odd.substr(4) + ", %b], [" +
                     Even.substr(4) + ", %c], [" + Odd.substr(4) + ", %d]");
  EXPECT_TRUE(assembles(ptxFor(IR, {"-O3"})));
}

TEST_F(ExpandSharedTables, ReportsATableThatMustStay) {
  const std::string Words =
      "'table' holds the address of shared variable 'even'";
  expectError(kernel("@table = constant " + Pointers, ReadEntry), Words);
  expectError(kernel("@table = internal global " + Pointers,
                     "store ptr null, ptr @table" + ReadEntry),
              Words);
  expectError(kernel(Table, "store ptr @table, ptr %o" + ReadEntry), Words);
  expectError(kernel(Table + "@outer = global ptr @table", ReadEntry), Words);
  expectError(
      kernel("@table = internal externally_initialized global " + Pointers,
             ReadEntry),
      Words);
}

TEST_F(ExpandSharedTables, LeavesOtherTables) {
  expectUntouched(
      kernel("@g = global i32 0\n"
             "@table = private constant [2 x ptr] [ptr @g, ptr null]\n"
             "@llvm.used = appending global " +
                 Pointers,
             ReadEntry));
}

} // namespace
