#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct ApplyMathFlags : PassFixture {
  ApplyMathFlags() : PassFixture("apply-math-flags") {}
};

std::string arithmetic(const std::string &Flags) {
  return R"(
    define ptx_kernel void @k(ptr %p, float %x, float %y) {
      %quotient = fdiv )" +
         Flags + R"( float %x, %y
      store volatile float %quotient, ptr %p
      %root = call )" +
         Flags + R"( float @llvm.sqrt.f32(float %x)
      store volatile float %root, ptr %p
      %product = fmul )" +
         Flags + R"( float %x, %x
      %sum = fadd )" +
         Flags + R"( float %product, %y
      store volatile float %sum, ptr %p
      ret void
    })";
}

TEST_F(ApplyMathFlags, WithoutOptionsTheIRDecides) {
  expectUntouched(arithmetic("fast"));
  EXPECT_THAT(ptxFor(arithmetic("")),
              AllOf(HasSubstr("div.rn.f32"), HasSubstr("sqrt.rn.f32"),
                    Not(HasSubstr("fma"))));
}

TEST_F(ApplyMathFlags, OptionsRelaxExactCode) {
  EXPECT_THAT(
      ptxFor(arithmetic(""),
             {"--ftz", "--prec-div=false", "--prec-sqrt=false", "--fmad"}),
      AllOf(HasSubstr("div.full.ftz.f32"), HasSubstr("sqrt.approx.ftz.f32"),
            HasSubstr("fma.rn.ftz.f32")));
}

TEST_F(ApplyMathFlags, ADivisionThatTheOptimiserMakesIsPreciseToo) {
  EXPECT_THAT(ptxFor(R"(
    define float @f(float %x) {
      %r = call fast float @llvm.powi(float %x, i32 -1)
      ret float %r
    })",
                     {"--prec-div", "-O3"}),
              HasSubstr("rcp.rn.f32"));
}

TEST_F(ApplyMathFlags, OptionsTightenFastCode) {
  EXPECT_THAT(
      ptxFor(arithmetic("fast"), {"--prec-div", "--prec-sqrt", "--fmad=false"}),
      AllOf(HasSubstr("div.rn.f32"), HasSubstr("sqrt.rn.f32"),
            HasSubstr("mul.rn.f32"), Not(HasSubstr("fma"))));
}

TEST_F(ApplyMathFlags, FmadOffSplitsOnlyTheOptionalFusion) {
  Options.Math.FuseMultiplyAdd = false;
  expectRewrite(R"(
    ; CHECK: [[PRODUCT:%.*]] = fmul double %a, %b
    ; CHECK: %optional = fadd double [[PRODUCT]], %c
    ; CHECK: call double @llvm.fma.f64
    define double @f(double %a, double %b, double %c) {
      %optional = call contract double @llvm.fmuladd(double %a, double %b, double %c)
      %exact = call double @llvm.fma(double %optional, double %b, double %c)
      ret double %exact
    })");
}

TEST_F(ApplyMathFlags, FtzOffOverridesTheModule) {
  Options.Math.FlushToZero = false;
  expectRewrite(R"(
    ; CHECK: "denormal-fp-math-f32"="ieee,ieee"
    ; CHECK: !"nvvm-reflect-ftz", i32 0}
    define void @f() "denormal-fp-math-f32"="preserve-sign" { ret void }
    !llvm.module.flags = !{!0}
    !0 = !{i32 4, !"nvvm-reflect-ftz", i32 1})");
}

TEST_F(ApplyMathFlags, VectorsAreDividedByLane) {
  Options.Math.PreciseDivision = false;
  expectRewrite(R"(
    ; CHECK-COUNT-2: call float @llvm.nvvm.div.full(
    define <2 x float> @f(<2 x float> %x, <2 x float> %y) {
      %q = fdiv <2 x float> %x, %y
      ret <2 x float> %q
    })");
}

TEST_F(ApplyMathFlags, DoublesAndExactReciprocalsStayPrecise) {
  Options.Math.PreciseDivision = Options.Math.PreciseSqrt = false;
  expectUntouched(R"(
    define void @f(double %d, float %x) {
      fdiv double %d, 3.0
      call double @llvm.sqrt(double %d)
      fdiv float %x, 4.0
      ret void
    })");
}

} // namespace
} // namespace nvptxopt::test
