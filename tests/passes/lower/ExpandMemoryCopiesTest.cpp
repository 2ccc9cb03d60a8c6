#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace nvptxopt::test;
using llvm::formatv;
using nvptxopt::oracle::Bytes;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

namespace {

struct ExpandMemoryCopies : PassFixture {
  ExpandMemoryCopies() : PassFixture("expand-memory-copies") {}

  /// The intrinsics go, and the kernel does what it did.
  PassResult expectExpanded(const std::string &IR) {
    PassResult Result =
        expectRewrite(IR + "\n; CHECK-NOT: call void @llvm.mem");
    EXPECT_THAT(Result.After, Not(HasSubstr("call void @llvm.mem")));
    EXPECT_TRUE(sameBehaviourAfterBackEnd(Result.Before, Result.After, {}));
    return Result;
  }
};

std::string kernel(const std::string &Parameters, const std::string &Body) {
  return "\ndefine ptx_kernel void @k(" + Parameters + ") {\n" + Body +
         "\nret void\n}\n";
}

auto hasByteAccess() { return ContainsRegex("(ld|st)[.a-z]*\\.[bu]8"); }

/// Many copies in one kernel, each in a stretch of the buffer of its own, with
/// what the host's library makes of the same calls.
class Sweep {
public:
  void add(const std::string &Kind, size_t Length, bool IsConstant,
           size_t DestAlign, size_t SourceAlign, int Distance) {
    size_t Margin = (std::abs(Distance) / 32 + 1) * 32;
    size_t Start = (Before.size() / 32 + 1) * 32 + Margin;
    size_t Source = Start + SourceAlign, Dest = Start + Distance + DestAlign;
    while (Before.size() < Start + Margin + Length + 32)
      Before.push_back(Before.size() * 7 % 251);
    Expected.insert(Expected.end(), Before.begin() + Expected.size(),
                    Before.end());
    if (Kind == "memset")
      std::memset(&Expected[Dest], 0xA7, Length);
    else
      std::memmove(&Expected[Dest], &Before[Source], Length);

    // Adding %zero hides from the pass how the operands are related.
    Body += formatv("%d{0} = getelementptr i8, ptr %p, i64 {1}\n"
                    "%s{0} = getelementptr i8, ptr {2}, i64 {3}\n"
                    "%n{0} = add i32 %zero, {4}\n",
                    Start, Dest, HidesOrder ? "%q" : "%p", Source, Length);
    Body += formatv(
        "call void @llvm.{0}.i32(ptr align {1} %d{2}, {3}, i32 {4}, i1 "
        "false)\n",
        Kind + (Kind == "memset" ? ".p0" : ".p0.p0"), DestAlign, Start,
        Kind == "memset"
            ? "i8 %fill"
            : formatv("ptr align {0} %s{1}", SourceAlign, Start).str(),
        IsConstant ? std::to_string(Length) : "%n" + std::to_string(Start));
  }

  std::string ir() const {
    return "; CHECK: @k" +
           kernel("ptr %p, i32 %zero, i8 %fill",
                  "%q = getelementptr i8, ptr %p, i32 %zero\n" + Body);
  }

  void check(const std::string &IR) const {
    KernelRun Run = runKernel(IR, {.Values = {{1, 0}, {2, 0xA7}},
                                   .Buffers = {{0, Before}},
                                   .BufferSize = Before.size()});
    EXPECT_TRUE(Run.buffer<uint8_t>(0, Expected.size()) == Expected);
  }

