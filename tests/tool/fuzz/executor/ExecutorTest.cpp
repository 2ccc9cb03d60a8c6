// The rules of PTX that compilers seldom exercise, in PTX written for the test.

#include "tests/support/Executor.h"

using namespace nvptxopt;
using namespace nvptxopt::test;
using machine::Ending;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

const std::string Header = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// `Body` finds the address of a buffer in %out, and its thread's number in %t.
std::string kernel(const std::string &Body, const std::string &Ahead = "") {
  return Header + Ahead + R"(
    .visible .entry k(.param .u64 out) {
      .reg .b64 %out, %d<4>; .reg .b32 %t, %r<4>; .reg .b16 %h<4>;
      .reg .pred %p<4>;
      ld.param.u64 %out, [out]; mov.u32 %t, %tid.x;
    )" + Body +
         "}";
}

uint64_t d0(const std::string &Body, const std::string &Ahead = "") {
  return runPtxKernel(kernel(Body + "st.u64 [%out], %d0;", Ahead))
      .buffer<uint64_t>(0, 1)
      .at(0);
}

uint32_t r0(const std::string &Body, const std::string &Ahead = "") {
  return d0(Body + "cvt.u64.u32 %d0, %r0;", Ahead);
}

std::string problemOf(Ending How, const std::string &Ptx,
                      const Launch &Setup = {}) {
  machine::Outcome Result = executor::runPtx(Ptx, Setup);
  EXPECT_EQ(Result.How, How) << Result.Problem;
  return Result.Problem;
}

std::string trapOf(const std::string &Body, const std::string &Ahead = "",
                   const Launch &Setup = {}) {
  return problemOf(Ending::Trapped, kernel(Body, Ahead), Setup);
}

TEST(Executor, ShiftsClampAnAmountOf32Bits) {
  EXPECT_EQ(d0("shr.u64 %d0, -1, 64;"), 0U);
  EXPECT_EQ(r0("shr.s32 %r0, -8, 0x10001;"), UINT32_MAX);
  EXPECT_EQ(r0("shl.b16 %h0, 1, 0x10001; cvt.u32.u16 %r0, %h0;"), 0U);
  EXPECT_EQ(d0("mov.b64 %d1, 0x100000001; cvt.u32.u64 %r0, %d1;"
               "shl.b64 %d0, 1, %r0;"),
            2U);
}

TEST(Executor, MixesPrecisions) {
  const std::string Two = "mov.b16 %h0, 0x4000;";
  EXPECT_EQ(r0(Two + "sub.rn.f32.f16 %r0, %h0, 0f3F000000;"), 0x3fc00000U);
  EXPECT_EQ(r0(Two + "fma.rn.f32.bf16 %r0, %h0, %h0, 0f3F800000;"),
            0x40a00000U);
}

TEST(Executor, ReadsAParameterOfAFunctionThroughItsAddress) {
  EXPECT_EQ(r0("{ .param .b32 a; .param .b32 r; st.param.b32 [a], 7;"
               "call (r), f, (a); ld.param.b32 %r0, [r]; }",
               R"(.func (.param .b32 r) f(.param .b32 a) {
                 .reg .b64 %at; .reg .b32 %v;
                 mov.b64 %at, a; ld.param.b32 %v, [%at]; st.param.b32 [r], %v; ret;
               })"),
            7U);
}

TEST(Executor, BitFieldsAndCarries) {
  EXPECT_EQ(r0("bfe.s32 %r0, 0x80000000, 28, 8;"), 0xfffffff8);
  EXPECT_EQ(r0("bfi.b32 %r0, 0xff, 0, 28, 8;"), 0xf0000000);
  EXPECT_EQ(r0("lop3.b32 %r0, 0xf0, 0xcc, 0xaa, (0xf0 & 0xcc) ^ 0xaa;"), 0x6aU);
  EXPECT_EQ(r0("prmt.b32 %r0, 0x80, 0, 0x1180;"), 0xff80U);
  EXPECT_EQ(r0("fns.b32 %r0, 0xaaaaaaaa, 6, -2;"), 3U);
  EXPECT_EQ(r0("szext.clamp.s32 %r0, 4, 3;"), 0xfffffffc);
  EXPECT_EQ(r0("sub.cc.u32 %r1, 0, 1; subc.u32 %r0, 5, 1;"), 3U);
  EXPECT_EQ(r0("add.cc.u32 %r1, -1, 1; madc.hi.u32 %r0, -1, 2, 5;"), 7U);
}

