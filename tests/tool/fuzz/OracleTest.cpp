#include "tests/support/Oracle.h"

#include "gmock/gmock.h"

using namespace nvptxopt;
using namespace nvptxopt::test;
using oracle::Ending;
using oracle::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

std::string kernel(const std::string &Parameters, const std::string &Body,
                   const std::string &Rest = "") {
  return Rest + "\ndefine ptx_kernel void @k(" + Parameters + ") {\n" + Body +
         "\nret void\n}\n";
}

std::string trapOf(const std::string &IR, Semantics Rules = Semantics::Source) {
  oracle::Outcome Run = oracle::run(IR, {}, Rules);
  EXPECT_EQ(Run.How, Ending::Trapped) << Run.Problem;
  return Run.Problem;
}

Verdict verdict(const std::string &Before, const std::string &After,
                Semantics Rules = Semantics::Source) {
  return oracle::compare(Before, After, {}, Rules, 16).Result;
}

const char *const SharedArray =
    "@s = internal addrspace(3) global [4 x i32] undef, align 4";

TEST(Oracle, ComputesWithGivenArguments) {
  KernelRun Run = runKernel(kernel("ptr %p, i32 %n", R"(
    %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %at = getelementptr i32, ptr %p, i32 %t
    %old = atomicrmw add ptr %at, i32 %n monotonic)"),
                            {.Threads = 2,
                             .Blocks = 3,
                             .Values = {{1, 5}},
                             .Buffers = {{0, bytesOf<int>({1, 2, 3})}}});
  EXPECT_THAT(Run.buffer<int>(0, 3), ElementsAre(16, 17, 3));
}

TEST(Oracle, ThreadsMeetAtBarriers) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %mine = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @s to ptr), i32 %t
    store i32 %t, ptr %mine
    call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
    %u = sub i32 3, %t
    %theirs = getelementptr i32, ptr addrspace(3) @s, i32 %u
    %v = load i32, ptr addrspace(3) %theirs
    %at = getelementptr i32, ptr %p, i32 %t
    store i32 %v, ptr %at)",
                                   SharedArray),
                            {.Threads = 4});
  EXPECT_THAT(Run.buffer<int>(0, 4), ElementsAre(3, 2, 1, 0));
}

TEST(Oracle, FollowsPointersInInitializers) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %entry = load {ptr, ptr}, ptr addrspace(1) @table
    %f = extractvalue {ptr, ptr} %entry, 0
    %data = extractvalue {ptr, ptr} %entry, 1
    %v = call i32 %f(ptr byval(i32) %data)
    store i32 %v, ptr %p)",
                                   R"(
    @c = addrspace(4) constant [2 x i32] [i32 7, i32 9]
    @table = addrspace(1) global {ptr, ptr} {ptr @next,
      ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @c to ptr), i64 4)}
    define i32 @next(ptr byval(i32) %x) {
      %old = atomicrmw add ptr %x, i32 1 monotonic
      %new = load i32, ptr %x
      ret i32 %new
    })"));
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(10));
}

TEST(Oracle, FollowsComputedGotos) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    indirectbr ptr blockaddress(@k, %b), [label %a, label %b, label %b]
    a: ret void
    b: store i32 2, ptr %p)"));
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(2));
}

TEST(Oracle, TrapsOnTheWrongSpace) {
  EXPECT_THAT(trapOf(kernel("", R"(
    %generic = addrspacecast ptr addrspace(3) @s to ptr
    %global = addrspacecast ptr %generic to ptr addrspace(1)
    store i32 0, ptr addrspace(1) %global)",
                            SharedArray)),
              HasSubstr("a shared pointer was cast to global memory"));
  EXPECT_THAT(trapOf(kernel("", R"(
    %offset = ptrtoint ptr addrspace(3) @s to i64
    %generic = inttoptr i64 %offset to ptr
    store i32 0, ptr %generic)",
                            SharedArray)),
              HasSubstr("outside any object"));
}

TEST(Oracle, TrapsOnWritesToReadOnlyMemory) {
  for (const char *Promise : {"readonly", "\"nvvm.grid_constant\""})
    EXPECT_THAT(trapOf(kernel(std::string("ptr byval(i32) ") + Promise + " %p",
                              "store i32 0, ptr %p")),
                HasSubstr("read-only parameter"));
  EXPECT_THAT(trapOf(kernel("", "store i32 0, ptr addrspace(4) @c",
                            "@c = addrspace(4) global i32 1")),
              HasSubstr("read-only constant"));
}

