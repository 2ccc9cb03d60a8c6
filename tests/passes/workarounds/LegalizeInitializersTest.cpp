#include "tests/support/Cubin.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include <bit>
#include <random>

using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

namespace {

using Bytes = std::vector<uint8_t>;

const std::string Symbols = R"(
  @buf = addrspace(1) global [16 x i8] zeroinitializer, align 8
  @table = addrspace(4) global [16 x i8] zeroinitializer, align 8
  @generic = global [16 x i8] zeroinitializer, align 8
  define void @f() { ret void }
)";

std::string withX(const std::string &Value) {
  return Symbols + "@x = addrspace(1) global " + Value + "\n";
}

CubinVariable loaded(const std::string &Value) {
  return variablesInCubin(ptxFor(withX(Value), {"-mcpu=sm_90"}))["x"];
}

struct LegalizeInitializers : PassFixture {
  LegalizeInitializers() : PassFixture("legalize-initializers") {}
};

TEST_F(LegalizeInitializers, ScalarsReachTheCubin) {
  REQUIRE_CUDA_TOOLKIT();
  auto Cubin = variablesInCubin(ptxFor(R"(
    @half = addrspace(1) global half 0xH3E00
    @brain = addrspace(4) constant bfloat 0xR3FC0
    @mode = addrspace(1) global i3 -3
    @rgb = addrspace(1) global i24 66051
    @flag = addrspace(1) global i1 true
    @lanes = addrspace(1) global <8 x i1> <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
    @triple = addrspace(1) global <3 x i16> <i16 1, i16 2, i16 3>
    @extended = addrspace(1) global x86_fp80 0xK3FFF8000000000000001
    @quads = addrspace(1) global [1 x fp128] [fp128 0xL00000000000000013FFF000000000000]
  )"));
  EXPECT_THAT(Cubin["half"].Bytes, ElementsAre(0, 0x3E));
  EXPECT_THAT(Cubin["brain"].Bytes, ElementsAre(0xC0, 0x3F));
  EXPECT_THAT(Cubin["mode"].Bytes, ElementsAre(5));
  EXPECT_THAT(Cubin["rgb"].Bytes, ElementsAre(3, 2, 1, 0));
  EXPECT_THAT(Cubin["flag"].Bytes, ElementsAre(1));
  EXPECT_THAT(Cubin["lanes"].Bytes, ElementsAre(141));
  EXPECT_THAT(Cubin["triple"].Bytes, ElementsAre(1, 0, 2, 0, 3, 0, 0, 0));
  EXPECT_EQ(Cubin["extended"].Bytes,
            Bytes({1, 0, 0, 0, 0, 0, 0, 0x80, 0xFF, 0x3F, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(Cubin["quads"].Bytes,
            Bytes({1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0x3F}));
}

TEST_F(LegalizeInitializers, AddressesWithOffsetsReachTheCubin) {
  REQUIRE_CUDA_TOOLKIT();
  CubinVariable X = loaded(R"({i64, i64, i64, i64, i128, ptr} {
    i64 11,
    i64 add (i64 ptrtoint (ptr addrspace(1) @buf to i64), i64 8),
    i64 sub (i64 ptrtoint (ptr @generic to i64), i64 4),
    i64 ptrtoaddr (ptr @generic to i64),
    i128 ptrtoint (ptr addrspace(1) @buf to i128),
    ptr inttoptr (i64 add (i64 3, i64 ptrtoint (ptr @generic to i64)) to ptr)})");
  Bytes Expected(64);
  Expected[0] = 11;
  EXPECT_EQ(X.Bytes, Expected);
  EXPECT_THAT(X.Addresses, ElementsAre(Pair(8, "buf+8"), Pair(16, "generic-4"),
                                       Pair(24, "generic"), Pair(32, "buf"),
                                       Pair(48, "generic+3")));
}

TEST_F(LegalizeInitializers, AddressesKeepTheirSpace) {
  EXPECT_THAT(
      ptxFor(withX(R"({i24, i64, i64, ptr, ptr, ptr addrspace(1)} {i24 1,
    i64 add (i64 ptrtoint (ptr addrspace(4) @table to i64), i64 1),
    i64 add (i64 ptrtoint (ptr addrspacecast (ptr addrspace(4) @table to ptr) to i64), i64 2),
    ptr no_cfi @f, ptr dso_local_equivalent @f,
    ptr addrspace(1) addrspacecast (ptr getelementptr (i8, ptr @generic, i64 3) to ptr addrspace(1))})")),
      HasSubstr("{1, table+1, generic(table)+2, f, f, generic+3}"));
}

TEST_F(LegalizeInitializers, AliasesAndNestedOffsetsAreResolved) {
  EXPECT_THAT(ptxFor(withX(R"([2 x ptr] [ptr @other, ptr getelementptr (i8,
    ptr addrspacecast (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @buf, i64 5) to ptr), i64 -2)]
    @other = alias void (), ptr @f)")),
              HasSubstr("{f, generic(buf)+3}"));
}

TEST_F(LegalizeInitializers, BitcastsKeepBytesAndAddresses) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_THAT(loaded("<2 x i16> bitcast (i32 67305985 to <2 x i16>)").Bytes,
              ElementsAre(1, 2, 3, 4));
  CubinVariable X = loaded(R"(<4 x i32> bitcast (
    <2 x i64> <i64 5, i64 ptrtoint (ptr @generic to i64)> to <4 x i32>))");
  EXPECT_EQ(X.Bytes.at(0), 5);
  EXPECT_THAT(X.Addresses, ElementsAre(Pair(8, "generic")));
}

