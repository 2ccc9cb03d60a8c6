#include "tests/passes/verify/Modules.h"
#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cmath>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

struct LegalizeOperations : PassFixture {
  LegalizeOperations() : PassFixture("legalize-operations") {}

  /// The module changes with a remark, and the back end then compiles it.
  PassResult repair(const std::string &IR) {
    PassResult Result = run(IR);
    EXPECT_THAT(Result.Remarks, HasSubstr("passed: ")) << IR;
    std::string Ptx = ptxFor(IR, {"-mcpu=" + Options.Target.Cpu});
    EXPECT_TRUE(!hasCudaToolkit() || assembles(Ptx)) << IR;
    return Result;
  }

  void expectSameValues(const std::string &IR) {
    PassResult Result = repair(IR);
    EXPECT_TRUE(sameBehaviour(Result.Before, Result.After, {})) << IR;
  }

  /// What the repaired kernel leaves at %p, which held `P` while %q held `Q`.
  template <typename T>
  std::vector<T> evaluate(const std::string &IR, const std::vector<T> &P,
                          const std::vector<T> &Q = {}) {
    return runKernel(repair(IR).After,
                     {.Buffers = {{0, bytesOf(P)}, {1, bytesOf(Q)}}})
        .template buffer<T>(0, P.size());
  }
};

std::string maskedLoad(const std::string &Type, const std::string &Mask,
                       const std::string &Otherwise = "%a") {
  return computing(Type,
                   formatv("call {0} @llvm.masked.load(ptr align 16 %q, {1}, "
                           "{0} {2})",
                           Type, Mask, Otherwise));
}

/// A call of the intrinsic on %a and %b, and on whatever `Rest` adds.
std::string binary(const std::string &Name, const std::string &Type,
                   const std::string &Rest = "") {
  return computing(
      Type, formatv("call {0} @llvm.{1}({0} %a, {0} %b{2})", Type, Name, Rest));
}

TEST_F(LegalizeOperations, MaskedLoadKeepsItsPassThrough) {
  const std::string Mask = "<4 x i1> <i1 1, i1 0, i1 1, i1 0>";
  expectRewrite(maskedLoad("<4 x i32>", Mask) + R"(
    ; CHECK: [[BARE:%.*]] = call {{.*}}masked.load{{.*}}, <4 x i32> poison)
    ; CHECK: select <4 x i1> <{{.*}}>, <4 x i32> [[BARE]], <4 x i32> %a
  )");
  EXPECT_THAT(ptxFor(maskedLoad("<4 x i32>", Mask, "splat (i32 77)")),
              HasSubstr("77"));
  expectUntouched(maskedLoad("<4 x i32>", Mask, "poison"));
  expectUntouched(maskedLoad("<4 x i64>", Mask));
}

TEST_F(LegalizeOperations, MaskedLoadOfOddLanes) {
  EXPECT_THAT(
      evaluate<int>(maskedLoad("<3 x i32>", "<3 x i1> <i1 1, i1 0, i1 1>"),
                    {1, 2, 3}, {5, 6, 7}),
      ElementsAre(5, 2, 7));
}

TEST_F(LegalizeOperations, PacksLanesThatShareAByte) {
  EXPECT_THAT(
      evaluate<uint8_t>(
          computing("<4 x i8>", "trunc <4 x i8> %b to <4 x i1>", "<4 x i1>"),
          {0xff, 0xff}, {3, 2, 1, 255}),
      ElementsAre(0b1101, 0xff));
  EXPECT_THAT(evaluate<uint8_t>(computing("<3 x i4>", "add <3 x i4> %a, %b"),
                                {0x2f, 0xf3, 9}, {0x11, 0xf1}),
              ElementsAre(0x30, 0x04, 9));
  expectUntouched(computing("<4 x i8>", "add <4 x i8> %a, %b"));
  expectUntouched(computing("<2 x i24>", "add <2 x i24> %a, %b"));
  expectUntouched(computing("i1", "xor i1 %a, %b"));
}

TEST_F(LegalizeOperations, PoisonStaysInItsLane) {
  expectRewrite(R"(
    ; CHECK: freeze i4
    ; CHECK: freeze i4
    ; CHECK: store volatile i8 {{.*}}, align 2
    define void @f(ptr %p, <2 x i4> %v) {
      store volatile <2 x i4> %v, ptr %p, align 2
      ret void
    })");
}