TEST(Executor, FloatsFlushAndForgetNaNs) {
  EXPECT_EQ(r0("neg.f32 %r0, 0f7fc00001;"), 0x7fffffffU);
  EXPECT_EQ(r0("add.ftz.f32 %r0, 0f00000001, 0f00000001;"), 0U);
  EXPECT_EQ(r0("add.f32 %r0, 0f00000001, 0f00000001;"), 2U);
  EXPECT_EQ(r0("mov.b32 %r1, 0x04000001; add.ftz.f16x2 %r0, %r1, %r1;"),
            0x08000000U);
  EXPECT_EQ(r0("min.f32 %r0, 0.0, -0.0;"), 0x80000000);
  EXPECT_EQ(d0("cvt.rzi.s64.f32 %d0, 0f7fc00000;"), 1ULL << 63);
  EXPECT_EQ(r0("cvt.rzi.s32.f32 %r0, 0f7fc00000;"), 0U);
}

TEST(Executor, AddressesOfWindows) {
  const std::string Shared = ".shared .align 4 .b8 s[8];";
  EXPECT_NE(d0("mov.b64 %d1, 0; cvta.shared.u64 %d0, %d1;"), 0U);
  EXPECT_EQ(d0("mov.b64 %d1, 0x500000004; cvta.to.shared.u64 %d0, %d1;"), 4U);
  EXPECT_EQ(r0("mov.u32 %r1, s; sub.u32 %r1, %r1, 4; st.shared.u32 [%r1+8], 7;"
               "ld.u32 %r0, [s+4];",
               Shared),
            7U);
  EXPECT_THAT(trapOf("ld.shared.u32 %r0, [%out];", Shared),
              HasSubstr("outside any object of shared"));
  EXPECT_THAT(
      trapOf("cvta.shared.u64 %d0, s; ld.global.u32 %r0, [%d0];", Shared),
      HasSubstr("outside any object of global"));
  EXPECT_THAT(trapOf("ld.v2.u32 {%r0, %r1}, [%out+4];"),
              HasSubstr("misaligned"));
  EXPECT_THAT(trapOf("ld.param.u32 %r0, [out+8];"), HasSubstr("outside"));
}

TEST(Executor, OnlyALoadMayOverhangItsObject) {
  const std::string Odd = ".global .align 4 .b8 g[3] = {1, 2, 3};";
  EXPECT_EQ(r0("ld.global.u32 %r0, [g];", Odd), 0xa5030201);
  EXPECT_THAT(trapOf("ld.global.u8 %r0, [g+3];", Odd), HasSubstr("outside"));
  EXPECT_THAT(trapOf("st.global.u32 [g], 0;", Odd), HasSubstr("outside"));
}

TEST(Executor, UninitialisedValuesDependOnTheRun) {
  executor::Program Loaded = llvm::cantFail(executor::Program::load(
      kernel("ld.shared.u32 %r1, [s]; st.v2.u32 [%out], {%r0, %r1};",
             ".shared .u32 s;")));
  auto Words = [&](uint8_t Garbage) {
    machine::Signature Pointer = {
        {.Size = 8, .Fields = {{machine::Field::Pointer, 0, 64}}}};
    return KernelRun{Loaded.run(makeArguments(Pointer, {}), {}, Garbage)}
        .buffer<uint32_t>(0, 2);
  };
  EXPECT_THAT(Words(1), ElementsAre(0x01010101, 0x01010101));
  EXPECT_THAT(Words(2), ElementsAre(0x02020202, 0x02020202));
}

