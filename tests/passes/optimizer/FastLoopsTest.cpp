// Each loop here is compiled once, and its PTX then runs beside the oracle's
// run of the IR, with values on both sides of every test that guards the fast
// copy.

#include "tests/support/Executor.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

constexpr int64_t IntMax = INT32_MAX, IntMin = INT32_MIN,
                  Word = int64_t(1) << 32;

/// A kernel `@k(ptr %buffer, i64...)`, in which each `$name` is replaced.
class Kernel {
public:
  Kernel(std::string Text, const std::map<std::string, std::string> &Holes = {})
      : IR(std::move(Text)) {
    for (const auto &[Name, Filling] : Holes)
      for (size_t At = 0; (At = IR.find("$" + Name)) != std::string::npos;)
        IR.replace(At, Name.size() + 1, Filling);
    Ptx = ptxFor(IR, {"-O3", "-mcpu=sm_90", "-verify-each"});
  }

  std::string optimized() const { return compileIR(IR, {"-O3", "-S"}).Output; }
  const std::string &ptx() const { return Ptx; }

  /// Returns false, and checks nothing, if the loop is all but endless.
  bool check(const std::vector<int64_t> &Values) const {
    Launch Setup{.BufferSize = 1024, .Steps = 300};
    for (unsigned Byte = 0; Byte < Setup.BufferSize; ++Byte)
      Setup.Buffers[0].push_back(Byte * Byte * 37 / 11);
    for (auto [Position, Value] : enumerate(Values))
      Setup.Values[Position + 1] = Value;
    oracle::Outcome Wanted = oracle::run(IR, Setup);
    if (Wanted.How == oracle::Ending::OutOfSteps)
      return false;
    EXPECT_EQ(Wanted.Problem, "");
    Setup.Steps = Launch().Steps;
    EXPECT_TRUE(runPtxKernel(Ptx, Setup).Buffers == Wanted.Buffers)
        << testing::PrintToString(Values) << IR;
    return true;
  }

private:
  std::string IR, Ptx;
};

constexpr const char *StridedLoop = R"(
  define ptx_kernel void @k(ptr %buffer, i64 %first64, i64 %stride64, i64 %bound64) {
  entry:
    %first = $narrow i64 %first64 to $int
    %stride = $narrow i64 %stride64 to $int
    %bound = $cut i64 %bound64 to $wide
    br label %loop
  loop:
    %i = phi $int [%first, %entry], [%next, %loop]
    %hash = phi i32 [1, %entry], [%mixed, %loop]
    %slot = and $int %i, 127
    %p = getelementptr i32, ptr %buffer, $int %slot
    %v = load i32, ptr %p
    %scaled = mul i32 %hash, 31
    %mixed = add i32 %scaled, %v
    %next = add $int %i, %stride
    %tested = $extend $int %next to $wide
    %more = icmp $less $wide %tested, %bound
    br i1 %more, label %loop, label %done
  done:
    store i32 %mixed, ptr %buffer
    %last = getelementptr i64, ptr %buffer, i64 1
    store $int %i, ptr %last
    ret void
  })";

TEST(FastLoops, AStridedLoopKeepsItsTurnsWhereverItsIndexWraps) {
  const std::array<const char *, 6> Forms[] = {
      {"i32", "trunc", "i32", "trunc", "bitcast", "slt"},
      {"i32", "trunc", "i32", "trunc", "bitcast", "ule"},
      {"i32", "trunc", "i64", "bitcast", "sext", "ult"},
      {"i32", "trunc", "i64", "bitcast", "zext", "sle"},
      {"i64", "bitcast", "i64", "bitcast", "bitcast", "slt"}};
  const std::vector<int64_t> Launches[] = {
      {0, 3, 0},
      {0, 3, 9},
      {0, 3, 10},
      {0, 3, 12},
      {0, 3, 13},
      {5, 1, 37},
      {9, 7, 2},
      {-20, 3, 20},
      {4, 0, 4},
      {50, -3, 60},
      {1, 3, -1},
      {IntMax - 30, 3, IntMax - 3},
      {1, IntMax / 8, IntMax / 8 * 7 - 1},
      {1, IntMax / 8 + 1, IntMax / 2 + 9},
      {3, IntMax / 3, IntMax - 9},
      {7, IntMax, 100},
      {7, IntMin + 1, 100},
      {1, IntMax / 9, Word + 40},
      {INT64_MAX - 30, 3, INT64_MAX - 3},
      {1, INT64_MAX / 3, INT64_MAX / 3 * 2}};
  for (auto [Int, Narrow, Wide, Cut, Extend, Less] : Forms) {
    Kernel Loop(StridedLoop, {{"int", Int},
                              {"narrow", Narrow},
                              {"wide", Wide},
                              {"cut", Cut},
                              {"extend", Extend},
                              {"less", Less}});
    EXPECT_THAT(Loop.optimized(), HasSubstr(".fast"));
    EXPECT_GE(count_if(Launches,
                       [&](const auto &Values) { return Loop.check(Values); }),
              14);
  }
}

