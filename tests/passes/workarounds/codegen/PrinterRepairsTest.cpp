#include "passes/workarounds/codegen/PrinterFaults.h"
#include "tests/support/Cubin.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

namespace {

std::string repaired(const std::string &Ptx) {
  nvptxopt::ptx::Edits Changes(Ptx);
  nvptxopt::respellNegativeOffsets(nvptxopt::ptx::Module(Ptx), Changes);
  return Changes.apply();
}

TEST(PrinterRepairs, AnAtomicLoadOfReadOnlyMemoryStaysCoherent) {
  auto Ptx = [](const std::string &Load) {
    return ptxFor("define ptx_kernel void @k(ptr noalias readonly %in, ptr "
                  "%out) {\n%v = " +
                  Load + ", align 4\nstore i32 %v, ptr %out\nret void }");
  };
  EXPECT_THAT(Ptx("load atomic i32, ptr %in monotonic"),
              HasSubstr("ld.relaxed.sys.global"));
  EXPECT_THAT(ptxFor(R"(
    @table = addrspace(1) constant [2 x i32] [i32 1, i32 2]
    define ptx_kernel void @k(ptr %out, ptr addrspace(1) %in, i64 %i) {
      %p = getelementptr i32, ptr addrspace(1) @table, i64 %i
      %a = load atomic i32, ptr addrspace(1) %p monotonic, align 4
      %b = load atomic i32, ptr addrspace(1) %in monotonic, align 4, !invariant.load !{}
      %v = add i32 %a, %b
      store i32 %v, ptr %out
      ret void
    })"),
              Not(HasSubstr("ld.global.nc")));
  EXPECT_THAT(Ptx("load i32, ptr %in"), HasSubstr("ld.global.nc"));
}

TEST(PrinterRepairs, VariableHoldsItsOwnAddress) {
  REQUIRE_CUDA_TOOLKIT();
  CubinVariable Ring = variablesInCubin(ptxFor(R"(
    @ring = addrspace(1) global {ptr, i64} {ptr addrspacecast (ptr addrspace(1) @ring to ptr), i64 7}
    define ptx_kernel void @k(ptr %o) {
      %v = load ptr, ptr addrspace(1) @ring
      store ptr %v, ptr %o
      ret void
    })"))["ring"];
  EXPECT_THAT(Ring.Addresses, ElementsAre(Pair(0, "ring")));
  EXPECT_EQ(Ring.Bytes.at(8), 7);
}

TEST(PrinterRepairs, CyclesOfEveryKindOfVariable) {
  REQUIRE_CUDA_TOOLKIT();
  auto Cubin = variablesInCubin(ptxFor(R"(
    @a = weak global [2 x ptr] [ptr @b, ptr addrspacecast (ptr addrspace(4) @c to ptr)]
    @b = global ptr getelementptr (i8, ptr @a, i64 8)
    @c = addrspace(4) constant <{i8, ptr, ptr}> <{i8 1, ptr addrspacecast (ptr addrspace(4) @c to ptr), ptr @a}>
    @m = addrspace(1) global ptr addrspace(1) @m
    !nvvm.annotations = !{!0}
    !0 = !{ptr addrspace(1) @m, !"managed", i32 1})",
                                       {"-mcpu=sm_90"}));
  EXPECT_THAT(Cubin["a"].Addresses, ElementsAre(Pair(0, "b"), Pair(8, "c")));
  EXPECT_THAT(Cubin["b"].Addresses, ElementsAre(Pair(0, "a+8")));
  EXPECT_EQ(Cubin["c"].Addresses[1], "c");
  EXPECT_EQ(Cubin["c"].Addresses[9], "a");
  EXPECT_THAT(Cubin["m"].Addresses, ElementsAre(Pair(0, "m")));
}

TEST(PrinterRepairs, LocalCycleGetsANameOfItsModule) {
  REQUIRE_CUDA_TOOLKIT();
  auto NameIn = [](const std::string &Function) {
    auto Cubin = variablesInCubin(
        ptxFor("@list = private global ptr @list\ndefine ptr @" + Function +
               "() { ret ptr @list }"));
    EXPECT_EQ(Cubin.size(), 1U);
    return Cubin.empty() ? "" : Cubin.begin()->second.Addresses[0];
  };
  EXPECT_THAT(NameIn("f"), testing::StartsWith("list$"));
  EXPECT_EQ(NameIn("f"), NameIn("f"));
  EXPECT_NE(NameIn("f"), NameIn("g"));
}

TEST(PrinterRepairs, LongChainOfVariablesIsSorted) {
  constexpr int Length = 5000;
  std::string IR = "@n" + std::to_string(Length) + " = global i8 0\n";
  for (int I = 0; I < Length; ++I)
    IR += "@n" + std::to_string(I) + " = global ptr @n" +
          std::to_string(I + 1) + "\n";
  std::string Ptx = ptxFor(IR);
  ASSERT_THAT(Ptx, HasSubstr(" n0 = "));
  EXPECT_LT(Ptx.find(" n1 = "), Ptx.find(" n0 = "));
  EXPECT_THAT(Ptx, Not(HasSubstr(".extern")));
}

TEST(PrinterRepairs, LargeLoadStaysBeforeALaterWrite) {
  std::string Ptx = ptxFor(R"(
    define ptx_kernel void @k(ptr %a, ptr %b) {
      %v = load <32 x i32>, ptr %a, align 16, !noundef !{}
      %same = or <32 x i32> %v, zeroinitializer
      store i32 99, ptr %a
      store <32 x i32> %same, ptr %b, align 16
      ret void
    })");
  ASSERT_THAT(Ptx, HasSubstr(", 99;"));
  EXPECT_LT(Ptx.rfind("ld.global"), Ptx.find(", 99;"));
  EXPECT_THAT(Ptx, Not(ContainsRegex("\\.b8")));
}

TEST(PrinterRepairs, RespellsOnlyNegativeOffsets) {
  EXPECT_EQ(repaired(".global .u64 x[3] = {a-4, generic(b1)-8, -1};\n"
                     ".weak .const .u8 y[1] = {0xFF(a-1)};\n"),
            ".global .u64 x[3] = {a+-4, generic(b1)+-8, -1};\n"
            ".weak .const .u8 y[1] = {0xFF(a+-1)};\n");
  const std::string Fine = ".global .u32 x = -1;\n.global .f32 y = 1e-4;\n"
                           ".global .u64 z = a+-4;\n// a = b-4\n";
  EXPECT_EQ(repaired(Fine), Fine);
}

TEST(PrinterRepairs, NonAsciiCommentInInlineAssemblyAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Ptx = ptxFor(R"(
    define ptx_kernel void @k() {
      call void asm sideeffect "membar.gl; // gr\C3\B6\C3\9Fe", ""()
      ret void
    })");
  EXPECT_THAT(Ptx, HasSubstr("membar.gl;"));
  EXPECT_TRUE(assembles(Ptx));
}

TEST(PrinterRepairs, AssemblyStaysAsWritten) {
  std::string Ptx = ptxFor(R"(
    module asm "// end inline asm"
    module asm ".global .u64 mine = ring-4; // a / b ring.$forward ${:comment}"
    module asm ".func f() { setp.lt.ftz.bf16 p, a, b; }"
    @ring = addrspace(1) global ptr addrspace(1) @ring
    define ptx_kernel void @k() {
      call void asm sideeffect "{\0A\09// end inline asm\0Aadd.ftz.f16 a, a, a; /* / */", ""()
      call void asm sideeffect "${:comment} end inline asm $${:comment}\0Amul.ftz.f16 a, a, a; }}/", ""()
      ret void
    })",
                           {"--ftz"});
  for (const char *Written :
       {"// end inline asm\n.global .u64 mine = ring-4; "
        "// a / b ring.$forward ${:comment}\n"
        ".func f() { setp.lt.ftz.bf16 p, a, b; }\n",
        "{\n\t// end inline asm\nadd.ftz.f16 a, a, a; /* / */\n",
        "// end inline asm ${:comment}\nmul.ftz.f16 a, a, a; }}/\n"})
    EXPECT_THAT(Ptx, HasSubstr(Written));
}