  bool HidesOrder = true;

private:
  std::string Body;
  Bytes Before, Expected;
};

constexpr std::pair<size_t, size_t> Alignments[] = {{1, 1},  {2, 2},   {4, 16},
                                                    {16, 8}, {16, 16}, {8, 1}};

TEST_F(ExpandMemoryCopies, CopiesAndFillsExactlyTheirBytes) {
  Sweep Copies;
  for (const char *Kind : {"memcpy", "memset"})
    for (auto [Dest, Source] : Alignments) {
      for (size_t Length : {31, 65, 575})
        Copies.add(Kind, Length, true, Dest, Source, 608);
      for (size_t Length : {0, 21, 191})
        Copies.add(Kind, Length, false, Dest, Source, 608);
    }
  Copies.check(expectRewrite(Copies.ir()).After);
}

TEST_F(ExpandMemoryCopies, MovesOverlappingBytesBothWays) {
  for (bool HidesOrder : {true, false}) {
    Sweep Moves;
    Moves.HidesOrder = HidesOrder;
    for (auto [Dest, Source] : {Alignments[0], Alignments[2], Alignments[3]})
      for (int Distance : {-32, 0, 32}) {
        for (size_t Length : {127, 255, 575})
          Moves.add("memmove", Length, true, Dest, Source, Distance);
        Moves.add("memmove", 191, false, Dest, Source, Distance);
      }
    Moves.check(expectRewrite(Moves.ir()).After);
  }
}

TEST_F(ExpandMemoryCopies, AlignedCopyUsesVectors) {
  std::string Ptx = ptxFor(kernel("ptr %d, ptr %s", R"(
    call void @llvm.memcpy.p0.p0.i64(ptr align 16 %d, ptr align 16 %s, i64 512, i1 false)
    call void @llvm.memset.p0.i64(ptr align 16 %s, i8 0, i64 4096, i1 false))"));
  EXPECT_THAT(Ptx, ContainsRegex("ld.global.v[24]"));
  EXPECT_THAT(Ptx, Not(ContainsRegex("(ld|st).global.b")));
}

TEST_F(ExpandMemoryCopies, MoveBetweenSpacesIsKept) {
  std::string IR = "@tile = internal addrspace(3) global [256 x i8] undef" +
                   kernel("ptr addrspace(1) %g, ptr %o, i64 %i", R"(
    %n = add i64 %i, 200
    call void @llvm.memmove.p3.p1.i64(ptr addrspace(3) @tile, ptr addrspace(1) %g, i64 %n, i1 false)
    %same = select i1 true, ptr addrspace(3) @tile, ptr addrspace(3) null
    %generic = addrspacecast ptr addrspace(3) %same to ptr
    %ahead = getelementptr i8, ptr %generic, i64 %i
    call void @llvm.memmove.p0.p3.i64(ptr %ahead, ptr addrspace(3) @tile, i64 150, i1 false)
    call void @llvm.memmove.p0.p0.i64(ptr %o, ptr %generic, i64 %n, i1 false))");
  PassResult Result = run(IR);
  EXPECT_TRUE(sameBehaviourAfterBackEnd(Result.Before, Result.After, {}));
  EXPECT_THAT(ptxFor(IR), HasSubstr("st.shared"));
}

TEST_F(ExpandMemoryCopies, RaisesTheAlignmentOfItsOwnObjects) {
  expectExpanded(R"(
    ; CHECK: @own = addrspace(1) global [256 x i8] zeroinitializer, align 16
    ; CHECK: @weak = weak addrspace(1) global [256 x i8] zeroinitializer, align 1
    ; CHECK: alloca [256 x i8], align 16
    ; CHECK: alloca [256 x i8], align 4
    @own = addrspace(1) global [256 x i8] zeroinitializer, align 1
    @weak = weak addrspace(1) global [256 x i8] zeroinitializer, align 1)" +
                 kernel("ptr %s, i64 %i", R"(
    %a = alloca [256 x i8], align 1
    %b = alloca [256 x i8], align 1
    %word = getelementptr i32, ptr %b, i64 %i
    call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %s, i64 200, i1 false)
    call void @llvm.memcpy.p0.p0.i64(ptr %word, ptr %a, i64 200, i1 false)
    call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) @own, ptr %word, i64 200, i1 false)
    call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) @weak, ptr %a, i64 200, i1 false))"));
}

TEST_F(ExpandMemoryCopies, ParameterIsCopiedOnceAndWide) {
  for (int Words : {30, 1000}) {
    std::string IR = formatv("%S = type {{i8, [{0} x i64]}", Words).str() +
                     kernel("ptr byval(%S) align 8 %s, ptr %o, i64 %i",
                            formatv(R"(
      %c = alloca %S, align 8
      call void @llvm.memmove.p0.p0.i64(ptr align 8 %c, ptr align 8 %s, i64 {0}, i1 false)
      %word = getelementptr i64, ptr %c, i64 %i
      store volatile i64 1, ptr %word
      call void @llvm.memcpy.p0.p0.i64(ptr align 16 %o, ptr align 8 %c, i64 200, i1 false))",
                                    8 + Words * 8));
    expectExpanded(IR);
    std::string Ptx =
        compileIR(IR,
                  {"-mcpu=sm_90", "-passes=expand-memory-copies", "--emit=ptx"})
            .Output;
    EXPECT_THAT(
        Ptx, HasSubstr(formatv("__local_depot0[{0}]", 16 + Words * 8).str()));
    EXPECT_THAT(Ptx, HasSubstr(".param .align 8 .b8 k_param_0"));
    EXPECT_THAT(Ptx, HasSubstr("st.local.v2.b64"));
    EXPECT_THAT(Ptx, Not(HasSubstr("cvta.param")));
    EXPECT_THAT(Ptx, Not(hasByteAccess()));
  }
}

TEST_F(ExpandMemoryCopies, VolatileCopyStaysVolatile) {
  PassResult Result = expectExpanded(kernel("ptr %d, ptr %s", R"(
    call void @llvm.memcpy.p0.p0.i64(ptr align 16 %d, ptr align 16 %s, i64 1027, i1 true))"));
  EXPECT_THAT(Result.After, HasSubstr("load volatile"));
  EXPECT_THAT(Result.After, Not(ContainsRegex("(load|store) [i<]")));
}

TEST_F(ExpandMemoryCopies, VolatileCopyOfAParameterAssembles) {
  std::string IR = R"(
    define void @f(ptr byval([2 x i32]) align 4 %s, ptr %p) noinline {
      call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %s, i64 8, i1 true)
      ret void
    }
    define ptx_kernel void @k(ptr %p, ptr %q) {
      call void @f(ptr byval([2 x i32]) align 4 %q, ptr %p)
      ret void
    })";
  EXPECT_THAT(expectExpanded(IR).After, HasSubstr("store volatile"));
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(IR, {"-O0"})));
}

