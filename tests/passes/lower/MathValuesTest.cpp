// Runs the PTX of maths functions, and compares it with the host's C library.

#include "tests/support/Executor.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <cstring>

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

/// A kernel that replaces each thread's pair %x, %y by the %r of `Body`.
std::string kernel(const std::string &Type, const std::string &Body) {
  return llvm::formatv(R"(
    define ptx_kernel void @k(ptr %p) {{
      %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %first = getelementptr [2 x {0}], ptr %p, i32 %id
      %second = getelementptr {0}, ptr %first, i32 1
      %x = load {0}, ptr %first
      %y = load {0}, ptr %second
      {1}
      store {0} %r, ptr %first
      ret void
    })",
                       Type, Body);
}

template <typename Real> using Pairs = std::vector<std::array<Real, 2>>;

template <typename Real, typename Reference>
void expectValues(const std::string &Ptx, const Pairs<Real> &Inputs,
                  Reference Expected, double Tolerance) {
  Launch Setup;
  Setup.Threads = Inputs.size();
  Setup.Steps = 100'000'000;
  Setup.Buffers[0].resize(Inputs.size() * 2 * sizeof(Real));
  std::memcpy(Setup.Buffers[0].data(), Inputs.data(), Setup.Buffers[0].size());
  auto Results = runPtxKernel(Ptx, Setup).buffer<Real>(0, Inputs.size() * 2);
  for (size_t Index = 0; Index < Inputs.size(); ++Index) {
    auto [X, Y] = Inputs[Index];
    double Want = Expected(X, Y), Got = Results.at(Index * 2);
    bool Agrees = std::isnan(Want) ? std::isnan(Got)
                  : std::isinf(Want)
                      ? Got == Want
                      : std::abs(Got - Want) <= Tolerance * std::abs(Want);
    EXPECT_TRUE(Agrees) << "(" << X << ", " << Y << ") gives " << Got
                        << ", not " << Want;
  }
}

Pairs<double> allPairs(std::initializer_list<double> Xs,
                       std::initializer_list<double> Ys) {
  Pairs<double> All;
  for (double X : Xs)
    for (double Y : Ys)
      All.push_back({X, Y});
  return All;
}

TEST(MathValues, BesselFunctionsTakeAnyOrder) {
  REQUIRE_CUDA_TOOLKIT();
  for (auto [Name, Host] : {std::pair("jn", &::jn), std::pair("yn", &::yn)}) {
    std::string Callee = std::string("double @") + Name;
    expectValues(
        ptxFor("declare " + Callee + "(i32, double)" +
               kernel("double", "%n = fptosi double %x to i32\n"
                                "%r = call " +
                                    Callee + "(i32 %n, double %y)")),
        allPairs({-3, -2, -1, 0, 1, 2, 3},
                 {1, 7.5, -1, 0, 1e-3, 1e-20, 1e-200, INFINITY, NAN}),
        [&](double N, double X) { return Host(int(N), X); }, 1e-9);
  }
}

TEST(MathValues, LibdeviceAgreesWithCAtTheEdges) {
  REQUIRE_CUDA_TOOLKIT();
  Pairs<double> Edges = allPairs({0., -0., 1, -1, -0.5, 2, -3, 2.5, 1e300,
                                  -1e300, INFINITY, -INFINITY, NAN},
                                 {0, -1, 2.5, -INFINITY, NAN});
  using Binary = double (*)(double, double);
  const std::pair<std::string, Binary> Functions[] = {
      {"atan2", ::atan2}, {"fdim", ::fdim}, {"fmod", ::fmod},
      {"hypot", ::hypot}, {"pow", ::pow},   {"remainder", ::remainder}};
  for (const auto &[Name, Host] : Functions) {
    SCOPED_TRACE(Name);
    std::string Callee = "double @" + Name;
    expectValues(ptxFor("declare " + Callee + "(double, double)" +
                        kernel("double", "%r = call " + Callee +
                                             "(double %x, double %y)")),
                 Edges, Host, 1e-12);
  }
}

TEST(MathValues, AFastPowerKeepsItsSign) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Ptx =
      ptxFor("declare float @__nv_powf(float, float)" +
                 kernel("float",
                        "%r = call fast float @__nv_powf(float %x, float %y)"),
             {"-O3"});
  EXPECT_THAT(Ptx, AllOf(HasSubstr("lg2.approx"), Not(HasSubstr("fma"))));
  expectValues<float>(
      Ptx,
      {{-2, 3},
       {-2, 4},
       {-2, -3},
       {2, 3},
       {9, 0.5},
       {0, 0},
       {0, 2},
       {-5, 0},
       {-1, 3e9},
       {-1, 16777215}},
      [](float X, float Y) { return std::pow(X, Y); }, 1e-5);
}

TEST(MathValues, OnlyFlagsOrTheOptionSelectApproximateForms) {
  REQUIRE_CUDA_TOOLKIT();
  const std::tuple<std::string, const char *, float (*)(float)> Cases[] = {
      {"sqrtf", "sqrt.approx", ::sqrtf},
      {"sinf", "sin.approx", ::sinf},
      {"logf", "lg2.approx", ::logf},
      {"tanhf", "tanh.approx", ::tanhf}};
  for (const auto &[Name, Instruction, Host] : Cases) {
    auto Compile = [&](const std::string &Flags, const char *Option) {
      std::string Callee = " float @__nv_" + Name;
      return ptxFor(
          "declare" + Callee + "(float)" +
              kernel("float", llvm::formatv("%r = call {0}{1}(float %x)", Flags,
                                            Callee)),
          {"-mcpu=sm_90", Option});
    };
    EXPECT_THAT(Compile("nnan", "-O0"), Not(HasSubstr(Instruction)));
    for (const std::string &Ptx :
         {Compile("afn", "-O0"), Compile("", "--use_fast_math")}) {
      EXPECT_THAT(Ptx, HasSubstr(Instruction));
      expectValues<float>(
          Ptx, {{0.5, 0}, {2, 0}}, [&](float X, float) { return Host(X); },
          1e-3);
    }
  }
  EXPECT_THAT(
      ptxFor(kernel("float", "%r = fdiv float %x, %y"), {"--use_fast_math"}),
      HasSubstr("div.approx.ftz.f32"));
}

TEST(MathValues, ClangsUndefinedNanIsSupplied) {
  REQUIRE_CUDA_TOOLKIT();
  expectValues<float>(
      ptxFor(R"(
    @tag = private constant [1 x i8] zeroinitializer
    declare float @_ZL4nanfPKc(ptr))" +
             kernel("float", "%r = call float @_ZL4nanfPKc(ptr @tag)")),
      {{1, 1}}, [](float, float) { return NAN; }, 0);
}

} // namespace
} // namespace nvptxopt::test
