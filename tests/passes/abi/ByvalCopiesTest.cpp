#include "tests/support/AbiFixture.h"

#include "llvm/Support/Regex.h"

using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

using AbiPadding = AbiFixture;

/// Every declaration of a parameter of bytes, as its alignment and size.
std::string byteParameters(llvm::StringRef Ptx) {
  llvm::Regex Declaration(R"(\.param \.align ([0-9]+) \.b8[^[]*(\[[0-9]+\]))");
  std::string Found;
  for (llvm::SmallVector<llvm::StringRef> Parts; Declaration.match(Ptx, &Parts);
       Ptx = Ptx.substr(Parts[0].end() - Ptx.begin()))
    Found += (Parts[1] + Parts[2] + " ").str();
  return Found;
}

constexpr const char *Union = R"(
; CHECK: define i8 @f(ptr byval([2 x i32]) align 4 %u)
; CHECK: call i8 @f(ptr byval([2 x i32]) align 4 %in)
define i8 @f(ptr byval({i8, i32}) align 4 %u) noinline optnone {
  %second = getelementptr i8, ptr %u, i64 1
  %r = load i8, ptr %second
  ret i8 %r
}
define ptx_kernel void @k(ptr %o, ptr %in) {
  %r = call i8 @f(ptr byval({i8, i32}) align 4 %in)
  store i8 %r, ptr %o
  ret void
})";

TEST_F(AbiPadding, AUnionArrivesWhole) {
  for (const char *Level : {"-O0", "-O3"})
    EXPECT_THAT(ptxFor(Union, {Level}), Not(HasSubstr("st.param.b8")));
  expectRepair(Union);
}

TEST_F(AbiPadding, WaitsForTheOptimiser) {
  Pipeline = "normalize-abi<early>";
  PassResult Early = run(Union);
  EXPECT_EQ(Early.Before, Early.After);
  Pipeline = "normalize-abi<late>";
  expectRewrite(Union);
}

TEST_F(AbiPadding, SurvivesInlining) {
  std::string IR = R"(
define void @f(ptr %o, ptr byval(<3 x i32>) %v) {
  call void @llvm.memcpy.p0.p0.i64(ptr %o, ptr %v, i64 16, i1 false)
  ret void
}
define ptx_kernel void @k(ptr %o, ptr %in) {
  call void @f(ptr %o, ptr byval(<3 x i32>) %in)
  ret void
})";
  EXPECT_TRUE(sameBehaviour(IR, compileIR(IR, {"-O3"}).Output));
}

TEST_F(AbiPadding, OtherModulesSeeTheSameParameters) {
  std::string IR = R"(
; CHECK: declare void @ext(ptr byval([2 x i64]) align 1, ptr byval([2 x <2 x i64>]), ptr byval([1 x i8]) align 8)
; CHECK: call void %f(ptr byval([1 x i32]) align 4 %p, ptr byval([1 x <2 x i64>]) %p)
; CHECK: @variadic(ptr byval([2 x i16]) %p, ptr byval({ i8, i16 }) %p)
target triple = "nvptx64-nvidia-cuda"
declare void @ext(ptr byval({i64, i8}) align 1, ptr byval({i8, i128}),
                  ptr byval(<8 x i1>) align 8)
declare void @variadic(ptr byval({i8, i16}), ...)
define void @caller(ptr %f, ptr %p) {
  call void @ext(ptr byval({i64, i8}) align 8 %p, ptr %p,
                 ptr byval(<8 x i1>) align 8 %p)
  call void %f(ptr byval(i24) align 4 %p, ptr byval(<3 x float>) %p)
  call void (ptr, ...) @variadic(ptr byval({i8, i16}) %p,
                                 ptr byval({i8, i16}) %p)
  ret void
})";
  auto Declared = [](const std::string &Text) {
    return byteParameters(runProgram(llvmTool("llc"), {}, Text).Output);
  };
  EXPECT_THAT(Declared(IR), HasSubstr("8[16] 16[32] 8[1]"));
  EXPECT_EQ(Declared(expectRewrite(IR).After), Declared(IR));
}

