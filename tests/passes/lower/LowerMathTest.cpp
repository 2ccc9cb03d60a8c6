#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <regex>

using llvm::formatv;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct LowerMath : PassFixture {
  LowerMath() : PassFixture("lower-math") {}
};

/// Stands in for libdevice on the CPU.
std::string withHostLibdevice(const std::string &IR) {
  return std::regex_replace(IR, std::regex("declare .*@__nv_.*"), "") + R"(
    define float @__nv_fmodf(float %x, float %y) {
      %r = frem float %x, %y
      ret float %r
    }
    define float @__nv_ldexpf(float %x, i32 %n) {
      %r = call float @llvm.ldexp(float %x, i32 %n)
      ret float %r
    }
    define float @__nv_frexpf(float %x, ptr %exponent) {
      %r = call { float, i32 } @llvm.frexp(float %x)
      %e = extractvalue { float, i32 } %r, 1
      store i32 %e, ptr %exponent
      %m = extractvalue { float, i32 } %r, 0
      ret float %m
    }
    define void @__nv_sincosf(float %x, ptr %sin, ptr %cos) {
      %s = call float @llvm.sin(float %x)
      %c = call float @llvm.cos(float %x)
      store float %s, ptr %sin
      store float %c, ptr %cos
      ret void
    })";
}

TEST_F(LowerMath, HalfIsWidenedToFloat) {
  expectRewrite(R"(
    ; CHECK: [[WIDE:%.*]] = fpext half %x to float
    ; CHECK: [[EXP:%.*]] = call float @__nv_expf(float [[WIDE]])
    ; CHECK: %y = fptrunc float [[EXP]] to half
    define half @f(half noundef %x) {
      %y = call half @llvm.exp.f16(half %x)
      ret half %y
    })");
}

TEST_F(LowerMath, RemainderIsExact) {
  PassResult Result = run(R"(
    define ptx_kernel void @k(ptr %p) {
      %x = load <2 x float>, ptr %p
      %r = frem <2 x float> %x, <float 3.0, float 2.0>
      store <2 x float> %r, ptr %p
      ret void
    })");
  EXPECT_THAT(Result.After, Not(HasSubstr("frem")));
  EXPECT_THAT(runKernel(withHostLibdevice(Result.After),
                        {.Buffers = {{0, bytesOf<float>({1e10F, -7.5F})}}})
                  .buffer<float>(0, 2),
              ElementsAre(1.0F, -1.5F));
}

TEST_F(LowerMath, PairsOfVectorsKeepTheirOrder) {
  PassResult Result = run(R"(
    define ptx_kernel void @k(ptr %p, ptr %exponents) {
      %x = load <2 x float>, ptr %p
      %parts = call { <2 x float>, <2 x i16> } @llvm.frexp(<2 x float> %x)
      %m = extractvalue { <2 x float>, <2 x i16> } %parts, 0
      %e = extractvalue { <2 x float>, <2 x i16> } %parts, 1
      store <2 x i16> %e, ptr %exponents
      %both = call { <2 x float>, <2 x float> } @llvm.sincos(<2 x float> %m)
      %cos = extractvalue { <2 x float>, <2 x float> } %both, 1
      store <2 x float> %cos, ptr %p
      ret void
    })");
  KernelRun Run = runKernel(withHostLibdevice(Result.After),
                            {.Buffers = {{0, bytesOf<float>({8, 0.375F})}}});
  EXPECT_THAT(Run.buffer<int16_t>(1, 2), ElementsAre(4, -1));
  EXPECT_THAT(Run.buffer<float>(0, 2),
              ElementsAre(testing::FloatEq(std::cos(0.5F)),
                          testing::FloatEq(std::cos(0.75F))));
}

TEST_F(LowerMath, WideExponentSaturates) {
  PassResult Result = run(R"(
    define ptx_kernel void @k(ptr %p, i64 %n) {
      %r = call float @llvm.ldexp(float 1.0, i64 %n)
      store float %r, ptr %p
      ret void
    })");
  EXPECT_THAT(
      runKernel(withHostLibdevice(Result.After), {.Values = {{1, 1ULL << 32}}})
          .buffer<float>(0, 1),
      ElementsAre(INFINITY));
}

