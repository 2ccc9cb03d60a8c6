#include "tests/support/AbiFixture.h"

#include "llvm/Support/FormatVariadic.h"

using testing::ElementsAre;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

using AbiParameters = AbiFixture;

TEST_F(AbiParameters, LegalOnesStayAsTheyAre) {
  PassResult Result = expectUntouched(R"(
define internal i24 @f(i3, i48, i128, i192, {i1, i9, {}}, <3 x i8>,
                       ptr byval([64 x i32]) align 128) { ret i24 0 }
define ptx_kernel void @k(i1, i8, i128, i256, {i24, i65}, <64 x i32>,
                          ptr byval([64 x i32]) align 256) { ret void }
declare void @unused({}, i65))");
  EXPECT_EQ(Result.Messages, "");
}

TEST_F(AbiParameters, OddKernelIntegersAreWidenedAndTheirUpperBitsIgnored) {
  std::string IR = R"(
; CHECK: @k(ptr %o, i8 %tag, i32 signext %rgb, i64 %addr, i128 %wide)
define ptx_kernel void @k(ptr %o, i3 range(i3 0, -1) %tag, i24 signext %rgb,
                          i48 %addr, i65 %wide) {
  %a = zext i3 %tag to i64
  %b = sext i24 %rgb to i64
  %c = zext i48 %addr to i64
  %d = trunc i65 %wide to i64
  %1 = insertelement <4 x i64> poison, i64 %a, i32 0
  %2 = insertelement <4 x i64> %1, i64 %b, i32 1
  %3 = insertelement <4 x i64> %2, i64 %c, i32 2
  %4 = insertelement <4 x i64> %3, i64 %d, i32 3
  store <4 x i64> %4, ptr %o, align 8
  ret void
})";
  KernelRun Run = runKernel(
      expectRewrite(IR).After,
      {.Values = {
           {1, 0xFD}, {2, 0x12FFFFFE}, {3, 0xABCD000000000007}, {4, 9}}});
  EXPECT_THAT(Run.buffer<int64_t>(0, 4), ElementsAre(5, -2, 7, 9));
  expectAssembles(IR);
}

TEST_F(AbiParameters, NarrowFieldsArePassedAsBytes) {
  expectRepair(R"(
; CHECK: define [3 x i8] @f({ i8, i8 } %x, i3 %y)
; CHECK: define ptx_kernel void @k(ptr %o, { i8, i8 } %x)
define [3 x i3] @f({i7, i8} %x, i3 %y) noinline optnone {
  %byte = extractvalue {i7, i8} %x, 1
  %low = trunc i8 %byte to i3
  %1 = insertvalue [3 x i3] zeroinitializer, i3 %low, 1
  %2 = insertvalue [3 x i3] %1, i3 %y, 2
  ret [3 x i3] %2
}
define ptx_kernel void @k(ptr %o, {i7, i8} %x) {
  %r = call [3 x i3] @f({i7, i8} %x, i3 2)
  %second = extractvalue [3 x i3] %r, 1
  %wide = zext i3 %second to i32
  store i32 %wide, ptr %o
  ret void
})");
}

