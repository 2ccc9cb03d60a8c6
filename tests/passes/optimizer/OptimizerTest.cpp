#include "tests/support/Oracle.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace nvptxopt::test;
using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

static std::string optimized(const std::string &IR) {
  ToolResult Result =
      compileIR(IR, {"-S", "-passes=optimize<O3>", "-verify-each"});
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  EXPECT_TRUE(sameBehaviour(IR, Result.Output));
  return Result.Output;
}

static std::string calling(const std::string &Definition,
                           const std::string &CallAttributes = "") {
  return Definition + R"(
    define ptx_kernel void @k(ptr %out, i32 %x) {
      %v = call i32 @f(i32 %x) )" +
         CallAttributes + R"(
      store i32 %v, ptr %out
      ret void
    })";
}

static std::string square(const std::string &Linkage,
                          const std::string &Attributes) {
  return "define " + Linkage + " i32 @f(i32 %x) " + Attributes +
         " {\n%y = mul i32 %x, %x\nret i32 %y }";
}

TEST(FlattenCalls, InlinesAStackOfLargeForcedFunctions) {
  std::string IR = "define internal i32 @f0(i32 %x) { ret i32 %x }\n";
  for (int Level = 1; Level <= 4; ++Level) {
    IR += "define internal i32 @f" + (Level == 4 ? "" : std::to_string(Level)) +
          "(i32 %x) alwaysinline {\n%v0 = call i32 @f" +
          std::to_string(Level - 1) + "(i32 %x)\n";
    for (int Step = 0; Step < 50; ++Step)
      IR += "%v" + std::to_string(Step + 1) + (Step % 2 ? " = xor" : " = mul") +
            " i32 %v" + std::to_string(Step) + ", " +
            std::to_string(Step * 2 + Level * 2 + 1) + "\n";
    IR += "ret i32 %v50 }\n";
  }
  EXPECT_THAT(optimized(calling(IR)), Not(HasSubstr("@f")));
}

TEST(FlattenCalls, KeepsAVisibleDefinitionThatItInlined) {
  std::string IR = optimized(calling(square("", "")));
  EXPECT_THAT(IR, Not(HasSubstr("call ")));
  EXPECT_THAT(IR, HasSubstr("i32 @f("));
}

TEST(FlattenCalls, LeavesCallsThatMustStay) {
  for (const std::string &IR :
       {calling(square("internal", "noinline")), calling(square("weak", "")),
        calling(square("internal", ""), "noinline")})
    EXPECT_THAT(optimized(IR), HasSubstr(" call ")) << IR;
}

TEST(FlattenCalls, EndsOnForcedRecursion) {
  EXPECT_THAT(optimized(calling(R"(
    define internal i32 @f(i32 %x) alwaysinline {
      %done = icmp eq i32 %x, 0
      br i1 %done, label %end, label %more
    more:
      %less = lshr i32 %x, 4
      %r = call i32 @f(i32 %less)
      %y = sub i32 %x, %r
      ret i32 %y
    end:
      ret i32 1
    })")),
              HasSubstr("@f("));
}

TEST(FlattenCalls, EndsOnRecursionThroughAPointer) {
  ToolResult Result = compileIR(R"(
    define internal void @apply(ptr %f, ptr %out) alwaysinline {
      store volatile i8 0, ptr %out
      call void %f(ptr %f, ptr %out)
      ret void
    }
    define ptx_kernel void @k(ptr %out) {
      call void @apply(ptr @apply, ptr %out)
      ret void
    })",
                                {"-S", "-O3"});
  EXPECT_THAT(Result.Output, HasSubstr("store volatile"));
}

static std::string polynomial(int Space, int Terms,
                              const std::string &Hint = "") {
  std::string In = "addrspace(" + std::to_string(Space) + ")";
  return "@table = " + In +
         " externally_initialized global [512 x i32] zeroinitializer\n" + R"(
    define ptx_kernel void @k(ptr %out, i32 %x) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [0, %entry], [%next, %loop]
      %sum = phi i32 [1, %entry], [%new, %loop]
      %p = getelementptr inbounds i32, ptr )" +
         In + R"( @table, i64 %i
      %term = load i32, ptr )" +
         In + R"( %p
      %scaled = mul i32 %sum, %x
      %new = xor i32 %scaled, %term
      %next = add i64 %i, 1
      %more = icmp ult i64 %next, )" +
         std::to_string(Terms) + R"(
      br i1 %more, label %loop, label %done)" +
         Hint + R"(
    done:
      store i32 %new, ptr %out
      ret void
    }
    !0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}})";
}

TEST(UnrollTableLoops, UnrollsAShortLoopOverAConstantTable) {
  std::string IR = optimized(polynomial(4, 100));
  EXPECT_THAT(IR, Not(HasSubstr("phi")));
  EXPECT_EQ(StringRef(IR).count("load i32"), 100U);
}

TEST(UnrollTableLoops, LeavesOtherLoops) {
  EXPECT_THAT(optimized(polynomial(1, 100)), HasSubstr("phi"));
  EXPECT_THAT(optimized(polynomial(4, 512)), HasSubstr("phi"));
  EXPECT_THAT(optimized(polynomial(4, 100, ", !llvm.loop !0")),
              HasSubstr("phi"));
}