TEST_F(LowerMath, RoundingToIntegerNeedsNoLibrary) {
  PassResult Result = run(R"(
    declare i64 @lrintf(float)
    define ptx_kernel void @k(ptr %in, ptr %away, ptr %even) {
      %x = load float, ptr %in
      %a = call i32 @llvm.lround(float %x)
      store i32 %a, ptr %away
      %e = call i64 @lrintf(float %x)
      store i64 %e, ptr %even
      ret void
    })");
  KernelRun Run =
      runKernel(Result.After, {.Buffers = {{0, bytesOf<float>({-2.5F})}}});
  EXPECT_THAT(Run.buffer<int>(1, 1), ElementsAre(-3));
  EXPECT_THAT(Run.buffer<int64_t>(2, 1), ElementsAre(-2));
}

TEST_F(LowerMath, PoisonDoesNotReachLibraryCode) {
  expectRewrite(R"(
    ; CHECK: [[SAFE:%.*]] = freeze <2 x float> %v
    ; CHECK: extractelement <2 x float> [[SAFE]], i64 1
    define <2 x float> @f(float %x) {
      %v = insertelement <2 x float> poison, float %x, i32 0
      %y = call <2 x float> @llvm.sin(<2 x float> %v)
      ret <2 x float> %y
    })");
}