TEST(Oracle, TrapsOnOtherUndefinedBehaviour) {
  const std::pair<const char *, const char *> Cases[] = {
      {"%a = alloca i64, align 4\n store i64 0, ptr %a, align 8", "misaligned"},
      {"%a = alloca i32, align 8\n store i64 0, ptr %a", "outside any object"},
      {"%a = call ptr @dangling()\n store i8 0, ptr %a", "outside any object"},
      {"%q = udiv i32 1, 0", "division"},
      {"%q = sdiv i8 -128, -1", "division"},
      {"call void %p()", "no function"},
      {"unreachable\n next:", "unreachable"},
      {"%q = getelementptr i8, ptr %p, i64 1\n"
       "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)",
       "overlap"}};
  for (auto [Body, Words] : Cases)
    EXPECT_THAT(trapOf(kernel(
                    "ptr %p", Body,
                    "define ptr @dangling() { %a = alloca i8\n ret ptr %a }")),
                HasSubstr(Words));
}

TEST(Oracle, SurvivesEndlessLoopsAndRecursion) {
  for (const char *Body :
       {"br label %l\n l: br label %l\n never:", "call ptx_kernel void @k()"})
    EXPECT_EQ(oracle::run(kernel("", Body), {}).How, Ending::OutOfSteps);
}

TEST(Oracle, SaysWhatItCannotJudge) {
  std::string IR = kernel("", "%c = call i32 @llvm.nvvm.read.ptx.sreg.clock()");
  EXPECT_EQ(verdict(IR, IR), Verdict::NotSupported);
  EXPECT_THAT(oracle::run(IR, {}).Problem, HasSubstr("sreg.clock"));
  EXPECT_EQ(verdict("nonsense", IR), Verdict::NotSupported);

  IR = kernel("ptr %p",
              "%a = alloca i32\n %v = load i32, ptr %a\n store i32 %v, ptr %p");
  EXPECT_EQ(verdict(IR, IR), Verdict::Undefined);
}

TEST(Oracle, ComputesWithNarrowFloatsAndFlushes) {
  KernelRun Run = runKernel(R"(
    define ptx_kernel void @k(ptr %p) "denormal-fp-math-f32"="ieee,preserve-sign" {
      %tiny = load float, ptr %p
      %flushed = fmul float %tiny, 0x4630000000000000
      store float %flushed, ptr %p
      %h = fadd <2 x half> <half 0xH0001, half 2048.0>, <half 0xH0001, half 3.0>
      %second = getelementptr i32, ptr %p, i32 1
      store <2 x half> %h, ptr %second
      %b = uitofp i32 16842753 to bfloat
      %wide = fpext bfloat %b to float
      %third = getelementptr i32, ptr %p, i32 2
      store float %wide, ptr %third
      ret void
    })",
                            {.Buffers = {{0, bytesOf<int>({0x80000})}}});
  EXPECT_THAT(Run.buffer<int>(0, 3), ElementsAre(0, 0x68020002, 0x4b810000));
}

TEST(Oracle, KeepsTheSignOfABfloat) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %x = load bfloat, ptr %p
    %one = call bfloat @llvm.copysign.bf16(bfloat 1.0, bfloat %x)
    store bfloat %one, ptr %p)"),
                            {.Buffers = {{0, bytesOf<int>({0x8000})}}});
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(0xbf80));
}

TEST(Oracle, MinimumOfANumberAndANaNIsANaN) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %byte = load i8, ptr %p
    %number = uitofp i8 %byte to float
    %nan = load float, ptr %p
    %least = call float @llvm.minimum.f32(float %number, float %nan)
    %is = fcmp uno float %least, 0.0
    %answer = zext i1 %is to i32
    store i32 %answer, ptr %p)"),
                            {.Buffers = {{0, bytesOf<int>({0x7fc00008})}}});
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(1));
}

TEST(Oracle, RunsWarpOperations) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %odd = trunc i32 %t to i1
    %lanes = call i32 @llvm.nvvm.vote.ballot.sync(i32 15, i1 %odd)
    %below = call i32 @llvm.nvvm.shfl.sync.up.i32(i32 15, i32 %t, i32 1, i32 0)
    %sum = add i32 %lanes, %below
    %at = getelementptr i32, ptr %p, i32 %t
    store i32 %sum, ptr %at)"),
                            {.Threads = 4});
  EXPECT_THAT(Run.buffer<int>(0, 4), ElementsAre(10, 10, 11, 12));
}