TEST_F(LegalizeOperations, CastsLaneByLane) {
  expectSameValues(kernelWith(R"(
    %a = load <2 x half>, ptr %p
    %nibbles = bitcast <2 x half> %a to <8 x i4>
    %sum = add <8 x i4> %nibbles, splat (i4 5)
    %r = bitcast <8 x i4> %sum to float
    store float %r, ptr %p)"));
  expectUntouched(computing("i32", "bitcast i32 %a to <4 x i8>", "<4 x i8>"));
}

TEST_F(LegalizeOperations, FindsPackedLanesInAggregates) {
  EXPECT_THAT(evaluate<uint8_t>(kernelWith(R"(
                %a = load { i8, [2 x <2 x i1>] }, ptr %q
                store { i8, [2 x <2 x i1>] } %a, ptr %p)"),
                                {9, 9, 9, 9}, {0xff, 0xfe, 0xfd, 0}),
              ElementsAre(0xff, 2, 1, 9));
}

TEST_F(LegalizeOperations, StoresALoneTopBitAsAByte) {
  std::vector<int64_t> Stored = evaluate<int64_t>(
      kernelWith("store <{ i64, [1 x i129] }> <{ i64 7, [1 x i129] [i129 -2] "
                 "}>, ptr %p"),
      {0, 0, 0, 0x500});
  EXPECT_THAT(Stored, ElementsAre(7, -2, -1, 0x501));
  for (const std::string Type : {"<129 x i1>", "<3 x i43>"})
    EXPECT_THAT(evaluate<int64_t>(computing(Type, "freeze " + Type + " %b"),
                                  {0, 0, 0}, {-77, 1234567, 0xff}),
                ElementsAre(-77, 1234567, 1));
  expectUntouched(kernelWith("store i130 1, ptr %p"));
}

TEST_F(LegalizeOperations, PairsOfWordsFromSm100) {
  const std::string Modules[] = {
      computing("<2 x i32>", "call <2 x i32> @llvm.bswap(<2 x i32> %a)"),
      kernelWith(R"(
        %a = load <3 x half>, ptr %q, align 2
        %r = freeze <3 x half> %a
        store <3 x half> %r, ptr %p, align 2)")};
  for (const std::string &IR : Modules)
    expectUntouched(IR);
  Options.Target.Cpu = "sm_100";
  for (const std::string &IR : Modules)
    expectSameValues(IR);
  expectUntouched(computing("<3 x float>", "freeze <3 x float> %a"));
}

TEST_F(LegalizeOperations, FunnelShiftsOfOddWidths) {
  for (const char *Name : {"fshl", "fshr"})
    for (int64_t Count : {0, 1, 71, 72, 200}) {
      std::string IR = kernelWith(formatv(R"(
        %a = load i72, ptr %p
        %b = load i72, ptr %q
        %count = zext i32 %x to i72
        %r = call i72 @llvm.{0}(i72 %a, i72 %b, i72 %count)
        store i72 %r, ptr %p)",
                                          Name));
      PassResult Result = Count == 0 ? repair(IR) : run(IR);
      EXPECT_TRUE(
          sameBehaviour(Result.Before, Result.After, {.Values = {{2, Count}}}));
    }
  expectUntouched(binary("fshl", "i72", ", i72 5"));
  expectUntouched(binary("fshl", "i64", ", i64 %a"));
}

TEST_F(LegalizeOperations, FixedPointDivision) {
  EXPECT_THAT(evaluate<int16_t>(binary("sdiv.fix.sat", "<4 x i16>", ", i32 2"),
                                {12, -1, -32768, 30000}, {8, 12, -1, -1}),
              ElementsAre(6, -1, 32767, -32768));
  EXPECT_THAT(evaluate<uint64_t>(binary("udiv.fix", "i64", ", i32 32"),
                                 {3ULL << 60}, {2ULL << 32}),
              ElementsAre(3ULL << 59));
  EXPECT_THAT(evaluate<uint8_t>(binary("udiv.fix.sat", "<3 x i8>", ", i32 4"),
                                {200, 16, 0}, {1, 32, 5}),
              ElementsAre(255, 8, 0));
  expectUntouched(binary("udiv.fix", "i32", ", i32 2"));
}

TEST_F(LegalizeOperations, MultipliesLaneByLane) {
  expectSameValues(binary("smul.fix", "<2 x i16>", ", i32 2"));
  EXPECT_THAT(
      evaluate<uint8_t>(binary("clmul", "<3 x i8>"), {3, 5, 7}, {3, 2, 1}),
      ElementsAre(5, 10, 7));
  expectUntouched(binary("smul.fix", "i16", ", i32 2"));
}

TEST_F(LegalizeOperations, RearrangesLanes) {
  auto Evaluate = [&](const std::string &Type, const std::string &Call) {
    return evaluate<int>(
        computing("<2 x i32>", "call " + Type + " @llvm." + Call, Type),
        {1, 2, 0, 0, 0, 0}, {2, 4});
  };
  EXPECT_THAT(
      Evaluate("<6 x i32>",
               "vector.interleave3(<2 x i32> %a, <2 x i32> %b, <2 x i32> %a)"),
      ElementsAre(1, 2, 1, 2, 4, 2));
  EXPECT_THAT(Evaluate("{<2 x i32>, <2 x i32>, <2 x i32>}",
                       "vector.deinterleave3(<6 x i32> <i32 1, i32 2, i32 3, "
                       "i32 4, i32 5, i32 6>)"),
              ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_EQ(Evaluate("<1 x i32>", "vector.partial.reduce.add(<1 x i32> <i32 "
                                  "10>, <2 x i32> %b)")[0],
            16);
  EXPECT_EQ(Evaluate("i32", "experimental.vector.extract.last.active(<2 x i32> "
                            "%b, <2 x i1> splat (i1 1), i32 0)")[0],
            4);
  EXPECT_EQ(Evaluate("<2 x i1>", "experimental.vector.match(<2 x i32> %a, <2 x "
                                 "i32> %b, <2 x i1> splat (i1 1))")[0],
            0b10);
  EXPECT_EQ(Evaluate("<1 x i32>", "experimental.vector.compress(<1 x i32> <i32 "
                                  "8>, <1 x i1> <i1 0>, <1 x i32> <i32 9>)")[0],
            9);
}

TEST_F(LegalizeOperations, CompressesInRegisters) {
  std::string IR = kernelWith(R"(
    %a = load <4 x i32>, ptr %p
    %b = load <4 x i32>, ptr %q
    %odd = trunc <4 x i32> %a to <4 x i1>
    %r = call <4 x i32> @llvm.experimental.vector.compress(
        <4 x i32> %a, <4 x i1> %odd, <4 x i32> %b)
    store <4 x i32> %r, ptr %p)");
  EXPECT_THAT(evaluate<int>(IR, {2, 3, 4, 5}, {6, 7, 8, 9}),
              ElementsAre(3, 5, 8, 9));
  EXPECT_THAT(ptxFor(IR), testing::Not(HasSubstr(".local")));
}

TEST_F(LegalizeOperations, TruncatesInEachDirection) {
  const std::vector<double> Inputs = {0.1,   -0.1,   1.0,    -0.0,
                                      1e300, -1e300, 1e-300, -INFINITY};
  for (RoundingMode Mode :
       {RoundingMode::TowardPositive, RoundingMode::TowardNegative,
        RoundingMode::TowardZero, RoundingMode::NearestTiesToEven}) {
    std::string IR = computing(
        "<8 x double>",
        formatv(R"(call <8 x float> @llvm.fptrunc.round(<8 x double> %a,
                                                        metadata !"round.{0}"))",
                Mode == RoundingMode::NearestTiesToEven ? "tonearest"
                                                        : spell(Mode)),
        "<8 x float>");
    std::vector<uint32_t> Expected;
    for (double Input : Inputs) {
      APFloat Exact(Input);
      bool LosesBits = false;
      Exact.convert(APFloat::IEEEsingle(), Mode, &LosesBits);
      Expected.push_back(std::bit_cast<uint32_t>(Exact.convertToFloat()));
    }
    EXPECT_EQ(runKernel(repair(IR).After, {.Buffers = {{0, bytesOf(Inputs)}}})
                  .buffer<uint32_t>(0, Inputs.size()),
              Expected);
  }
}

TEST_F(LegalizeOperations, CanonicalizesNarrowFloats) {
  auto Canonical = [](const std::string &Type) {
    return computing(Type,
                     formatv("call {0} @llvm.canonicalize({0} %a)", Type));
  };
  EXPECT_THAT(repair(Canonical("<2 x half>")).After,
              HasSubstr("is.fpclass.v2f16"));
  repair(Canonical("bfloat"));
  expectUntouched(Canonical("half"));
  expectUntouched(Canonical("<2 x float>"));
  Options.Target.Cpu = "sm_100";
  repair(Canonical("<2 x float>"));
  repair(Canonical("<2 x half>"));
  Options.Target.Cpu = "sm_50";
  EXPECT_THAT(run(Canonical("half")).After, HasSubstr("is.fpclass.f16"));
}

TEST_F(LegalizeOperations, DropsRelocationsEvenWithOptnone) {
  repair(R"(
    define ptx_kernel void @k() noinline optnone {
      call void @llvm.reloc.none(metadata !"a")
      ret void
    })");
}

} // namespace
} // namespace nvptxopt::test