TEST_F(AbiParameters, WideDeviceIntegersAgreeInDirectAndIndirectCalls) {
  expectRepair(R"(
; CHECK: define i128 @twice(i128 %x)
; CHECK: call i128 @twice(i128
; CHECK: call i128 %f(i128
@table = addrspace(1) global ptr @twice
define i96 @twice(i96 %x) noinline {
  %r = shl i96 %x, 1
  ret i96 %r
}
define ptx_kernel void @k(ptr %in, ptr %o) {
  %x = load i96, ptr %in, align 8
  %y = call i96 @twice(i96 %x), !range !{i96 0, i96 -1}
  %f = load ptr, ptr addrspace(1) @table
  %z = call i96 %f(i96 %y)
  store i96 %z, ptr %o, align 8
  ret void
})");
}

TEST_F(AbiParameters, OddLanesArePassedPackedAsInMemory) {
  std::string IR = R"(
; CHECK: define <2 x i8> @flip({ i8, [1 x <2 x i8>] } %s)
; CHECK: @k(ptr %o, <1 x i8> %mask, <2 x i8> %v)
define <3 x i3> @flip({i8, [1 x <3 x i3>]} %s) noinline {
  %v = extractvalue {i8, [1 x <3 x i3>]} %s, 1, 0
  %r = shufflevector <3 x i3> %v, <3 x i3> poison, <3 x i32> <i32 2, i32 1, i32 0>
  ret <3 x i3> %r
}
define ptx_kernel void @k(ptr %o, <4 x i1> %mask, <3 x i3> %v) {
  %m = zext <4 x i1> %mask to <4 x i8>
  store <4 x i8> %m, ptr %o
  %s = insertvalue {i8, [1 x <3 x i3>]} zeroinitializer, <3 x i3> %v, 1, 0
  %r = call <3 x i3> @flip({i8, [1 x <3 x i3>]} %s)
  %w = zext <3 x i3> %r to <3 x i8>
  %at = getelementptr i8, ptr %o, i32 4
  store <3 x i8> %w, ptr %at
  ret void
})";
  KernelRun Run = runKernel(expectRewrite(IR).After,
                            {.Values = {{1, 0b1101}, {2, 0b110'010'001}}});
  EXPECT_THAT(Run.buffer<uint8_t>(0, 7), ElementsAre(1, 0, 1, 1, 6, 2, 1));
  EXPECT_TRUE(matchesChecks(ptxFor(IR), R"(
CHECK: .param .align 1 .b8 k_param_1[1]
CHECK: .param .align 2 .b8 k_param_2[2]
CHECK-NOT: k_param_1+)"));
  expectAssembles(IR);
}

TEST_F(AbiParameters, DeviceFunctionsLoseEmptyOnes) {
  expectRepair(R"(
; CHECK: define void @put(ptr noundef %o, i32 %v)
; CHECK: call void @put(ptr noundef %o, i32 7)
; CHECK: call void %f(ptr %next, i32 8)
@table = addrspace(1) global ptr @put
define {} @put({} returned %unit, ptr noundef %o, [0 x i32] %none,
               ptr byval({{}}) %empty, i32 %v) noinline {
  %real = icmp ne ptr %empty, null
  %w = select i1 %real, i32 %v, i32 0
  store i32 %w, ptr %o
  ret {} %unit
}
define ptx_kernel void @k(ptr %o) {
  %r = call {} @put({} poison, ptr noundef %o, [0 x i32] poison,
                    ptr byval({{}}) %o, i32 7)
  %next = getelementptr i32, ptr %o, i32 1
  %f = load ptr, ptr addrspace(1) @table
  call {} %f({} %r, ptr %next, [0 x i32] poison, ptr byval({{}}) %o, i32 8)
  ret void
})");
}

TEST_F(AbiParameters, KernelsKeepEmptyOnesAsOneByte) {
  std::string IR = R"(
; CHECK: void @k(ptr byval([1 x i8]) align 4 %unit, [1 x i8] %none, ptr %o)
define ptx_kernel {} @k(ptr byval({}) align 4 %unit, [0 x i64] %none, ptr %o) {
  store i32 1, ptr %o
  ret {} poison
})";
  EXPECT_THAT(runKernel(expectRewrite(IR).After).buffer<int>(0, 1),
              ElementsAre(1));
  EXPECT_THAT(ptxFor(IR), HasSubstr("k_param_2"));
  expectAssembles(IR);
}

TEST_F(AbiParameters, OverAlignedOnesAreCopiedOnlyIfTheAddressMatters) {
  expectRepair(R"(
; CHECK: @reads(ptr byval([64 x i32]) align 128 %s)
; CHECK-NEXT: load i32, ptr %s, align 128
; CHECK: @looks(ptr byval([64 x i32]) align 128 %s)
; CHECK-NEXT: alloca [64 x i32], align 256
; CHECK: call i32 @reads(ptr byval([64 x i32]) align 128
define i32 @reads(ptr byval([64 x i32]) align 256 %s) noinline {
  %v = load i32, ptr %s, align 256
  ret i32 %v
}
define i32 @looks(ptr byval([64 x i32]) align 256 %s) noinline {
  %address = ptrtoint ptr %s to i32
  %low = and i32 %address, 255
  %last = getelementptr i32, ptr %s, i32 63
  %v = load i32, ptr %last
  %r = add i32 %v, %low
  ret i32 %r
}
define ptx_kernel void @k(ptr %o) {
  %a = call i32 @reads(ptr byval([64 x i32]) align 256 %o)
  %b = call i32 @looks(ptr byval([64 x i32]) align 256 %o)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %o
  ret void
})");
}

TEST_F(AbiParameters, AlignmentsFromTypesAndAlignstackAreLimited) {
  std::string IR = R"(
; CHECK: define alignstack(128) { i32 } @f({ i32 } alignstack(128) %a, ptr byval(<64 x i32>) align 128 %b)
; CHECK: call alignstack(128) <64 x i32> %g(<64 x i32> alignstack(128) %v)
define alignstack(256) {i32} @f({i32} alignstack(256) %a,
                                ptr byval(<64 x i32>) %b) noinline {
  ret {i32} %a
}
define ptx_kernel void @k(ptr %o, ptr %g, <64 x i32> %v) {
  %r = call {i32} @f({i32} {i32 1}, ptr byval(<64 x i32>) %o)
  store {i32} %r, ptr %o
  call <64 x i32> %g(<64 x i32> %v)
  ret void
})";
  expectRewrite(IR);
  expectAssembles(IR);
}

TEST_F(AbiParameters, ArgumentsAreAlignedAsTheirParameters) {
  std::string IR = R"(
; CHECK: call i32 @f(ptr byval([8 x i32]) align 16 %big)
; CHECK: call void @llvm.memcpy{{.*}}(ptr align 16 %aligned, ptr align 4 %small, i64 32,
; CHECK: call i32 @f(ptr byval([8 x i32]) align 16 %aligned)
define i32 @f({}, ptr byval([8 x i32]) align 16 %s) noinline {
  %v = load i32, ptr %s
  ret i32 %v
}
define ptx_kernel void @k(ptr %big) {
  %small = getelementptr i32, ptr %big, i32 1
  %a = call i32 @f({} poison, ptr byval([8 x i32]) align 256 %big)
  %b = call i32 @f({} poison, ptr byval([8 x i32]) align 4 %small)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %big
  ret void
})";
  EXPECT_THAT(runKernel(expectRewrite(IR).After,
                        {.Buffers = {{0, bytesOf<int>({30, 4})}}})
                  .buffer<int>(0, 1),
              ElementsAre(34));
  expectAssembles(IR);
}

TEST_F(AbiParameters, SpirKernelsAreKernelsBeforeTheyAreAnnotated) {
  expectRewrite(R"(
; CHECK: @k([1 x i8] %none, i32 %odd)
define spir_kernel void @k({} %none, i24 %odd) { ret void })");
}

const std::string SmallIntegers = R"(
define i8 @known(i16 %a, i8 %b) !dbg !3 { ret i8 %b }
define weak i1 @replaceable(i1 %a) { ret i1 %a }
define internal i1 @private(i1 %a) { ret i1 %a }
define void @indirect(ptr %f, i1 %a) { call void %f(i1 %a) ret void }
define i8 @split(i8 %low, i8 %high, i8 %b) !dbg !8 { ret i8 %b }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "known", type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{!5, !7, !5})
!5 = !DIBasicType(name: "i8", size: 8, encoding: DW_ATE_signed)
!6 = !DIBasicType(name: "u16", size: 16, encoding: DW_ATE_unsigned)
!7 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", baseType: !6)
!8 = distinct !DISubprogram(name: "split", type: !4, spFlags: DISPFlagDefinition, unit: !0)
)";