TEST(Executor, ANonCoherentLoadMayNotSeeTheKernelsWrites) {
  EXPECT_THAT(trapOf("st.u8 [%out+3], 1; ld.global.nc.u32 %r0, [%out];"),
              HasSubstr("non-coherent"));
  runPtxKernel(kernel("st.u8 [%out+4], 1; ld.global.nc.u32 %r0, [%out];"));
}

TEST(Executor, AlignedOperationsNeedOneInstruction) {
  auto InBothArms = [](const std::string &Operation) {
    return "setp.eq.u32 %p0, %t, 0; @%p0 " + Operation + "@!%p0 " + Operation;
  };
  const Launch Warp = {.Threads = 32};
  runPtxKernel(kernel(InBothArms("barrier.sync 0;")), Warp);
  runPtxKernel(kernel(InBothArms("shfl.sync.up.b32 %r0, %t, 1, 0, -1;")), Warp);
  for (const char *Aligned :
       {"bar.sync 0;",
        "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%r0, %r1}, "
        "{%t, %t}, {%t}, {%t, %t};"})
    EXPECT_THAT(trapOf(InBothArms(Aligned), "", Warp), HasSubstr("together"));
}

TEST(Executor, WhatIsUnknownIsNotSupported) {
  for (const char *Odd :
       {"frob.b32 %r0;", "add.frob.s32 %r0, 1, 2;", "add.s32 %r0, 1, 2, 3;",
        "add.s32 %r0, 1;", "mov.u32 %r0, %clock;", "mov.u32 %r4, 1;",
        "setp.lt.ftz.bf16 %p0, %h0, %h0;", "@%q ret;"})
    EXPECT_NE(problemOf(Ending::NotSupported, kernel(Odd)), "") << Odd;
  EXPECT_THAT(problemOf(Ending::NotSupported, kernel("", ".frob;")),
              HasSubstr(".frob"));
  EXPECT_EQ(r0("mov.u32 %r0, 1; bra past; frob; past:"), 1U);
}

TEST(Executor, NamesBelongToTheirBraces) {
  const std::string Count = "{ .reg .pred %p0; again: add.u32 %r0, %r0, 1;"
                            "setp.lt.u32 %p0, %r0, 3; @%p0 bra again; }";
  EXPECT_EQ(r0("mov.pred %p0, 1; mov.u32 %r0, 0;" + Count + Count +
               "@%p0 add.u32 %r0, %r0, 10;"),
            14U);
}

TEST(Executor, EndlessRunsAreStopped) {
  EXPECT_THAT(problemOf(Ending::OutOfSteps, kernel("l: bra l;"), {.Steps = 99}),
              HasSubstr("does not end"));
  EXPECT_THAT(
      problemOf(Ending::OutOfSteps, kernel("call f;", ".func f { call f; }")),
      HasSubstr("too deeply"));
}

TEST(Executor, Linking) {
  auto Returning = [](const std::string &Linkage, const std::string &Name,
                      int Value) {
    return Linkage + " .func (.reg .b32 r) " + Name + "() { mov.b32 r, " +
           std::to_string(Value) + "; }\n";
  };
  std::string User = kernel(
      "call (%r0), chosen; call (%r1), own; call (%r2), other;"
      "ld.global.u32 %r3, [v]; st.v4.u32 [%out], {%r0, %r1, %r2, %r3};",
      Returning(".weak", "chosen", 1) + Returning("", "own", 2) +
          ".extern .func (.reg .b32 r) other(); .extern .global .u32 v;");
  std::string Library = Header + Returning(".visible", "chosen", 3) +
                        Returning("", "own", 4) +
                        ".visible .func (.reg .b32 r) other(); .alias other, "
                        "own; .visible .global .u32 v = 5;";
  EXPECT_THAT(runLinkedPtx({User, Library}).buffer<int>(0, 4),
              ElementsAre(3, 2, 4, 5));
  EXPECT_THAT(executor::runPtx({Library, Library}, {}).Problem,
              HasSubstr("defined twice"));
  EXPECT_THAT(problemOf(Ending::NotSupported, User), HasSubstr("'other'"));
  EXPECT_THAT(trapOf("call (%d0), f;", Returning("", "f", 1)),
              HasSubstr("does not fit"));
}

