#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct LowerPrivateAtomics : PassFixture {
  LowerPrivateAtomics() : PassFixture("lower-private-atomics") {}

  /// The oracle traps on an atomic that reaches local memory.
  void expectSafeRewrite(const std::string &IR) {
    PassResult Result = expectRewrite(IR);
    EXPECT_TRUE(sameBehaviourAfterBackEnd(Result.Before, Result.After));
  }
};

/// -O0 keeps every pointer in a stack slot, where the back end later finds it.
const std::string ThroughVariable = R"(
  ; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %p)
  ; CHECK-NOT: isspacep.local(ptr %q)
  define ptx_kernel void @k(ptr %out, i32 %i) {
    %counts = alloca [4 x i32]
    %p.slot = alloca ptr
    %q.slot = alloca ptr
    store [4 x i32] [i32 1, i32 2, i32 3, i32 4], ptr %counts
    %count = getelementptr i32, ptr %counts, i32 %i
    store ptr %count, ptr %p.slot
    store ptr %out, ptr %q.slot
    %p = load ptr, ptr %p.slot
    %pair = cmpxchg ptr %p, i32 2, i32 9 monotonic monotonic
    %new = load i32, ptr %count
    %q = load ptr, ptr %q.slot
    atomicrmw add ptr %q, i32 %new monotonic
    ret void
  })";

TEST_F(LowerPrivateAtomics, ScopedIntrinsicsBecomePlain) {
  for (const std::string Name :
       {"add", "and", "dec", "exch", "inc", "max", "min", "or", "xor"})
    expectSafeRewrite(R"(
      ; CHECK: define
      ; CHECK-NOT: call {{.*}}atomic
      define ptx_kernel void @k(ptr %out, i32 %x) {
        %slot = alloca i32
        store i32 -6, ptr %slot
        %old = call i32 @llvm.nvvm.atomic.)" +
                      Name + R"(.gen.i.cta(ptr %slot, i32 %x)
        %new = load i32, ptr %slot
        %both = mul i32 %old, %new
        store i32 %both, ptr %out
        ret void
      })");
}

TEST_F(LowerPrivateAtomics, ScopedIntrinsicIsTestedAtRunTime) {
  PassResult Result = expectRewrite(R"(
    ; CHECK: isspacep.local(ptr %p)
    ; CHECK: call i32 @llvm.nvvm.atomic.cas
    define ptx_kernel void @k(ptr %out, i1 %c) {
      %slot = alloca i32
      %p = select i1 %c, ptr %slot, ptr %out
      call i32 @llvm.nvvm.atomic.cas.gen.i.sys(ptr %p, i32 5, i32 6)
      ret void
    })");
  EXPECT_THAT(Result.After, testing::ContainsRegex("select .*, i32 6, i32 %"));
  expectUntouched(R"(
    define ptx_kernel void @k(ptr %out) {
      call i32 @llvm.nvvm.atomic.add.gen.i.sys(ptr %out, i32 5)
      ret void
    })");
}

TEST_F(LowerPrivateAtomics, StackAndByvalBecomePlain) {
  expectSafeRewrite(R"(
    ; CHECK: define
    ; CHECK-NOT: {{atomic|cmpxchg|isspacep}}
    define ptx_kernel void @k(ptr %out, ptr byval(i32) %param, i1 %c) {
      %slot = alloca i32
      store atomic i32 5, ptr %slot release, align 4
      %p = select i1 %c, ptr %slot, ptr %param
      %old = atomicrmw max ptr %p, i32 2 seq_cst
      cmpxchg ptr %slot, i32 5, i32 %old acq_rel acquire
      %new = load atomic i32, ptr %slot acquire, align 4
      store i32 %new, ptr %out
      ret void
    })");
}

TEST_F(LowerPrivateAtomics, FunctionWithMixedCallersTestsAtRunTime) {
  expectSafeRewrite(R"(
    ; CHECK: call i1 @llvm.nvvm.isspacep.local(ptr %p)
    ; CHECK: atomicrmw add ptr %p, i32 %n seq_cst, align 4, !noalias.addrspace
    define i32 @bump(ptr %p, i32 %n) {
      %old = atomicrmw add ptr %p, i32 %n seq_cst
      ret i32 %old
    }
    define ptr @same(ptr %p) { ret ptr %p }
    define ptx_kernel void @k(ptr %out) {
      %slot = alloca i32
      store i32 3, ptr %slot
      %p = call ptr @same(ptr %slot)
      call i32 @bump(ptr %p, i32 4)
      %seven = call i32 @bump(ptr %p, i32 0)
      call i32 @bump(ptr %out, i32 %seven)
      ret void
    })");
}

TEST_F(LowerPrivateAtomics, FollowsAddressesThroughVariables) {
  expectSafeRewrite(ThroughVariable);
}

TEST_F(LowerPrivateAtomics, EscapedAddressMayComeBack) {
  expectSafeRewrite(R"(
    ; CHECK: isspacep.local(ptr %p)
    define ptx_kernel void @k(ptr %out, i32 %i) {
      %slot = alloca i32
      %table = alloca [2 x ptr]
      store i32 0, ptr %slot
      store ptr %slot, ptr %table
      %second = getelementptr ptr, ptr %table, i32 1
      store ptr %out, ptr %second
      %index = and i32 %i, 1
      %entry = getelementptr ptr, ptr %table, i32 %index
      %p = load ptr, ptr %entry
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    })");
}

TEST_F(LowerPrivateAtomics, EscapeMattersOnlyToItsOwnLaunch) {
  expectSafeRewrite(R"(
    define void @keep(ptr %table, ptr %slot) {
      store ptr %slot, ptr %table
      ret void
    }
    ; CHECK: define void @bump
    ; CHECK: isspacep.local(ptr %p)
    define void @bump(ptr %table) {
      %p = load ptr, ptr %table
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    }
    define ptx_kernel void @k(ptr %out) {
      %slot = alloca i32
      %table = alloca ptr
      store i32 4, ptr %slot
      call void @keep(ptr %table, ptr %slot)
      call void @bump(ptr %table)
      %five = load i32, ptr %slot
      store i32 %five, ptr %out
      ret void
    }
    ; CHECK: define void @unrelated
    ; CHECK-NOT: isspacep
    ; CHECK: ret void
    define void @unrelated(ptr %table) {
      %p = load ptr, ptr %table
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    })");
}

TEST_F(LowerPrivateAtomics, UnrelatedStackSlotsCostNothing) {
  expectUntouched(R"(
    declare i32 @vprintf(ptr, ptr)
    define void @bump(ptr %p) {
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    }
    define ptx_kernel void @k(ptr %table, ptr addrspace(3) %shared) {
      %buffer = alloca [4 x i32]
      call i32 @vprintf(ptr %table, ptr %buffer)
      %p = load ptr, ptr %table
      call void @bump(ptr %p)
      atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
      ret void
    })");
}

TEST(PrivateAtomicsInPtx, GuardedAtomicNeverBecomesLocal) {
  REQUIRE_CUDA_TOOLKIT();
  for (const Arguments &Level : {Arguments{}, {"-O0"}, {"-O3"}}) {
    std::string Ptx = ptxFor(ThroughVariable, Level);
    EXPECT_THAT(Ptx, Not(HasSubstr(".local.cas")));
    EXPECT_TRUE(assembles(Ptx));
  }
}

} // namespace
} // namespace nvptxopt::test
