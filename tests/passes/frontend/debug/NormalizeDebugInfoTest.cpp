#include "tests/passes/frontend/debug/DebugModule.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace testing;

namespace nvptxopt::test {
namespace {

class NormalizeDebugInfo : public PassFixture {
protected:
  NormalizeDebugInfo() : PassFixture("normalize-debug-info") {}
};

const std::string Lines = R"(
  define ptx_kernel void @k(ptr %p) !dbg !2 {
    store i32 1, ptr %p, !dbg !3
    ret void, !dbg !3
  }
)";

const std::string Full =
    debugUnit("emissionKind: FullDebug, globals: !{!10}") + R"(
  @g = addrspace(1) global i32 0, !dbg !10
  define ptx_kernel void @k(i32 %v) !dbg !2 {
      #dbg_value(i32 %v, !12, !DIExpression(), !3)
    store i32 %v, ptr addrspace(1) @g, !dbg !3
    ret void, !dbg !3
  }
  !10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
  !11 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, type: !4)
  !12 = !DILocalVariable(name: "v", arg: 1, scope: !2, file: !1, type: !4)
)";

const auto LinesWithoutDebugMode =
    AllOf(ContainsRegex(R"(\.loc\s+1 2 )"), Not(HasSubstr(", debug")));

TEST_F(NormalizeDebugInfo, LineTablesBecomeDirectives) {
  std::string IR = debugUnit("emissionKind: LineTablesOnly") + Lines;
  EXPECT_THAT(run(IR).After, AllOf(HasSubstr("DebugDirectivesOnly"),
                                   Not(HasSubstr("LineTablesOnly"))));
  EXPECT_THAT(ptxFor(IR), LinesWithoutDebugMode);
  EXPECT_THAT(ptxFor(IR, {"-O2", "-g"}), LinesWithoutDebugMode);
}

TEST_F(NormalizeDebugInfo, OptimisingKeepsOnlyLines) {
  Pipeline = "normalize-debug-info<lines-only>";
  EXPECT_THAT(run(Full).After,
              AllOf(HasSubstr("DILocation(line: 2"), Not(HasSubstr("Variable")),
                    Not(HasSubstr("DIBasicType")), Not(HasSubstr("#dbg"))));
  EXPECT_THAT(ptxFor(Full, {"-O1"}), LinesWithoutDebugMode);
  EXPECT_THAT(ptxFor(Full, {"-O1", "-g"}), HasSubstr(".debug_info"));
}

TEST_F(NormalizeDebugInfo, OtherwiseNothingChanges) {
  expectUntouched(Full);
  Pipeline = "normalize-debug-info<lines-only>";
  expectUntouched(debugUnit("emissionKind: DebugDirectivesOnly") + Lines);
}

const std::string SecondUnit = R"(
  define void @f() !dbg !21 { ret void, !dbg !DILocation(line: 7, scope: !21) }
  !llvm.dbg.cu = !{!20}
  !21 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !20)
  !20 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: )";

TEST_F(NormalizeDebugInfo, SeveralUnitsLoseTheirNameTables) {
  expectRewrite(Full + SecondUnit + R"(FullDebug)
    ; CHECK-COUNT-2: emissionKind: FullDebug{{.*}}nameTableKind: None
    ; CHECK-NOT: DICompileUnit)");
}

TEST_F(NormalizeDebugInfo, AnyMixOfUnitsAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  for (const char *Kind :
       {"FullDebug)", "LineTablesOnly)", "DebugDirectivesOnly)", "NoDebug)"})
    for (const char *Level : {"-O0", "-O2"})
      EXPECT_TRUE(
          assembles(ptxFor(Full + SecondUnit + Kind, {Level, "-mattr=+ptx80"})))
          << Kind << Level;
}

} // namespace
} // namespace nvptxopt::test
