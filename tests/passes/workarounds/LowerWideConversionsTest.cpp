#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

using namespace llvm;

namespace nvptxopt::test {
namespace {

constexpr unsigned Count = 400, SlotWords = 4, SlotBits = 64 * SlotWords;

struct Format {
  const char *Name;
  const fltSemantics &Semantics;
  unsigned bits() const { return APFloat::getSizeInBits(Semantics); }
};

const Format Formats[] = {{"half", APFloat::IEEEhalf()},
                          {"float", APFloat::IEEEsingle()},
                          {"double", APFloat::IEEEdouble()}};

struct LowerWideConversions : PassFixture {
  LowerWideConversions() : PassFixture("lower-wide-conversions") {}

  /// Lowers `Body`, which makes %y of %x, and runs it on each input.
  std::vector<APInt> evaluate(const std::string &Body,
                              const std::vector<APInt> &Inputs,
                              unsigned ResultBits) {
    PassResult Result = run(formatv(R"(
      define ptx_kernel void @k(ptr %p) {{
        %i = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
        %slot = getelementptr i256, ptr %p, i32 %i
        %in = load i256, ptr %slot, align 8
        %x = trunc i256 %in to i{0}
        {1}
        %out = zext i{2} %y to i256
        store i256 %out, ptr %slot, align 8
        ret void
      })",
                                    Inputs[0].getBitWidth(), Body, ResultBits));
    EXPECT_NE(Result.Before, Result.After);
    std::vector<uint64_t> Words;
    for (const APInt &Input : Inputs)
      append_range(Words,
                   ArrayRef(Input.zext(SlotBits).getRawData(), SlotWords));
    Words = runKernel(Result.After, {.Blocks = Count,
                                     .Buffers = {{0, bytesOf(Words)}},
                                     .BufferSize = Words.size() * 8})
                .buffer<uint64_t>(0, Words.size());
    std::vector<APInt> Results;
    for (size_t I = 0; I < Words.size(); I += SlotWords)
      Results.emplace_back(ResultBits, ArrayRef(&Words[I], SlotWords));
    return Results;
  }

  /// Numbers of a few runs of ones, which make ties and near ties.
  std::vector<APInt> patterns(unsigned Width) {
    std::vector<APInt> Numbers = {APInt::getZero(Width),
                                  APInt::getAllOnes(Width),
                                  APInt::getSignedMinValue(Width)};
    while (Numbers.size() != Count) {
      APInt Number(Width, 0);
      unsigned Top = Random() % Width + 1;
      for (unsigned Run = Random() % 6; Run != 0; --Run)
        Number ^= APInt::getLowBitsSet(Width, Top - Random() % Top);
      Numbers.push_back(Random() % 2 ? Number : -Number);
    }
    return Numbers;
  }

  void checkToReal(unsigned Width, const Format &To, bool IsSigned) {
    std::vector<APInt> Inputs = patterns(Width);
    std::string Body =
        formatv("%r = {0}itofp i{1} %x to {2}\n%y = bitcast {2} %r to i{3}",
                IsSigned ? "s" : "u", Width, To.Name, To.bits());
    for (auto [Input, Got] : zip(Inputs, evaluate(Body, Inputs, To.bits()))) {
      APFloat Exact(To.Semantics);
      Exact.convertFromAPInt(Input, IsSigned, APFloat::rmNearestTiesToEven);
      ASSERT_EQ(Got.getZExtValue(), Exact.bitcastToAPInt().getZExtValue())
          << Body << " of " << toString(Input, 16, false);
    }
  }

  void checkToInteger(const Format &From, unsigned Width, bool IsSigned) {
    std::vector<APInt> Inputs = patterns(From.bits());
    for (unsigned I = 0; I != Count / 2; ++I)
      Inputs[I + 3] = scalbn(APFloat(From.Semantics, I % 2 ? "-1.7" : "1"),
                             I / 2 + Width - 98, APFloat::rmNearestTiesToEven)
                          .bitcastToAPInt();
    std::string Body =
        formatv("%r = bitcast i{0} %x to {1}\n%y = call i{2} "
                "@llvm.fpto{3}i.sat({1} %r)",
                From.bits(), From.Name, Width, IsSigned ? "s" : "u");
    for (auto [Input, Got] : zip(Inputs, evaluate(Body, Inputs, Width))) {
      APSInt Exact(Width, !IsSigned);
      bool IsExact = false;
      APFloat(From.Semantics, Input)
          .convertToInteger(Exact, APFloat::rmTowardZero, &IsExact);
      ASSERT_EQ(toString(Got, 16, false), toString(Exact, 16, false))
          << Body << " of " << toString(Input, 16, false);
    }
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937 Random{1};
};

TEST_F(LowerWideConversions, IntegersRoundToNearestEven) {
  for (const Format &To : Formats)
    for (auto [Width, IsSigned] :
         {std::pair(128, true), {128, false}, {65, true}, {200, false}})
      checkToReal(Width, To, IsSigned);
}

TEST_F(LowerWideConversions, FloatsTruncateAndSaturate) {
  for (const Format &From : Formats)
    for (auto [Width, IsSigned] :
         {std::pair(128, true), {128, false}, {65, false}, {200, true}})
      checkToInteger(From, Width, IsSigned);
}

TEST_F(LowerWideConversions, BfloatIsRoundedOnce) {
  const std::string IR = R"(
    ; CHECK: uitofp i32 {{.*}} to float
    ; CHECK: fptrunc float {{.*}} to bfloat
    define bfloat @f(i64 %x) {
      %y = sitofp i64 %x to bfloat
      ret bfloat %y
    })";
  expectUntouched(IR);
  Options.Target.Cpu = "sm_80";
  expectRewrite(IR);
}

TEST_F(LowerWideConversions, LeavesWhatTheGpuHasOrNothingCanFix) {
  expectUntouched(R"(
    define void @f(i64 %x, i128 %wide, double %d) {
      uitofp i64 %x to float
      fptosi double %d to i64
      sitofp i128 %wide to fp128
      ret void
    })");
}

TEST(WideConversionsInPtx, VectorsAssemble) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(R"(
    define ptx_kernel void @k(ptr %p) {
      %x = load <2 x i128>, ptr %p
      %real = sitofp <2 x i128> %x to <2 x half>
      %y = fptoui <2 x half> %real to <2 x i256>
      store <2 x i256> %y, ptr %p
      ret void
    })")));
}

TEST_F(LowerWideConversions, FloatsSaturateToOneBit) {
  for (const Format &From : Formats)
    for (bool IsSigned : {false, true})
      checkToInteger(From, 1, IsSigned);
}

TEST_F(LowerWideConversions, OneBitKeepsItsValue) {
  expectRewrite(R"(
    ; CHECK: fcmp oge <2 x float> %x, splat (float 1.0
    ; CHECK: select i1 %bit, bfloat 0xRBF80, bfloat 0xR0000
    define void @f(<2 x float> %x, i1 %bit) {
      fptoui <2 x float> %x to <2 x i1>
      sitofp i1 %bit to bfloat
      ret void
    })");
  expectUntouched(R"(
    define void @f(float %x, i1 %bit) {
      fptoui float %x to i2
      sitofp i1 %bit to float
      uitofp i1 %bit to bfloat
      ret void
    })");
}

} // namespace
} // namespace nvptxopt::test