TEST_F(AbiPadding, EachCallIsJudgedAlone) {
  expectRewrite(R"(
; CHECK: @ext(ptr byval({ i8, i32 }) %fields)
; CHECK: @ext(ptr byval([2 x i32]) %bytes)
declare void @ext(ptr byval({i8, i32}))
define void @caller(i16 %x) {
  %fields = alloca {i8, i32}
  %bytes = alloca {i8, i32}
  store i8 1, ptr %fields
  store i16 %x, ptr %bytes
  call void @ext(ptr byval({i8, i32}) %fields)
  call void @ext(ptr byval({i8, i32}) %bytes)
  ret void
})");
}

TEST_F(AbiPadding, TypesStayWherePaddingCannotMatter) {
  expectUntouched(R"(
declare void @dense(ptr byval({i16, [2 x i8], float}))
declare void @ext(ptr byval({i8, i32}))
define i32 @reads_fields(ptr byval({i8, i32}) %s) {
  %second = getelementptr i8, ptr %s, i64 4
  %r = load i32, ptr %second
  ret i32 %r
}
define ptx_kernel void @k(ptr %p, ptr byval({i8, i32}) %own) {
  %pair = alloca [2 x {i8, i32}]
  %last = getelementptr i8, ptr %pair, i64 8
  store i64 0, ptr %pair
  store i8 1, ptr %last
  call void @ext(ptr byval({i8, i32}) %last)
  call void @dense(ptr byval({i16, [2 x i8], float}) %p)
  call i32 @reads_fields(ptr byval({i8, i32}) %p)
  ret void
})");
}

const std::string ShortLayout =
    "target datalayout = \"e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-"
    "i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64\"\n";

using AbiShortPointers = AbiFixture;

TEST_F(AbiShortPointers, ByvalIsPassedAsAValue) {
  std::string IR = R"(
; CHECK: define i32 @edits([4 x i32] alignstack(16) %p, i32 %i)
; CHECK-NEXT: alloca [4 x i32], align 16
; CHECK: define i32 @reads([2 x i32] %p)
; CHECK: define ptx_kernel void @k(ptr %o, ptr byval([4 x i32]) align 16 %s,
; CHECK: call i32 %f([2 x i32] %
@table = addrspace(1) global ptr @reads
define i32 @edits(ptr noundef byval([4 x i32]) align 16 %p, i32 %i) noinline {
  %q = getelementptr i32, ptr %p, i32 %i
  store volatile i32 1, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @reads(ptr byval({i8, i32}) %p) noinline optnone {
  %v = load i32, ptr %p
  ret i32 %v
}
define ptx_kernel void @k(ptr %o, ptr byval([4 x i32]) align 16 %s, i32 %n) {
  %i = and i32 %n, 3
  %a = call i32 @edits(ptr byval([4 x i32]) align 16 %s, i32 %i)
  %f = load ptr, ptr addrspace(1) @table
  %b = call i32 %f(ptr byval({i8, i32}) %s)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %o
  ret void
})";
  // The oracle has only long pointers, which mean the same here.
  std::string After = expectRewrite(ShortLayout + IR).After;
  After.insert(After.find("target datalayout"), "; ");
  EXPECT_TRUE(sameBehaviour(IR, After));
  EXPECT_EQ(byteParameters(ptxFor(ShortLayout + IR, {"-O0"})),
            byteParameters(ptxFor(IR, {"-O0"})));
  expectAssembles(ShortLayout + IR);
}

TEST_F(AbiShortPointers, KernelsKeepByval) {
  expectUntouched(ShortLayout + R"(
define ptx_kernel void @k(ptr byval([4 x i32]) %s) { ret void })");
}

} // namespace
} // namespace nvptxopt::test