TEST_F(LowerMath, OnlyAfnOnFloatApproximates) {
  expectRewrite(R"(
    ; CHECK: call afn float @__nv_fast_expf(
    ; CHECK: call nnan float @__nv_expf(
    ; CHECK: call afn double @__nv_exp(
    ; CHECK: call afn float @llvm.cos.f32(
    ; CHECK: call afn float @__nv_powf(
    declare float @cosf(float)
    define void @f(float %x, double %d) {
      call afn float @llvm.exp(float %x)
      call nnan float @llvm.exp(float %x)
      call afn double @llvm.exp(double %d)
      call afn float @cosf(float %x)
      call afn float @llvm.pow(float %x, float %x)
      ret void
    })");
}

TEST_F(LowerMath, ConstantsAndSquaresNeedNoLibrary) {
  expectRewrite(R"(
    ; CHECK: %square = fmul double %x, %x
    ; CHECK-NEXT: fadd double %square, 1.0
    define double @f(double %x) {
      %one = frem double 1.0e10, 3.0
      %square = call double @llvm.pow(double %x, double 2.0)
      %sum = fadd double %square, %one
      ret double %sum
    })");
}

TEST_F(LowerMath, AddressOfLibmFunctionGetsABody) {
  expectRewrite(R"(
    ; CHECK: @table = global ptr @erff_body
    ; CHECK: define internal float @erff_body(
    ; CHECK-NEXT: call float @__nv_erff(
    @table = global ptr @erff
    declare float @erff(float))");
}

TEST_F(LowerMath, InternalCopyOfLibdeviceIsNotReused) {
  expectRewrite(R"(
    ; CHECK: define internal fastcc float @__nv_expf_local()
    ; CHECK: call float @__nv_expf(float
    define internal fastcc float @__nv_expf() { ret float 1.0 }
    define float @f(float %x) {
      %y = call float @llvm.exp(float %x)
      ret float %y
    })");
}

TEST_F(LowerMath, FastTanhNeedsItsInstruction) {
  const std::string IR = R"(
    ; CHECK: call afn float @__nv_tanhf(
    define float @f(float %x) {
      %y = call afn float @llvm.tanh(float %x)
      ret float %y
    })";
  expectUntouched(IR);
  Options.Target.Cpu = "sm_70";
  expectRewrite(IR);
}

TEST_F(LowerMath, ConstrainedOperationsBecomePlain) {
  expectRewrite(R"(
    ; CHECK: define i1 @f(float noundef %x) {
    ; CHECK: %y = call float @__nv_sinf(float %x)
    ; CHECK: %less = fcmp olt float %y, %x
    define i1 @f(float noundef %x) strictfp {
      %y = call float @llvm.experimental.constrained.sin(float %x,
          metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
      %less = call i1 @llvm.experimental.constrained.fcmps(float %y, float %x,
          metadata !"olt", metadata !"fpexcept.strict") strictfp
      ret i1 %less
    })");
}

TEST_F(LowerMath, LeavesWhatTheBackEndOrTheModuleProvides) {
  expectUntouched(R"(
    define float @sinf(float %x) { ret float %x }
    declare i32 @tan(i32)
    define void @f(float %x, fp128 %q) {
      call float @sinf(float %x)
      call i32 @tan(i32 1)
      call float @llvm.sqrt(float %x)
      call float @llvm.exp2(float %x)
      call float @llvm.powi(float %x, i32 3)
      call afn float @llvm.sin(float %x)
      call fp128 @llvm.sin(fp128 %q)
      ret void
    })");
}

/// A function that stores the result of each call, given as "type name(args)".
std::string callingAll(const std::string &Parameters,
                       const std::vector<std::string> &Calls) {
  std::string IR = "define ptx_kernel void @k(ptr %p, " + Parameters + ") {\n";
  for (auto [Index, Call] : llvm::enumerate(Calls))
    IR += formatv("%r{0} = call {1}\nstore volatile {2} %r{0}, ptr %p\n", Index,
                  Call, Call.substr(0, Call.find('@')));
  return IR + "ret void\n}\n";
}

TEST(MathInPtx, EveryIntrinsicAssemblesForEveryType) {
  REQUIRE_CUDA_TOOLKIT();
  for (std::string Type : {"float", "double", "<2 x half>", "bfloat"}) {
    std::vector<std::string> Calls;
    for (const char *Name :
         {"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
          "exp", "exp2", "exp10", "log", "log2", "log10"})
      Calls.push_back(formatv("{0} @llvm.{1}({0} %x)", Type, Name));
    for (const char *Name : {"pow", "atan2"})
      Calls.push_back(formatv("{0} @llvm.{1}({0} %x, {0} %y)", Type, Name));
    for (const char *Name : {"modf", "sincos", "sincospi"})
      Calls.push_back(formatv("{{{0}, {0}} @llvm.{1}({0} %x)", Type, Name));
    Calls.push_back(formatv("{0} @llvm.powi({0} %x, i32 %n)", Type));
    std::string Ptx =
        ptxFor(callingAll(formatv("{0} %x, {0} %y, i32 %n", Type), Calls));
    EXPECT_THAT(Ptx, Not(HasSubstr(".extern"))) << Type;
    EXPECT_THAT(Ptx, Not(HasSubstr("sin.approx"))) << Type;
    EXPECT_TRUE(assembles(Ptx)) << Type;
  }
}

TEST(MathInPtx, EveryLibmNameIsResolved) {
  REQUIRE_CUDA_TOOLKIT();
  // Result, parameters and names; R is the floating-point type.
  const char *Families[][3] = {
      {"R", "R %x",
       "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc "
       "erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs floor j0 j1 lgamma log "
       "log10 log1p log2 logb nearbyint normcdf normcdfinv rcbrt rint round "
       "roundeven rsqrt sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1"},
      {"R", "R %x, R %y",
       "atan2 copysign fdim fmax fmaximum fmaximum_num fmin fminimum "
       "fminimum_num fmod hypot nextafter pow remainder rhypot"},
      {"R", "R %x, R %y, R %x", "fma"},
      {"R", "R %x, i32 %n", "ldexp powi scalbn"},
      {"R", "i32 %n, R %x", "jn yn"},
      {"R", "R %x, ptr %p", "frexp modf"},
      {"R", "R %x, R %y, ptr %p", "remquo"},
      {"R", "ptr %p", "nan"},
      {"i32", "R %x", "ilogb"},
      {"i64", "R %x", "llrint llround lrint lround"},
      {"void", "R %x, ptr %p, ptr %p", "sincos sincospi"}};
  for (auto [Type, Suffix] : {std::pair("float", "f"), {"double", ""}}) {
    std::string Declarations, Body;
    for (auto [Result, Parameters, Names] : Families) {
      for (llvm::StringRef Name : llvm::split(Names, ' ')) {
        std::string Call =
            formatv("{0} @{1}{2}({3})\n", Result, Name, Suffix, Parameters);
        Body += "call " + Call;
        Declarations +=
            "declare " + std::regex_replace(Call, std::regex(" %."), "");
      }
    }
    Declarations += "define void @f(ptr %p, R %x, R %y, i32 %n) {\n" + Body;
    ToolResult Result = compileIR(
        std::regex_replace(Declarations + "ret void\n}", std::regex("R"), Type),
        {"-S"});
    EXPECT_EQ(Result.Status, 0) << Result.Messages;
    EXPECT_FALSE(std::regex_search(
        Result.Output, std::regex(R"(declare [^@]*@(?!llvm\.).*)")));
  }
}

} // namespace
} // namespace nvptxopt::test