TEST_F(LegalizeInitializers, EmptyValueAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(
      assembles(ptxFor(withX("[2 x {}] [{} undef, {} zeroinitializer]"))));
}

TEST_F(LegalizeInitializers, UnalignedAddressIsWrittenByteByByte) {
  REQUIRE_CUDA_TOOLKIT();
  CubinVariable X = loaded(R"(<{i8, i64}> <{i8 7,
    i64 sub (i64 ptrtoint (ptr @generic to i64), i64 2)}>)");
  EXPECT_THAT(X.Bytes, ElementsAre(7, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(X.Addresses.size(), 8U);
  EXPECT_EQ(X.Addresses[1], "generic-2");
}

TEST_F(LegalizeInitializers, DistanceWithinOneVariableIsANumber) {
  REQUIRE_CUDA_TOOLKIT();
  CubinVariable X = loaded(R"([1 x i16] [i16 trunc (i64 sub (
    i64 ptrtoint (ptr getelementptr (i8, ptr @generic, i64 9) to i64),
    i64 ptrtoint (ptr @generic to i64)) to i16)])");
  EXPECT_THAT(X.Bytes, ElementsAre(9, 0));
  EXPECT_THAT(X.Addresses, IsEmpty());
}

/// Makes up constants, and lays them out without LLVM's help.
class RandomValues {
public:
  struct Sample {
    std::string Type, Text;
    Bytes Memory;
    size_t Alignment = 1;
  };

  explicit RandomValues(uint64_t Seed) : Values(Seed) {}

  /// The same `Shape` gives the same type.
  Sample make(unsigned Shape, int Depth) {
    std::mt19937 Choice(Shape);
    unsigned Kind = Choice() % (Depth == 0 ? 2 : 5), Count = 1 + Choice() % 4;
    unsigned Bits = Widths[Choice() % std::size(Widths)];
    if (Kind == 0)
      return integers(Bits, 0);
    if (Kind == 1)
      return integers(std::min(Bits, 24U), Count);
    Sample Whole;
    unsigned Element = Choice();
    bool IsArray = Kind == 2, IsPacked = Kind == 3;
    for (unsigned I = 0; I < Count; ++I) {
      Sample Part = make(IsArray ? Element : Choice(), Depth - 1);
      Whole.Alignment =
          std::max(Whole.Alignment, IsPacked ? 1 : Part.Alignment);
      pad(Whole.Memory, IsPacked ? 1 : Part.Alignment);
      Whole.Memory.insert(Whole.Memory.end(), Part.Memory.begin(),
                          Part.Memory.end());
      std::string Comma = I ? ", " : "";
      Whole.Type = IsArray ? Part.Type : Whole.Type + Comma + Part.Type;
      Whole.Text += Comma + Part.Type + " " + Part.Text;
    }
    pad(Whole.Memory, Whole.Alignment);
    auto Wrap = [&](const std::string &Inner) {
      return IsArray    ? "[" + Inner + "]"
             : IsPacked ? "<{" + Inner + "}>"
                        : "{" + Inner + "}";
    };
    Whole.Type =
        Wrap((IsArray ? std::to_string(Count) + " x " : "") + Whole.Type);
    Whole.Text = Wrap(Whole.Text);
    return Whole;
  }

private:
  static void pad(Bytes &Memory, size_t Alignment) {
    Memory.resize((Memory.size() + Alignment - 1) / Alignment * Alignment);
  }

  /// A scalar if there are no lanes.
  Sample integers(unsigned Bits, unsigned Lanes) {
    Sample Made{"i" + std::to_string(Bits)};
    unsigned Count = std::max(Lanes, 1U);
    Made.Alignment = std::bit_ceil((Bits * Count + 7) / 8);
    Made.Memory.resize(Made.Alignment);
    for (unsigned Lane = 0; Lane < Count; ++Lane) {
      uint64_t Value = Values() >> (64 - std::min(Bits, 63U));
      for (unsigned Bit = 0; Bit < std::min(Bits, 63U); ++Bit) {
        unsigned At = Lane * Bits + Bit;
        Made.Memory[At / 8] |= (Value >> Bit & 1) << At % 8;
      }
      Made.Text += (Lane ? ", " : "") + (Lanes ? Made.Type + " " : "") +
                   std::to_string(Value);
    }
    if (Lanes) {
      Made.Type = "<" + std::to_string(Lanes) + " x " + Made.Type + ">";
      Made.Text = "<" + Made.Text + ">";
    }
    return Made;
  }