TEST_F(ExpandMemoryCopies, LaterStackSlotsStayStatic) {
  expectRewrite(kernel("ptr %d, i64 %n", R"(
    ; CHECK: alloca
    ; CHECK: br i1
    call void @llvm.memset.p0.i64(ptr %d, i8 0, i64 %n, i1 false)
    %late = alloca i32
    store volatile i32 0, ptr %late)"));
}

TEST_F(ExpandMemoryCopies, NoTailForBitsThatTheLengthLacks) {
  expectRewrite(kernel("ptr %d, ptr %s, i64 %count", R"(
    ; CHECK-NOT: load i{{8|16}}
    %n = shl i64 %count, 2
    call void @llvm.memcpy.p0.p0.i64(ptr align 4 %d, ptr align 4 %s, i64 %n, i1 false))"));
}

TEST_F(ExpandMemoryCopies, SaysWhatKeepsACopyNarrow) {
  EXPECT_THAT(
      expectExpanded(kernel("ptr %d, ptr %s", R"(
    call void @llvm.memcpy.p0.p0.i64(ptr align 16 %d, ptr %s, i64 300, i1 false))"))
          .Remarks,
      HasSubstr(
          "missed: the source of this copy is only known to be aligned to 1"));
}

TEST_F(ExpandMemoryCopies, WidensAShortCopy) {
  expectExpanded(kernel("ptr %d, ptr %s", R"(
    ; CHECK: load <4 x i32>
    call void @llvm.memcpy.p0.p0.i64(ptr align 16 %d, ptr align 16 %s, i64 32, i1 false))"));
}

TEST_F(ExpandMemoryCopies, LeavesShortCopiesThatTheBackEndDoesWell) {
  expectUntouched(kernel("ptr %d, ptr %s", R"(
    %split = alloca [32 x i8], align 4
    call void @llvm.memcpy.p0.p0.i64(ptr align 4 %split, ptr align 4 %s, i64 32, i1 false)
    call void @llvm.memcpy.p0.p0.i64(ptr align 8 %d, ptr align 8 %s, i64 64, i1 false)
    call void @llvm.memmove.p0.p0.i64(ptr %d, ptr %s, i64 3, i1 false)
    call void @llvm.memset.p0.i64(ptr align 16 %d, i8 0, i64 8, i1 false)
    call void @llvm.memset.p0.i64(ptr align 16 %d, i8 0, i64 0, i1 false))"));
}

TEST_F(ExpandMemoryCopies, LargeValueIsReadBeforeALaterWrite) {
  for (const char *Type :
       {"<40 x i32>", "[40 x i32]", "{i64, [300 x i32]}", "i1280"}) {
    std::string IR = kernel("ptr noalias %a, ptr noalias %b", formatv(R"(
      %v = load {0}, ptr %a, align 4
      store i32 99, ptr %a
      store {0} %v, ptr %b, align 4)",
                                                                      Type));
    std::vector<int> Numbers(40);
    std::iota(Numbers.begin(), Numbers.end(), 1);
    KernelRun Run = runKernel(expectRewrite("; CHECK-NOT: %v" + IR).After,
                              {.Buffers = {{0, bytesOf(Numbers)}}});
    EXPECT_EQ(Run.buffer<int>(1, 40), Numbers);
    EXPECT_THAT(ptxFor(IR), Not(hasByteAccess()));
  }
}

TEST_F(ExpandMemoryCopies, HeldValueEndsUpInRegisters) {
  EXPECT_THAT(ptxFor(kernel("ptr %a, ptr %b", R"(
    %v = load <40 x i32>, ptr %a, align 4
    store i32 99, ptr %a
    store <40 x i32> %v, ptr %b, align 4)")),
              Not(HasSubstr("__local_depot")));
}

TEST_F(ExpandMemoryCopies, LargeValueMayOverlapItsDestination) {
  expectExpanded(kernel("ptr %a, i64 %i", R"(
    ; CHECK-NOT: alloca
    %b = getelementptr i32, ptr %a, i64 %i
    %v = load [100 x i32], ptr %a
    store [100 x i32] %v, ptr %b)"));
}

TEST_F(ExpandMemoryCopies, LargeZeroBecomesAFill) {
  expectExpanded(kernel("ptr %a", R"(
    ; CHECK: store <4 x i32> zeroinitializer
    store [1000 x i8] zeroinitializer, ptr %a, align 16)"));
}

TEST_F(ExpandMemoryCopies, LeavesValuesThatAreSmallOrComputedWith) {
  expectUntouched(kernel("ptr %a, ptr %b", R"(
    %small = load <31 x i32>, ptr %a
    store <31 x i32> %small, ptr %b
    %large = load <40 x i32>, ptr %a
    %sum = add <40 x i32> %large, %large
    store <40 x i32> %sum, ptr %b)"));
}

} // namespace
