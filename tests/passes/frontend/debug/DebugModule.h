#ifndef NVPTX_OPT_TESTS_PASSES_FRONTEND_DEBUG_DEBUGMODULE_H
#define NVPTX_OPT_TESTS_PASSES_FRONTEND_DEBUG_DEBUGMODULE_H

#include <string>

namespace nvptxopt::test {

/// Debug info for a test's own IR to build on: a unit !0 with these fields, a
/// file !1, a subprogram !2 for `k`, a location !3 in it, and the type int !4.
inline std::string debugUnit(const std::string &Fields) {
  return "!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: "
         "!1, " +
         Fields + R"()
    !1 = !DIFile(filename: "k.cu", directory: ".")
    !2 = distinct !DISubprogram(name: "k", scope: !0, file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
    !3 = !DILocation(line: 2, scope: !2)
    !4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
    !5 = !DISubroutineType(types: !{null})
    !6 = !{i32 2, !"Debug Info Version", i32 3}
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!6}
  )";
}

} // namespace nvptxopt::test

#endif
