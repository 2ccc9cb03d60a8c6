#include "tests/support/Executor.h"

#include "llvm/ADT/StringExtras.h"

using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// `k` calls `middle` twice, which calls `inner`, and has no code of its own.
static std::string nested(const std::string &Kind = "LineTablesOnly") {
  return R"(
  define ptx_kernel void @k(ptr %p) !dbg !10 {
    store volatile i32 1, ptr %p, !dbg !DILocation(line: 7, column: 12, scope: !12, inlinedAt: !22)
    store volatile i32 2, ptr %p, !dbg !DILocation(line: 8, column: 12, scope: !12, inlinedAt: !22)
    store volatile i32 3, ptr %p, !dbg !DILocation(line: 7, column: 12, scope: !12, inlinedAt: !23)
    ret void, !dbg !DILocation(line: 23, column: 40000, scope: !10)
  }
  !llvm.dbg.cu = !{!0}
  !llvm.module.flags = !{!4}
  !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: )" +
         Kind + R"()
  !1 = !DIFile(filename: "k.cu", directory: "/src")
  !2 = !DIFile(filename: "mid\22dle.h", directory: "/src")
  !3 = !DIFile(filename: "/inner.h", directory: "/src")
  !4 = !{i32 2, !"Debug Info Version", i32 3}
  !5 = !DISubroutineType(types: !{})
  !10 = distinct !DISubprogram(name: "k", file: !1, line: 20, type: !5, unit: !0, spFlags: DISPFlagDefinition)
  !11 = distinct !DISubprogram(name: "m", file: !2, line: 14, type: !5, unit: !0, spFlags: DISPFlagDefinition)
  !12 = distinct !DISubprogram(name: "i", file: !3, line: 6, type: !5, unit: !0, spFlags: DISPFlagDefinition)
  !20 = distinct !DILocation(line: 21, column: 3, scope: !10)
  !21 = distinct !DILocation(line: 22, column: 3, scope: !10)
  !22 = distinct !DILocation(line: 15, column: 5, scope: !11, inlinedAt: !20)
  !23 = distinct !DILocation(line: 15, column: 5, scope: !11, inlinedAt: !21))";
}

static std::vector<std::string> directivesIn(llvm::StringRef Ptx) {
  std::vector<std::string> Found;
  for (llvm::StringRef Line : llvm::split(Ptx, '\n'))
    if (Line.consume_front("\t.loc\t") && !Line.ends_with(" 0"))
      Found.push_back(Line.str());
  return Found;
}

TEST(InlinedLines, NameEachCallerBeforeItsCallee) {
  std::string Ptx = ptxFor(nested());
  std::string Middle = "3 15 5, function_name $L__inlined0, inlined_at ";
  std::string InInner = " 12, function_name $L__inlined1, inlined_at 3 15 5";
  EXPECT_THAT(directivesIn(Ptx),
              ElementsAre("1 21 3", Middle + "1 21 3", "2 7" + InInner,
                          "2 8" + InInner, "1 22 3", Middle + "1 22 3",
                          "2 7" + InInner, "1 23 40000"));
  EXPECT_THAT(Ptx, HasSubstr("3 \"/src/mid\\042dle.h\""));
  EXPECT_THAT(Ptx, HasSubstr("$L__inlined0:\n.b8 109,0\n"));
  EXPECT_THAT(Ptx, HasSubstr(".version 7.2\n.target sm_75\n"));
  EXPECT_THAT(runPtxKernel(Ptx).buffer<int>(0, 1), ElementsAre(3));
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(Ptx));
}

TEST(InlinedLines, StayOutOfOldPtxAndFullDebugInfo) {
  for (const std::string &Ptx :
       {ptxFor(nested(), {"-mattr=+ptx71"}), ptxFor(nested("FullDebug"))}) {
    EXPECT_THAT(Ptx, HasSubstr(".loc\t2 7 12\n"));
    EXPECT_THAT(Ptx, Not(HasSubstr("inlined_at")));
  }
}