TEST(FastLoops, AnIndexThatWrapsIsNotTakenForAStream) {
  for (const char *Extend : {"sext", "zext"}) {
    Kernel Loop(R"(
      define ptx_kernel void @k(ptr %buffer, i64 %first64, i64 %step64, i64 %shift, i64 %count64) {
      entry:
        %first = trunc i64 %first64 to i32
        %step = trunc i64 %step64 to i32
        %count = trunc i64 %count64 to i32
        br label %loop
      loop:
        %j = phi i32 [0, %entry], [%next, %latch]
        %sum = phi i32 [0, %entry], [%new, %latch]
        %part = mul i32 %j, %step
        %index = add i32 %part, %first
        %wide = $extend i32 %index to i64
        %at = add i64 %wide, %shift
        %inside = icmp ult i64 %at, 256
        br i1 %inside, label %read, label %latch
      read:
        %p = getelementptr i32, ptr %buffer, i64 %at
        %v = load i32, ptr %p
        %more = add i32 %sum, %v
        br label %latch
      latch:
        %new = phi i32 [%sum, %loop], [%more, %read]
        %next = add i32 %j, 1
        %again = icmp ne i32 %next, %count
        br i1 %again, label %loop, label %done
      done:
        store i32 %new, ptr %buffer
        ret void
      })",
                {{"extend", Extend}});
    EXPECT_THAT(Loop.optimized(), HasSubstr("%stream"));
    for (int64_t Count : {1, 3, 4, 5, 19})
      for (auto [First, Step, Shift] :
           std::vector<std::array<int64_t, 3>>{{2, 3, 0},
                                               {90, -3, 0},
                                               {IntMax - 2, 1, -IntMin},
                                               {-2, 1, 0},
                                               {IntMin + 2, -1, 100 - IntMax},
                                               {2, -1, 100 - Word}})
        EXPECT_TRUE(Loop.check({First, Step, Shift, Count}));
  }
}

TEST(FastLoops, ASumStaysInMemoryIfAnyByteOfItIsRead) {
  for (auto [Type, Bytes] : {std::pair{"i8", 1}, {"i64", 8}}) {
    Kernel Loop(R"(
      define ptx_kernel void @k(ptr %buffer, i64 %place, i64 %first, i64 %step, i64 %count) {
      entry:
        %y = getelementptr i8, ptr %buffer, i64 %place
        %a = getelementptr i8, ptr %buffer, i64 %first
        %any = icmp sgt i64 %count, 0
        br i1 %any, label %loop, label %done
      loop:
        %j = phi i64 [0, %entry], [%next, %loop]
        %at = mul i64 %j, %step
        %p = getelementptr $type, ptr %a, i64 %at
        %v = load $type, ptr %p
        %wide = $extend $type %v to i64
        %high = lshr i64 %wide, 32
        %both = xor i64 %wide, %high
        %term = trunc i64 %both to i32
        %old = load i32, ptr %y
        %scaled = mul i32 %old, 16843011
        %new = add i32 %scaled, %term
        store i32 %new, ptr %y
        %next = add i64 %j, 1
        %again = icmp ne i64 %next, %count
        br i1 %again, label %loop, label %done
      done:
        ret void
      })",
                {{"type", Type}, {"extend", Bytes == 1 ? "zext" : "bitcast"}});
    EXPECT_THAT(Loop.optimized(), HasSubstr("ptrtoint"));
    for (int64_t Step : {-1, 0, 1})
      for (int64_t Count : {0, 8, 9})
        for (int64_t Place = 512 - 8 * Bytes - 8; Place <= 512 + 9 * Bytes + 4;
             Place += 4)
          EXPECT_TRUE(Loop.check({Place, 512, Step, Count}));
  }
}