TEST(Executor, AgreesWithTheOracleOnVariablesAndCalls) {
  const std::string IR = R"(
    @c = addrspace(4) constant [2 x i16] [i16 3, i16 -4]
    @packed = internal addrspace(1) global <{i8, ptr}> <{i8 1, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(4) @c to ptr), i64 4)}>
    @seen = addrspace(1) global i32 0
    @table = internal addrspace(1) global [2 x ptr] [ptr @first, ptr @second]
    define internal i32 @first(ptr byval([3 x i32]) %s, i64 %i) {
      store i32 9, ptr %s
      %p = getelementptr i32, ptr %s, i64 %i
      %v = load i32, ptr %p
      ret i32 %v
    }
    define internal i32 @second(ptr byval([3 x i32]) %s, i64 %i) {
      %end = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @packed, i64 1), align 1
      %last = getelementptr i16, ptr %end, i64 -1
      %v = load i16, ptr %last
      %w = sext i16 %v to i32
      ret i32 %w
    }
    define ptx_kernel void @k(ptr byval([3 x i32]) %s, i64 %n) {
      %i = and i64 %n, 1
      %j = lshr i64 %n, 1
      %slot = getelementptr ptr, ptr addrspace(1) @table, i64 %i
      %f = load volatile ptr, ptr addrspace(1) %slot
      %v = call i32 %f(ptr byval([3 x i32]) %s, i64 %j)
      atomicrmw add ptr addrspace(1) @seen, i32 %v monotonic
      ret void
    })";
  for (const char *Level : {"-O0", "-O3"})
    EXPECT_TRUE(sameBehaviourAsPtx(IR, {Level}));
}

TEST(Executor, AgreesWithTheOracleOnTextures) {
  EXPECT_TRUE(sameBehaviourAsPtx(R"(
    @t = addrspace(1) global i64 0
    define ptx_kernel void @k(ptr %out, i64 %h, i32 %i, float %x, i16 %b) {
      %t = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @t)
      %a = call {float, float, float, float} @llvm.nvvm.tex.unified.2d.array.grad.v4f32.f32(i64 %t, i32 %i, float %x, float 1.0, float 2.0, float 3.0, float 4.0, float %x)
      %a2 = extractvalue {float, float, float, float} %a, 2
      %c = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.3d.level.v4u32.f32(i64 %h, float %a2, float %x, float %x, float 1.0)
      %c1 = extractvalue {i32, i32, i32, i32} %c, 1
      %g = call {i32, i32, i32, i32} @llvm.nvvm.tld4.unified.g.2d.v4s32.f32(i64 %h, float %x, float %x)
      %g3 = extractvalue {i32, i32, i32, i32} %g, 3
      %w = call i32 @llvm.nvvm.txq.array.size(i64 %h)
      %l = call i16 @llvm.nvvm.suld.2d.array.i8.clamp(i64 %h, i32 %w, i32 %c1, i32 %g3)
      call void @llvm.nvvm.sust.b.1d.v2i8.zero(i64 %h, i32 %i, i16 %l, i16 %b)
      store i32 %c1, ptr %out
      ret void
    }
    !nvvm.annotations = !{!0}
    !0 = !{ptr addrspace(1) @t, !"texture", i32 1})"));
}

TEST(Executor, RunsMain) {
  std::string Ptx = ptxFor(R"(
    @format = private constant [14 x i8] c"%3d|%.1f|%s%%\00"
    @word = private constant [3 x i8] c"hi\00"
    declare i32 @printf(ptr, ...)
    define i32 @main(i32 %argc, ptr %argv) {
      %n = add i32 %argc, 7
      %a = alloca i32, i32 %n
      store volatile i32 %n, ptr %a
      %v = load volatile i32, ptr %a
      call i32 (ptr, ...) @printf(ptr @format, i32 %v, double 2.5, ptr @word)
      ret i32 %v
    })");
  EXPECT_EQ(statusOfPtxMain(Ptx), 7);
  EXPECT_EQ(executor::runPtxMain(Ptx).Printed, "  7|2.5|hi%");
}

} // namespace