  static constexpr unsigned Widths[] = {1,  2,  4,  7,  8,  9,  16,
                                        24, 32, 48, 64, 72, 128};
  std::mt19937_64 Values;
};

TEST_F(LegalizeInitializers, RandomAggregatesReachTheCubin) {
  REQUIRE_CUDA_TOOLKIT();
  RandomValues Maker(/*Seed=*/1);
  std::vector<RandomValues::Sample> Samples;
  std::string IR;
  for (unsigned I = 0; I < 600; ++I) {
    Samples.push_back(Maker.make(I, I % 4));
    IR += "@v" + std::to_string(I) + " = addrspace(1) global " +
          Samples[I].Type + " " + Samples[I].Text + "\n";
  }
  run(IR);
  auto Cubin = variablesInCubin(ptxFor(IR));
  for (unsigned I = 0; I < Samples.size(); ++I)
    EXPECT_EQ(Cubin["v" + std::to_string(I)].Bytes, Samples[I].Memory)
        << Samples[I].Type << " " << Samples[I].Text;
}

TEST_F(LegalizeInitializers, RetypesVariablesWithoutAValue) {
  expectRewrite(R"(
    ; CHECK: @flag = external addrspace(1) global [1 x i8], align 1
    ; CHECK: @rgb = addrspace(3) global [4 x i8] undef, align 4
    ; CHECK: @wide = weak addrspace(1) global [16 x i8] zeroinitializer, align 32
    @flag = external addrspace(1) global i1
    @rgb = addrspace(3) global i24 undef
    @wide = weak addrspace(1) global x86_fp80 zeroinitializer, align 32
  )");
}

TEST_F(LegalizeInitializers, StatesTheAlignmentThatTheOptimiserAssumes) {
  EXPECT_THAT(ptxFor(R"(
    @g = addrspace(1) global [64 x i32] zeroinitializer
    define i64 @f() {
      %v = load i64, ptr addrspace(1) @g, align 4
      ret i64 %v
    })",
                     {"-O3"}),
              HasSubstr(".align 16 .b8 g[256]"));
}

TEST_F(LegalizeInitializers, LeavesWhatThePrinterGetsRight) {
  expectUntouched(withX(
      R"({i1, i6, half, <2 x half>, i128, [2 x double], ptr, i64, ptr, i8} {
    i1 true, i6 3, half 1.0, <2 x half> <half 1.0, half 2.0>, i128 -1,
    [2 x double] [double 1.0, double 2.0], ptr @f,
    i64 ptrtoint (ptr getelementptr (i8, ptr @generic, i64 4) to i64),
    ptr addrspacecast (ptr addrspace(4) @table to ptr), i8 1}
    @zero = addrspace(1) global half 0.0
    @flag = addrspace(1) global i1 false
    @note = global i24 1, section "llvm.metadata")"));
}

TEST_F(LegalizeInitializers, ReportsWhatPtxCannotExpress) {
  expectError(
      withX("{i32, i32} {i32 ptrtoint (ptr addrspace(1) @buf to i32), i32 77}"),
      "'x' holds the address of 'buf' cut to 32 bits");
  expectError(withX("i64 sub (i64 ptrtoint (ptr @generic to i64), i64 ptrtoint "
                    "(ptr @f to i64))"),
              "'sub' on the address of 'f'");
  expectError(withX("i64 xor (i64 ptrtoint (ptr @generic to i64), i64 1)"),
              "'xor' on the address of 'generic'");
  expectError(withX("ptr getelementptr (i8, ptr @f, i64 1)"),
              "an offset from function 'f'");
  expectError(
      withX("ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))"),
      "a cast from address space 0 to 3");
  expectError(
      withX(
          "ptr addrspace(4) addrspacecast (ptr @generic to ptr addrspace(4))"),
      "a cast from address space 0 to 4");
  expectError("target datalayout = \"e-p4:32:32\"\n" +
                  withX("ptr addrspace(4) @table"),
              "cut to 32 bits");
}

TEST_F(LegalizeInitializers, DropsAnInexpressibleValueThatNothingUses) {
  expectRewrite(Symbols + R"(
    ; CHECK-NOT: @dead
    @dead = private constant i32 ptrtoint (ptr @generic to i32))");
}

TEST_F(LegalizeInitializers, OptimiserMakesNoRelativeTables) {
  EXPECT_THAT(ptxFor(R"(
    @a = private unnamed_addr constant [2 x i8] c"a\00"
    @b = private unnamed_addr constant [2 x i8] c"b\00"
    @names = private unnamed_addr constant [3 x ptr] [ptr @a, ptr @b, ptr @a]
    define ptr @name(i64 %i) {
      %slot = getelementptr inbounds [3 x ptr], ptr @names, i64 0, i64 %i
      %name = load ptr, ptr %slot
      ret ptr %name
    })",
                     {"-O3"}),
              HasSubstr("{generic(a), generic(b), generic(a)}"));
}

} // namespace