TEST_F(AbiParameters, SmallIntegersAreExtendedWhereTheSignIsKnown) {
  PassResult Result = expectRewrite(SmallIntegers + R"(
; CHECK: define signext i8 @known(i16 zeroext %a, i8 signext %b)
; CHECK: define weak i1 @replaceable(i1 zeroext %a)
; CHECK: define internal i1 @private(i1 %a)
; CHECK: call void %f(i1 zeroext %a)
; CHECK: define signext i8 @split(i8 %low, i8 %high, i8 %b))");
  EXPECT_EQ(Result.Messages, "");
  EXPECT_TRUE(matchesChecks(ptxFor(SmallIntegers), R"(
CHECK: known_param_0
CHECK: {{ld.param.s8|cvt.s32.s8}}
CHECK: st.param.b32 [func_retval0])"));
}

TEST_F(AbiParameters, WarnsOnlyWhereAnotherCompilerCouldBeOnTheOtherSide) {
  std::string IR = R"(
declare void @takes(i32, i8)
declare i8 @returns()
declare void @__reserved(i8)
define i16 @gives(i8) { ret i16 0 }
define void @big(ptr sret([4 x i32])) { ret void }
define void @_Z3bigv(ptr sret([4 x i32])) { ret void }
define internal i8 @own(ptr %p) {
  call void @takes(i32 0, i8 0)
  call void @__reserved(i8 0)
  %r = call i8 @returns()
  ret i8 %r
})";
  EXPECT_TRUE(matchesChecks(expectUntouched(IR).Messages, R"(
CHECK: warning: in 'takes': parameter 2 is an integer of under 32 bits
CHECK-NEXT: warning: in 'gives': the result is an integer
CHECK-NEXT: warning: in 'big': sret
CHECK-NOT: warning)"));
  Options.Link.RequireDefinitions = true;
  EXPECT_EQ(run(IR).Messages, "");
}

TEST_F(AbiParameters, AKernelCannotReturnAValue) {
  std::string IR = "define ptx_kernel i32 @gives_answer() { ret i32 42 }";
  expectError(IR, "in 'gives_answer': a kernel cannot return a value");
  Pipeline = "normalize-abi<late>";
  EXPECT_EQ(run(IR).Messages, "");
}

TEST_F(AbiParameters, AnEmptyTypeMayHaveManyPaths) {
  std::string IR = "%T0 = type {}\n";
  for (int Level = 0; Level < 60; ++Level)
    IR += llvm::formatv("%T{0} = type {{%T{1}, %T{1}}\n", Level + 1, Level);
  EXPECT_THAT(
      ptxFor(IR + "define ptx_kernel void @k(ptr byval(%T60) %s) { ret void }"),
      HasSubstr("k_param_0[1]"));
}

} // namespace
} // namespace nvptxopt::test