TEST(PrinterRepairs, TextFromDebugInformationStaysText) {
  REQUIRE_CUDA_TOOLKIT();
  for (std::string Kind : {"DebugDirectivesOnly", "FullDebug"}) {
    std::string Ptx = ptxFor(R"(
      define ptx_kernel void @k(ptr %o, i32 %v) !dbg !4 {
        #dbg_value(i32 %v, !8, !DIExpression(), !7)
        #dbg_label(!9, !7)
        store i32 %v, ptr %o, !dbg !7
        ret void, !dbg !6
      }
      !llvm.dbg.cu = !{!0}
      !llvm.module.flags = !{!2}
      !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: )" +
                                 Kind + R"()
      !1 = !DIFile(filename: "a\22b\0Atrap;\01\0D\FF\5C", directory: "\5C\22d\0A")
      !2 = !{i32 2, !"Debug Info Version", i32 3}
      !3 = !DISubroutineType(types: !{})
      !4 = distinct !DISubprogram(name: "k\0Atrap;", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
      !5 = distinct !DISubprogram(name: "f\0Atrap;", linkageName: "\22\0Atrap;", file: !10, type: !3, unit: !0, spFlags: DISPFlagDefinition)
      !6 = !DILocation(line: 2, scope: !4)
      !7 = !DILocation(line: 3, scope: !5, inlinedAt: !6)
      !8 = !DILocalVariable(name: "v\0Atrap;\01", scope: !5, type: !11)
      !9 = !DILabel(name: "l\0Atrap;", scope: !5, file: !10, line: 1)
      !10 = !DIFile(filename: "h\0Atrap;", directory: "")
      !11 = !DIBasicType(name: "i\0Atrap;", size: 32, encoding: DW_ATE_signed))",
                             {"-O0"});
    EXPECT_THAT(Ptx, HasSubstr(R"(\\\042d\n/a\042b\ntrap;)"));
    EXPECT_THAT(Ptx, Not(ContainsRegex("\n[ \t]*trap;")));
    EXPECT_TRUE(assembles(Ptx));
  }
}

} // namespace
