#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace testing;

namespace nvptxopt::test {
namespace {

class UpgradeNvvmDialect : public PassFixture {
protected:
  UpgradeNvvmDialect() : PassFixture("upgrade-nvvm-dialect") {}
};

/// A kernel that makes one call and stores its result.
std::string kernelCalling(const std::string &Result, const std::string &Name,
                          const std::vector<std::string> &Operands) {
  std::string Types, Values;
  for (const std::string &Operand : Operands) {
    std::string Comma = Types.empty() ? "" : ", ";
    Types += Comma + Operand.substr(0, Operand.rfind(' '));
    Values += Comma + Operand;
  }
  std::string Callee = Result + " @llvm.nvvm." + Name;
  std::string Call = "call " + Callee + "(" + Values + ")\n";
  return "declare " + Callee + "(" + Types + ")\n" +
         "define ptx_kernel void @k(ptr %p, ptr addrspace(3) %s, i32 %v, "
         "i64 %w, float %f) {\n %c = icmp eq i32 %v, 0\n" +
         (Result == "void"
              ? Call
              : "%r = " + Call + "store " + Result + " %r, ptr %p\n") +
         "ret void\n}\n";
}

std::vector<std::string> with(std::vector<std::string> Operands, unsigned Count,
                              const std::string &More) {
  Operands.insert(Operands.end(), Count, More);
  return Operands;
}

const std::string Pair = "{ i32, i1 }", FourWords = "{ i32, i32, i32, i32 }";

// The expected instructions are those that libNVVM 13.0 gives for these modes.
TEST_F(UpgradeNvvmDialect, EachModeGivesItsInstruction) {
  std::vector<std::pair<std::string, std::string>> Cases;
  const std::string Shuffles[] = {"idx", "up", "down", "bfly"};
  const std::string Votes[] = {"all", "any", "uni", "ballot"};
  const std::string Layouts[] = {"row.row", "row.col", "col.row", "col.col"};
  for (unsigned I = 0; I < 4; ++I) {
    std::string Mode = "i32 " + std::to_string(I);
    Cases.emplace_back(
        kernelCalling(Pair, "shfl.sync.i32",
                      {"i32 255", Mode, "i32 %v", "i32 5", "i32 31"}),
        "shfl.sync." + Shuffles[I] + ".b32.*, 5, 31, 255;");
    Cases.emplace_back(
        kernelCalling(Pair, "vote.sync", {"i32 255", Mode, "i1 %c"}),
        "vote.sync." + Votes[I] + ".*, 255;");
    Cases.emplace_back(
        kernelCalling(FourWords, "hmma.m16n16k16.mma.f16.f32",
                      with(with({Mode, "i32 0"}, 16, "i32 %v"), 8, "float %f")),
        "wmma.mma.sync.aligned." + Layouts[I] + ".m16n16k16.f16.f32");
  }
  for (auto [Mode, Ptx] : {std::pair("i32 0", "membar.gl"),
                           {"i32 1", "membar.cta"},
                           {"i32 2", "membar.sys"},
                           {"i32 4", "fence.sc.cluster"}})
    Cases.emplace_back(kernelCalling("void", "membar", {Mode}), Ptx);
  for (auto [Mode, Ptx] : {std::pair("i32 0", "cluster.arrive;"),
                           {"i32 1", "cluster.wait;"},
                           {"i32 16", "cluster.arrive.relaxed;"}})
    Cases.emplace_back(kernelCalling("void", "cluster.barrier", {Mode}), Ptx);
  Cases.emplace_back(
      kernelCalling(Pair, "match.all.sync.i64", {"i32 -1", "i64 %w"}),
      "match.all.sync.b64");
  Cases.emplace_back(kernelCalling(FourWords, "hmma.m32n8k16.ld.c.f16.p3i32",
                                   {"ptr addrspace(3) %s", "i32 48", "i32 1"}),
                     "wmma.load.c.sync.aligned.col.m32n8k16.shared.f16.*], %r");
  Cases.emplace_back(
      kernelCalling("void", "hmma.m8n32k16.st.c.f32.p0float",
                    with({"ptr %p", "i32 48", "i32 0"}, 8, "float %f")),
      "wmma.store.d.sync.aligned.row.m8n32k16.*f32.*}, %r");

  for (const auto &[IR, Instruction] : Cases) {
    EXPECT_EQ(run(IR).Messages, "");
    EXPECT_THAT(ptxFor(IR, {"-mcpu=sm_90", "-mattr=+ptx80"}),
                ContainsRegex(Instruction));
  }
}

TEST_F(UpgradeNvvmDialect, VoteFillsTheFieldOfItsMode) {
  expectRewrite(R"(
    %pair = type { i32, i1 }
    declare %pair @llvm.nvvm.vote.sync(i32, i32, i1)
    define void @f(i1 %c) {
      %mode = trunc i64 3 to i32
      ; CHECK: [[MASK:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %c)
      ; CHECK: %a = insertvalue %pair zeroinitializer, i32 [[MASK]], 0
      %a = call %pair @llvm.nvvm.vote.sync(i32 -1, i32 %mode, i1 %c)
      ; CHECK: [[ANY:%.*]] = call i1 @llvm.nvvm.vote.any.sync(i32 -1, i1 %c)
      ; CHECK: %b = insertvalue %pair zeroinitializer, i1 [[ANY]], 1
      %b = call %pair @llvm.nvvm.vote.sync(i32 -1, i32 1, i1 %c)
      ret void
    })");
}

TEST_F(UpgradeNvvmDialect, UnknownModeIsChosenAtRunTime) {
  expectRewrite(
      kernelCalling(Pair, "shfl.sync.i32",
                    {"i32 -1", "i32 %v", "i32 7", "i32 1", "i32 31"}) +
      R"(
    ; CHECK: switch i32 %v, label %[[IDX:.*]] [
    ; CHECK-NEXT: i32 1, label %[[UP:.*]]
    ; CHECK-NEXT: i32 2, label %[[DOWN:.*]]
    ; CHECK-NEXT: i32 3, label %[[BFLY:.*]]
    ; CHECK: {{^}}[[IDX]]:
    ; CHECK-NEXT: shfl.sync.idx.i32p(i32 -1, i32 7, i32 1, i32 31)
    ; CHECK: {{^}}[[UP]]:
    ; CHECK-NEXT: shfl.sync.up
    ; CHECK: {{^}}[[DOWN]]:
    ; CHECK-NEXT: shfl.sync.down
    ; CHECK: {{^}}[[BFLY]]:
    ; CHECK-NEXT: shfl.sync.bfly
    ; CHECK: %r = phi)");
}

TEST_F(UpgradeNvvmDialect, MisuseIsAnError) {
  expectError(kernelCalling("void", "membar", {"i32 3"}), "no mode 3");
  expectError(kernelCalling("void", "membar", {"i32 %v"}),
              "must be a constant");
  expectError(kernelCalling("void", "membar", {}), "signature");
  expectError(kernelCalling("i64", "vote.sync", {"i32 1", "i32 0", "i1 %c"}),
              "signature");
  expectError(kernelCalling(FourWords, "hmma.m16n16k16.mma.f16.f16",
                            with({"i32 0", "i32 1"}, 20, "i32 %v")),
              "saturation");
}

TEST_F(UpgradeNvvmDialect, LlvmsOwnIntrinsicsStay) {
  expectUntouched(kernelCalling("void", "membar.gl", {}));
  expectUntouched(
      kernelCalling(Pair, "match.all.sync.i32p", {"i32 1", "i32 %v"}));
}

const std::string ZigConstants = R"(
  %Slice = type { ptr addrspace(2), i64 }
  @weights = internal addrspace(2) constant [2 x i32] [i32 3, i32 4], align 8
  @all = addrspace(1) global %Slice { ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @weights, i64 4), i64 1 }
  @other = addrspace(1) global i64 ptrtoint (ptr addrspace(2) @weights to i64)
  define i32 @first(ptr byval(%Slice) %s, ptr addrspace(2) %p) noinline {
    %q = load ptr addrspace(2), ptr %s
    call void @llvm.memcpy.p0.p2.i64(ptr %s, ptr addrspace(2) %q, i64 4, i1 false)
    %v = load i32, ptr addrspace(2) %p
    ret i32 %v
  }
  define ptx_kernel void @k(ptr %out) {
    %s = alloca %Slice
    %v = call i32 @first(ptr byval(%Slice) %s, ptr addrspace(2) @weights)
    store i32 %v, ptr %out
    ret void
  })";

TEST_F(UpgradeNvvmDialect, ZigConstantsMoveToConstantMemory) {
  PassResult Result = expectRewrite(ZigConstants + R"(
    ; CHECK: %Slice = type { ptr addrspace(4), i64 }
    ; CHECK: @weights = internal addrspace(4) constant [2 x i32] [i32 3, i32 4], align 8
    ; CHECK: @all = {{.*}}ptr addrspace(4) @weights, i64 4), i64 1 }
    ; CHECK: @other = {{.*}}ptrtoint (ptr addrspace(4) @weights
    ; CHECK: define i32 @first(ptr byval(%Slice) %s, ptr addrspace(4) %p)
    ; CHECK: call void @llvm.memcpy.p0.p4.i64
    ; CHECK: call i32 @first(ptr byval(%Slice) %s, ptr addrspace(4) @weights))");
  EXPECT_THAT(Result.After, Not(HasSubstr("addrspace(2)")));
}

TEST_F(UpgradeNvvmDialect, SpaceTwoStaysBesideSpaceFour) {
  expectUntouched(ZigConstants + R"(
    define ptr addrspace(4) @cast() {
      ret ptr addrspace(4) addrspacecast (ptr addrspace(2) @weights to ptr addrspace(4))
    })");
}

} // namespace
} // namespace nvptxopt::test
