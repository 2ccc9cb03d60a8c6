#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <complex>
#include <limits>
#include <random>

using llvm::formatv;
using testing::ElementsAre;

namespace nvptxopt::test {
namespace {

struct LowerRuntimeCalls : PassFixture {
  LowerRuntimeCalls()
      : PassFixture("lower-math,lower-runtime-calls,link-libraries") {}

  template <typename Real> void checkComplex(const char *Type, char Letter);
};

int signOf(int Number) { return (Number > 0) - (Number < 0); }

oracle::Bytes terminated(const std::string &Text) {
  return {Text.c_str(), Text.c_str() + Text.size() + 1};
}

const std::pair<std::string, std::string> TextPairs[] = {
    {"", ""},         {"abc", "abc"},     {"abd", "abc"}, {"ab", "abc"},
    {"aabcb", "abc"}, {"a\xe9", "a\x7f"}, {"b", ""}};

TEST_F(LowerRuntimeCalls, SearchesMatchTheHost) {
  // Pointers are reported as offsets, with -1 for null.
  std::string Declarations, Body;
  const char *Calls[][3] = {{"i32", "memcmp", "ptr %a, ptr %b, i64 %n"},
                            {"i32", "bcmp", "ptr %a, ptr %b, i64 %n"},
                            {"i32", "strcmp", "ptr %a, ptr %b"},
                            {"i32", "strncmp", "ptr %a, ptr %b, i64 2"},
                            {"i32", "strlen", "ptr %a"},
                            {"i32", "strnlen", "ptr %a, i32 2"},
                            {"ptr", "memchr", "ptr %a, i32 98, i64 %n"},
                            {"ptr", "strchr", "ptr %a, i32 98"},
                            {"ptr", "strrchr", "ptr %a, i32 98"},
                            {"ptr", "strstr", "ptr %a, ptr %b"}};
  int Index = 0;
  for (auto [Type, Name, Arguments] : Calls) {
    Declarations += formatv("declare void @{0}()\n", Name);
    Body += formatv("%{1} = call {0} @{1}({2})\n"
                    "%{1}.to = getelementptr i32, ptr %out, i32 {3}\n"
                    "call void @put.{0}({0} %{1}, ptr %a, ptr %{1}.to)\n",
                    Type, Name, Arguments, Index++);
  }
  PassResult Result = run(Declarations + R"(
    define void @put.i32(i32 %v, ptr %base, ptr %to) {
      store i32 %v, ptr %to
      ret void
    }
    define void @put.ptr(ptr %v, ptr %base, ptr %to) {
      %address = ptrtoint ptr %v to i32
      %start = ptrtoint ptr %base to i32
      %offset = sub i32 %address, %start
      %null = icmp eq ptr %v, null
      %r = select i1 %null, i32 -1, i32 %offset
      store i32 %r, ptr %to
      ret void
    }
    define ptx_kernel void @k(ptr %a, ptr %b, ptr %out, i64 %n) {
    )" + Body + "ret void }");
  for (const auto &[Left, Right] : TextPairs) {
    const char *A = Left.c_str(), *B = Right.c_str();
    size_t Count = std::min(Left.size(), Right.size());
    auto Offset = [&](const void *Found) -> int {
      return Found ? static_cast<const char *>(Found) - A : -1;
    };
    std::vector<int> Got =
        runKernel(Result.After,
                  {.Values = {{3, Count}},
                   .Buffers = {{0, terminated(Left)}, {1, terminated(Right)}}})
            .buffer<int>(2, 10);
    ASSERT_EQ(Got.size(), 10U);
    std::transform(Got.begin(), Got.begin() + 4, Got.begin(), signOf);
    int Order = signOf(memcmp(A, B, Count));
    EXPECT_THAT(Got, ElementsAre(Order, Order, signOf(strcmp(A, B)),
                                 signOf(strncmp(A, B, 2)), strlen(A),
                                 strnlen(A, 2), Offset(memchr(A, 'b', Count)),
                                 Offset(strchr(A, 'b')),
                                 Offset(strrchr(A, 'b')), Offset(strstr(A, B))))
        << Left << ", " << Right;
  }
}

TEST_F(LowerRuntimeCalls, CopiesPadAndTerminateAsInC) {
  PassResult Result = run(R"(
    declare ptr @memset(ptr, i32, i64)
    declare ptr @memmove(ptr, ptr, i64)
    declare ptr @strcpy(ptr, ptr)
    declare ptr @strncpy(ptr, ptr, i64)
    declare ptr @strcat(ptr, ptr)
    declare ptr @strncat(ptr, ptr, i64)
    define ptx_kernel void @k(ptr %out, ptr %text) {
      %a = call ptr @memset(ptr %out, i32 46, i64 16)
      %b = call ptr @strcpy(ptr %a, ptr %text)
      %c = call ptr @strcat(ptr %b, ptr %text)
      %d = call ptr @strncat(ptr %c, ptr %text, i64 1)
      %tail = getelementptr i8, ptr %d, i64 9
      call ptr @strncpy(ptr %tail, ptr %text, i64 5)
      %next = getelementptr i8, ptr %tail, i64 1
      call ptr @memmove(ptr %next, ptr %tail, i64 2)
      ret void
    })");
  std::vector<char> Got =
      runKernel(Result.After, {.Buffers = {{1, terminated("xyz")}}})
          .buffer<char>(0, 16);
  EXPECT_EQ(std::string(Got.begin(), Got.end()),
            std::string("xyzxyzx\0.xxy\0\0..", 16));
}

/// C asks only whether a result is infinite, not which of its parts are.
template <typename Real>
bool agree(std::complex<Real> Got, std::complex<long double> Exact) {
  auto IsInfinite = [](auto Z) {
    return std::isinf(Z.real()) || std::isinf(Z.imag());
  };
  std::complex<Real> Rounded(Exact);
  if (IsInfinite(Rounded))
    return IsInfinite(Got);
  if (std::isnan(Rounded.real()) || std::isnan(Rounded.imag()))
    return std::isnan(Got.real()) || std::isnan(Got.imag());
  return std::abs(std::complex<long double>(Got) - Exact) <=
         4 * std::numeric_limits<Real>::epsilon() * std::abs(Exact) +
             2 * std::numeric_limits<Real>::denorm_min();
}

template <typename Real>
void LowerRuntimeCalls::checkComplex(const char *Type, char Letter) {
  using Limits = std::numeric_limits<Real>;
  const Real Values[] = {0,
                         1.5,
                         -3,
                         Limits::infinity(),
                         Limits::quiet_NaN(),
                         -7,
                         Limits::max() / 2,
                         Limits::denorm_min() * 5};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937 Random(1);
  constexpr unsigned Count = 1000;
  std::vector<Real> Inputs(4 * Count);
  for (Real &Input : Inputs)
    Input = Values[Random() % std::size(Values)];
  for (std::string Operation : {"mul", "div"}) {
    PassResult Result = run(formatv(R"(
      declare [2 x {0}] @__{1}{2}c3({0}, {0}, {0}, {0})
      define ptx_kernel void @k(ptr %in, ptr %out) {{
        %i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
        %from = getelementptr <4 x {0}>, ptr %in, i32 %i
        %v = load <4 x {0}>, ptr %from, align 4
        %a = extractelement <4 x {0}> %v, i32 0
        %b = extractelement <4 x {0}> %v, i32 1
        %c = extractelement <4 x {0}> %v, i32 2
        %d = extractelement <4 x {0}> %v, i32 3
        %r = call [2 x {0}] @__{1}{2}c3({0} %a, {0} %b, {0} %c, {0} %d)
        %to = getelementptr [2 x {0}], ptr %out, i32 %i
        store [2 x {0}] %r, ptr %to
        ret void
      })",
                                    Type, Operation, Letter));
    auto Got = runKernel(Result.After, {.Blocks = Count,
                                        .Buffers = {{0, bytesOf(Inputs)}},
                                        .BufferSize = 4 * Count * sizeof(Real)})
                   .template buffer<Real>(1, 2 * Count);
    ASSERT_EQ(Got.size(), 2 * Count);
    for (unsigned I = 0; I != Count; ++I) {
      const Real *In = &Inputs[4 * I];
      std::complex<Real> Left(In[0], In[1]), Right(In[2], In[3]);
      std::complex<Real> Answer(Got[2 * I], Got[2 * I + 1]);
      // Products may overflow on the way, as the host's do; quotients may not.
      std::complex<long double> Exact =
          Operation == "mul" ? std::complex<long double>(Left * Right)
                             : std::complex<long double>(Left) /
                                   std::complex<long double>(Right);
      ASSERT_TRUE(agree(Answer, Exact))
          << Operation << Left << Right << " gave " << Answer << ", not "
          << Exact;
    }
  }
}

TEST_F(LowerRuntimeCalls, ComplexFloatsMatchTheHost) {
  checkComplex<float>("float", 's');
}

TEST_F(LowerRuntimeCalls, ComplexDoublesMatchTheHost) {
  checkComplex<double>("double", 'd');
}

TEST_F(LowerRuntimeCalls, AQuotientKeepsItsMuchSmallerPart) {
  PassResult Result = run(R"(
    declare [2 x double] @__divdc3(double, double, double, double)
    define ptx_kernel void @k(ptr %out) {
      %r = call [2 x double] @__divdc3(double 1.0e200, double 1.0e-200, double 2.0, double 0.0)
      store [2 x double] %r, ptr %out
      ret void
    })");
  EXPECT_THAT(runKernel(Result.After).buffer<double>(0, 2),
              ElementsAre(1e200 / 2, 1e-200 / 2));
}

TEST_F(LowerRuntimeCalls, IntegerPowers) {
  PassResult Result = run(R"(
    define ptx_kernel void @k(ptr %out, i32 %n) {
      %r = call <2 x double> @llvm.powi(<2 x double> <double -2.0, double 0.5>, i32 %n)
      store <2 x double> %r, ptr %out
      ret void
    })");
  for (int N : {0, 1, 10, -3, std::numeric_limits<int>::min()})
    EXPECT_THAT(
        runKernel(Result.After, {.Values = {{1, N}}}).buffer<double>(0, 2),
        ElementsAre(std::pow(-2.0, N), std::pow(0.5, N)));
}

TEST_F(LowerRuntimeCalls, CompilerHelpersBecomeInstructions) {
  expectRewrite(R"(
    ; CHECK: %q = udiv i128 %a, %b
    ; CHECK: ashr i128 %q, 3
    ; CHECK: sitofp i128 %s to double
    ; CHECK: call void @llvm.trap()
    declare i128 @__udivti3(i128, i128)
    declare i128 @__ashrti3(i128, i32)
    declare double @__floattidf(i128)
    declare void @abort()
    define double @f(i128 %a, i128 %b) {
      %q = call i128 @__udivti3(i128 %a, i128 %b)
      %s = call i128 @__ashrti3(i128 %q, i32 3)
      %d = call double @__floattidf(i128 %s)
      call void @abort()
      ret double %d
    })");
}

TEST_F(LowerRuntimeCalls, HeapAndAssertionsGoToTheDriver) {
  expectRewrite(R"(
    ; CHECK: define weak ptr @_Znwm(
    ; CHECK-NEXT: call ptr @malloc(i64 %0)
    ; CHECK: call void @__assertfail(ptr %s, ptr %s, i32 7, ptr %s, i64 1)
    ; CHECK: define weak void @_ZdlPv(
    ; CHECK-NEXT: call void @free(ptr %0)
    declare ptr @_Znwm(i64)
    declare void @_ZdlPvm(ptr, i64)
    declare void @__assert_fail(ptr, ptr, i32, ptr)
    define void @f(ptr %s) {
      %p = call ptr @_Znwm(i64 8)
      call void @_ZdlPvm(ptr %p, i64 8)
      call void @__assert_fail(ptr %s, ptr %s, i32 7, ptr %s)
      ret void
    })");
}

TEST_F(LowerRuntimeCalls, LeavesOwnDefinitionsAndOtherSignatures) {
  expectUntouched(R"(
    define i32 @memcmp(ptr %a, ptr %b, i64 %n) { ret i32 7 }
    declare float @strlen(ptr)
    define void @f(ptr %p) {
      call i32 @memcmp(ptr %p, ptr %p, i64 1)
      call float @strlen(ptr %p)
      ret void
    })");
}

TEST(RuntimeInPtx, ServesThirtyTwoBitPointers) {
  std::string Ptx = ptxFor(R"(
    target triple = "nvptx-nvidia-cuda"
    declare i32 @memcmp(ptr addrspace(3), ptr, i32)
    define ptx_kernel void @k(ptr %p, ptr addrspace(3) %s, i32 %n) {
      %r = call i32 @memcmp(ptr addrspace(3) %s, ptr %p, i32 %n)
      store i32 %r, ptr %p
      ret void
    })");
  EXPECT_THAT(Ptx, testing::HasSubstr(".address_size 32"));
  EXPECT_THAT(Ptx, testing::Not(testing::HasSubstr("call")));
}

} // namespace
} // namespace nvptxopt::test