TEST(FastLoops, ALoadPassesOnlyStoresThatDoNotReachIt) {
  const std::string Load = "%v = load $type, ptr %p, align 4",
                    Store = "store i32 %hash, ptr %q";
  const std::string Text = R"(
    define ptx_kernel void @k(ptr %buffer, i64 %place, i64 %given, i64 %count) {
    entry:
      %y = getelementptr i8, ptr %buffer, i64 %place
      %x = getelementptr i8, ptr %buffer, i64 512
      br label %loop
    loop:
      %j = phi i64 [0, %entry], [%next, %loop]
      %hash = phi i32 [1, %entry], [%new, %loop]
      %at = mul i64 %j, $step
      %p = getelementptr i8, ptr %x, i64 %at
      %q = getelementptr i8, ptr %y, i64 %at
      $both
      %term = call i32 @llvm.vector.reduce.xor($type %v)
      %scaled = mul i32 %hash, 31
      %new = add i32 %scaled, %term
      %next = add i64 %j, 1
      %again = icmp ne i64 %next, %count
      br i1 %again, label %loop, label %done
    done:
      store i32 %new, ptr %buffer
      ret void
    })";
  const std::string Orders[] = {Load + "\n" + Store, Store + "\n" + Load};
  for (const std::string &Both : Orders)
    for (const char *Type : {"<1 x i32>", "<2 x i32>"})
      for (const char *Step : {"12", "-12", "%given"}) {
        Kernel Loop(Text, {{"both", Both}, {"step", Step}, {"type", Type}});
        EXPECT_THAT(Loop.optimized(), HasSubstr("ptrtoint"));
        for (int64_t Place = 512 - 48; Place <= 512 + 48; Place += 4)
          EXPECT_TRUE(Loop.check({Place, Place % 8 ? 8 : -8, 9}));
      }
}

constexpr const char *DividingLoop = R"(
  define ptx_kernel void @k(ptr %buffer, i64 %first, i64 %stride, i64 %bound, i64 %w, i64 %h) {
  entry:
    br label %loop
  loop:
    %i = phi i64 [%first, %entry], [%next, %latch]
    %hash = phi i64 [1, %entry], [%new, %latch]
    %odd = trunc i64 %i to i1
    br i1 %odd, label %divide, label %latch
  divide:
    %row = $div i64 %i, %w
    %column = $rem i64 %row, %h
    %scaled = mul i64 %hash, 31
    %part = add i64 %scaled, %row
    %mixed = xor i64 %part, %column
    br label %latch
  latch:
    %new = phi i64 [%hash, %loop], [%mixed, %divide]
    %next = add i64 %i, $step
    %again = icmp slt i64 %next, %bound
    br i1 %again, label %loop, label %done
  done:
    store i64 %new, ptr %buffer
    ret void
  })";

TEST(FastLoops, DivisionsAreShortOnlyIfAllTheirOperandsAre) {
  for (auto [Div, Rem, Step] :
       {std::array{"sdiv", "srem", "%stride"}, {"udiv", "urem", "1"}}) {
    Kernel Loop(DividingLoop, {{"div", Div}, {"rem", Rem}, {"step", Step}});
    EXPECT_THAT(Loop.optimized(), HasSubstr("udiv i32"));
    for (int64_t First : {int64_t(0), int64_t(-9), IntMax - 9, Word - 21,
                          Word - 20, Word - 19, Word - 9})
      for (int64_t Width :
           {int64_t(1), int64_t(7), int64_t(-7), Word - 1, Word + 3})
        EXPECT_TRUE(Loop.check(
            {First, 1, First + 20, Width, Width == 7 ? Word + 5 : 1000}));
    // No turn divides.
    EXPECT_TRUE(Loop.check({0, 2, Step[0] == '1' ? 1 : 40, 0, 0}));
  }
}

TEST(HoistDivisors, GivesEveryQuotientAndRemainderAtTheEdges) {
  for (const char *Sign : {"s", "u"}) {
    Kernel Loop(R"(
      define ptx_kernel void @k(ptr %buffer, i64 %first64, i64 %divisor64, i64 %count) {
      entry:
        %first = trunc i64 %first64 to i32
        %divisor = trunc i64 %divisor64 to i32
        %any = icmp ne i64 %count, 0
        br i1 %any, label %loop, label %done
      loop:
        %j = phi i64 [0, %entry], [%next, %loop]
        %n = phi i32 [%first, %entry], [%later, %loop]
        %q = $signdiv i32 %n, %divisor
        %r = $signrem i32 %n, %divisor
        %toq = getelementptr [2 x i32], ptr %buffer, i64 %j, i64 0
        %tor = getelementptr [2 x i32], ptr %buffer, i64 %j, i64 1
        store i32 %q, ptr %toq
        store i32 %r, ptr %tor
        %later = add i32 %n, 1
        %next = add i64 %j, 1
        %again = icmp ne i64 %next, %count
        br i1 %again, label %loop, label %done
      done:
        ret void
      })",
                {{"sign", Sign}});
    EXPECT_THAT(Loop.optimized(), HasSubstr("%reciprocal"));
    for (int64_t Divisor : std::vector<int64_t>{
             1, 2, 3, 641, 65536, 65537, IntMax, IntMin, IntMin + 1, -2, -7})
      for (int64_t First : {int64_t(-8), IntMax - 8, Divisor - 8,
                            (Word - 1) / uint32_t(Divisor) * Divisor - 8})
        EXPECT_TRUE(Loop.check({First, Divisor, 16}));
    EXPECT_TRUE(Loop.check({-8, -1, 16}));
    EXPECT_TRUE(Loop.check({5, 0, 0}));
  }
}

} // namespace
} // namespace nvptxopt::test