TEST(Oracle, TrapsOnADuplicatedBarrier) {
  std::string IR = kernel("", R"(
    %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %odd = trunc i32 %t to i1
    br i1 %odd, label %a, label %b
    a: call void asm sideeffect "bar.sync 0;", ""()
    ret void
    b: call void asm sideeffect "bar.sync 0;", ""())");
  EXPECT_THAT(oracle::run(IR, {.Threads = 2}).Problem,
              HasSubstr("do not reach together"));
}

TEST(Oracle, AlignsVariadicArgumentsAsClangReadsThem) {
  KernelRun Run = runKernel(kernel("ptr %p", R"(
    %v = call i32 (...) @second(i32 1, ptr byval(i32) align 32 %p)
    store i32 %v, ptr %p)",
                                   R"(
    define i32 @second(...) {
      %list = alloca ptr
      call void @llvm.va_start.p0(ptr %list)
      %first = va_arg ptr %list, i32
      %next = load ptr, ptr %list
      %at = getelementptr i8, ptr %next, i32 28
      %v = load i32, ptr %at, align 32
      %sum = add i32 %v, %first
      ret i32 %sum
    })"),
                            {.Buffers = {{0, bytesOf<int>({6})}}});
  EXPECT_THAT(Run.buffer<int>(0, 1), ElementsAre(7));
}

TEST(Oracle, ShortPointersWrapAndTakeFourBytes) {
  KernelRun Run = runKernel(
      kernel("ptr %p", R"(
    %half = getelementptr i8, ptr addrspace(3) @s, i32 -2147483648
    %round = getelementptr i8, ptr addrspace(3) %half, i32 -2147483648
    store ptr addrspace(3) %round, ptr %p
    %back = load ptr addrspace(3), ptr %p
    store i32 5, ptr addrspace(3) %back
    %v = load i32, ptr addrspace(3) @s
    store i32 %v, ptr %p)",
             std::string("target datalayout = \"e-p3:32:32\"\n") + SharedArray),
      {.Buffers = {{0, bytesOf<int>({1, 2})}}});
  EXPECT_THAT(Run.buffer<int>(0, 2), ElementsAre(5, 2));
}

TEST(Oracle, SeesDroppedPadding) {
  auto Copying = [](const std::string &Type) {
    return kernel("ptr byval({i8, i32}) align 8 %s, ptr %p",
                  "%v = load " + Type + ", ptr %s\n store " + Type +
                      " %v, ptr %p");
  };
  EXPECT_TRUE(sameBehaviour(Copying("i64"), Copying("<2 x i32>")));
  EXPECT_EQ(verdict(Copying("i64"), Copying("{i8, i32}")), Verdict::Different);
}

TEST(Oracle, TellsTexturesApart) {
  auto Fetching = [](const std::string &Handle) {
    return kernel("ptr %p", "%h = " + Handle + R"(
      %texel = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %h, i32 3)
      store {i32, i32, i32, i32} %texel, ptr %p)",
                  R"(
      @a = addrspace(1) global i64 undef
      @b = addrspace(1) global i64 undef
      !nvvm.annotations = !{!0, !1}
      !0 = !{ptr addrspace(1) @a, !"texture", i32 1}
      !1 = !{ptr addrspace(1) @b, !"texture", i32 1})");
  };
  std::string Loaded = Fetching("load i64, ptr addrspace(1) @a");
  std::string Call = "call i64 @llvm.nvvm.texsurf.handle.internal.p1";
  EXPECT_TRUE(sameBehaviourAfterBackEnd(
      Loaded, Fetching(Call + "(ptr addrspace(1) @a)")));
  EXPECT_EQ(verdict(Loaded, Fetching(Call + "(ptr addrspace(1) @b)")),
            Verdict::Different);
  EXPECT_THAT(trapOf(Loaded, Semantics::BackEnd), HasSubstr("texture"));
}

TEST(Oracle, SeesWhatTheBackEndDoesToAnUncopiedParameter) {
  std::string IR = kernel("ptr byval(i32) align 4 %s",
                          "%old = atomicrmw add ptr %s, i32 1 monotonic");
  EXPECT_TRUE(sameBehaviour(IR, IR));
  EXPECT_EQ(verdict(IR, IR, Semantics::BackEnd), Verdict::Different);

  IR = kernel("ptr byval(i32) align 4 %s", "store i32 1, ptr %s");
  EXPECT_TRUE(sameBehaviourAfterBackEnd(IR, IR));
}

} // namespace