static bool reducesStrength(int Rows, const std::string &Operation) {
  std::string IR =
      "define ptx_kernel void @k(ptr %out, i32 %base, i32 %stride) {\n";
  for (int Row = 0; Row < Rows; ++Row)
    IR += llvm::formatv("%i{0} = add i32 %base, {0}\n"
                        "%m{0} = {1} i32 %i{0}, %stride\n"
                        "store volatile i32 %m{0}, ptr %out\n",
                        Row, Operation);
  // Bisection lists the passes that run.
  std::string Passes = runTool({"--emit=ptx", "-mllvm", "-opt-bisect-limit=-1"},
                               IR + "ret void }")
                           .Messages;
  EXPECT_THAT(Passes, HasSubstr(" codegenprepare on "));
  return StringRef(Passes).contains(" slsr on ");
}

TEST(BackEndGate, SkipsOnlyLongFunctionsWithoutRunTimeStrides) {
  EXPECT_FALSE(reducesStrength(300, "xor"));
  EXPECT_TRUE(reducesStrength(300, "mul"));
  EXPECT_TRUE(reducesStrength(30, "xor"));
}

TEST(Optimizer, AnInlinedByvalArgumentKeepsItsOwnAddress) {
  for (const char *Attributes : {"", "alwaysinline memory(none)"})
    for (const char *Level : {"-O1", "-O3"}) {
      std::string IR = llvm::formatv(R"(
        define i1 @same(ptr byval([9 x i32]) %copy, ptr %original) {0} {{
          %equal = icmp eq ptr %copy, %original
          ret i1 %equal
        }
        define ptx_kernel void @k(ptr %out) {{
          %object = alloca [9 x i32]
          %equal = call i1 @same(ptr byval([9 x i32]) %object, ptr %object)
          %v = select i1 %equal, i32 1, i32 2
          store i32 %v, ptr %out
          ret void
        })",
                                     Attributes);
      EXPECT_THAT(
          runKernel(compileIR(IR, {"-S", Level}).Output).buffer<int>(0, 1),
          testing::ElementsAre(2))
          << Level << Attributes;
    }
}

TEST(Optimizer, AMemberOfAPackedLoadKeepsItsAlignment) {
  auto Optimized = [](const char *Alignment) {
    return optimized(llvm::formatv(R"(
      define ptx_kernel void @k(ptr %in, ptr %out) {{
        %at = getelementptr i8, ptr %in, i64 {0}
        %both = load {{ i8, i64 }, ptr %at, align {0}
        %second = extractvalue {{ i8, i64 } %both, 1
        store i64 %second, ptr %out
        ret void
      })",
                                   Alignment));
  };
  EXPECT_THAT(Optimized("2"),
              testing::ContainsRegex("load i64, ptr [^,]*, align 2"));
  EXPECT_THAT(Optimized("8"),
              testing::ContainsRegex("load i64, ptr [^,]*, align 8"));
}

TEST(Optimizer, OnlyAnUnpaddedLaneIsLoadedAlone) {
  auto Optimized = [](const char *Lane) {
    return optimized(llvm::formatv(R"(
      define ptx_kernel void @k(ptr %in, ptr %out, i32 noundef %any) {{
        %both = load <2 x {0}>, ptr %in
        %i = and i32 %any, 1
        %lane = extractelement <2 x {0}> %both, i32 %i
        store {0} %lane, ptr %out
        ret void
      })",
                                   Lane));
  };
  EXPECT_THAT(Optimized("i24"), HasSubstr("load <2 x i24>"));
  EXPECT_THAT(Optimized("i32"), HasSubstr("load i32"));
}

TEST(Optimizer, FoldsReflectionForTheRealCpu) {
  EXPECT_THAT(compileIR(R"(
    @arch = private constant [12 x i8] c"__CUDA_ARCH\00"
    declare i32 @__nvvm_reflect(ptr)
    define i32 @f() {
      %sm = call i32 @__nvvm_reflect(ptr @arch)
      ret i32 %sm
    })",
                        {"-S", "-mcpu=sm_86", "-passes=optimize<O3>"})
                  .Output,
              HasSubstr("ret i32 860"));
}

static std::string flagInAByte(const std::string &Volatile) {
  return calling(R"(
    define internal i32 @f(i32 %x) {
      %slot = alloca i8
      %flag = icmp ugt i32 %x, 1
      store i1 %flag, ptr %slot
      %byte = load )" +
                 Volatile + R"( i8, ptr %slot
      %bit = and i8 %byte, 1
      %v = zext i8 %bit to i32
      ret i32 %v
    })");
}

TEST(WidenSlots, AFlagThatIsReadAsAByteLeavesMemory) {
  EXPECT_THAT(optimized(flagInAByte("")), Not(HasSubstr("alloca")));
}

TEST(WidenSlots, NotBesideAVolatileAccess) {
  EXPECT_THAT(optimized(flagInAByte("volatile")), HasSubstr("store i1"));
}
