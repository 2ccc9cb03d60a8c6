#include "passes/link/reader/Nesting.h"
#include "passes/workarounds/Hooks.h"
#include "tests/passes/link/reader/LoadFixture.h"

#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace testing;

namespace nvptxopt::test {
namespace {

using BadInput = LoadFixture;
using namespace std::string_literals;

const std::string Kernel = "define ptx_kernel void @k(ptr %p) {\n"
                           "  ret void ; done\n"
                           "}\n";

std::string repeat(const std::string &Text, unsigned Times) {
  std::string Result;
  while (Times--)
    Result += Text;
  return Result;
}

TEST_F(BadInput, ByteOrderMarkAndCrlfChangeNothing) {
  std::string Windows = "\xEF\xBB\xBF";
  for (char C : Kernel)
    Windows += C == '\n' ? "\r\n" : std::string(1, C);
  EXPECT_EQ(load({Windows}), load({Kernel}));
}

TEST_F(BadInput, SaysWhatElseAFileIs) {
  std::string Object = "\177ELF\2\1\1"s + std::string(57, '\0');
  Object[16] = 1;
  std::string Cubin = Object;
  Cubin[18] = '\xBE';
  const std::pair<std::string, const char *> Cases[] = {
      {"", "empty"},
      {"\xEF\xBB\xBF", "empty"},
      {"\xFF\xFE;\0"s, "UTF-16"},
      {"d\0e\0f\0"s, "UTF-16"},
      {"\0d\0e\0f"s, "UTF-16"},
      {"//\n// Generated\n\n.version 7.0\n", "PTX"},
      {Object, "is an object file"},
      {Cubin, "cubin"},
      {std::string(100, '\0'), "binary data"},
      {"#include <cuda.h>\n", "source code"}};
  for (const auto &[Content, Kind] : Cases)
    EXPECT_THAT(refusal({Content}), AllOf(HasSubstr("a.ll"), HasSubstr(Kind)));
  EXPECT_EQ(refusal({"; only a comment\n"}), "");
}

TEST_F(BadInput, SyntaxErrorShowsItsPlace) {
  EXPECT_EQ(refusal({"define void @f() {\n  bogus\n}"}),
            "a.ll:2:3: expected instruction opcode\n  bogus\n  ^");
}

TEST_F(BadInput, TruncatedBitcode) {
  std::string Whole = bitcodeOf(Kernel);
  for (size_t Size = 4; Size < Whole.size() / 2; Size += 37)
    EXPECT_THAT(refusal({Whole.substr(0, Size)}), HasSubstr("truncated"));
}

TEST_F(BadInput, MalformedAnnotationsInText) {
  for (const char *Entry :
       {"", "ptr @k, !\"kernel\"", "ptr @k, !\"maxntidx\", !\"many\"",
        "ptr @k, i32 1, i32 1", "ptr @k, !\"grid_constant\", i32 1",
        "ptr @k, !\"grid_constant\", !{i32 2}", "ptr @g, !\"kernel\", i32 1",
        "ptr @k, !\"align\", i32 3", "ptr @g, !\"texture\", null"})
    EXPECT_THAT(refusal({Kernel + "@g = global i32 0\n" +
                         "!nvvm.annotations = !{!0}\n!0 = !{" + Entry + "}"}),
                HasSubstr("malformed !nvvm.annotations"))
        << Entry;
}

TEST_F(BadInput, MalformedAnnotationsInBitcode) {
  std::string Bytes = bitcodeOf(Kernel, [](Module &M) {
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(M.getContext(),
                                 {ValueAsMetadata::get(M.getFunction("k")),
                                  MDString::get(M.getContext(), "maxnreg")}));
  });
  EXPECT_THAT(refusal({Bytes}), HasSubstr("\"maxnreg\" of 'k'"));
}

std::string withDebugInfo(const std::string &Body, const std::string &Nodes) {
  return "define void @f() !dbg !3 {\n" + Body + R"(
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "f.c", directory: ".")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !0)
  )" + Nodes;
}

TEST_F(BadInput, InvalidModuleWithDebugInfo) {
  std::string IR = withDebugInfo("%a = add i32 %a, 1\nret void", "");
  EXPECT_THAT(refusal({IR}), HasSubstr("invalid IR: Only PHI nodes"));
  // Without this, making the bitcode would abort.
  ScopedLlvmFlag Unverified(LlvmFlag::KeepDebugInfoAsRead, true);
  EXPECT_THAT(refusal({bitcodeOf(IR)}),
              HasSubstr("invalid IR: Only PHI nodes"));
}

TEST_F(BadInput, BrokenDebugInfo) {
  for (const char *Nodes :
       {"!4 = !DILocation(line: 1, scope: !1)",
        "!4 = distinct !DILocation(line: 1, scope: !3, inlinedAt: !4)",
        "!4 = !DILocation(line: 1, scope: !5)\n"
        "!5 = distinct !DILexicalBlock(scope: !6)\n"
        "!6 = distinct !DILexicalBlock(scope: !5)",
        "!4 = !DILocation(line: 1, scope: !3)\n!types = !{!5}\n"
        "!5 = distinct !DIDerivedType(tag: DW_TAG_typedef, baseType: !5)",
        "!4 = !DILocation(line: 1, scope: !3)\n!types = !{!5}\n"
        "!5 = !DICompositeType(tag: DW_TAG_union_type, elements: !{!{}})",
        "!4 = !DILocation(line: 1, scope: !3)\n!globals = !{!5}\n"
        "!5 = !DIGlobalVariableExpression(var: !{}, expr: !DIExpression())"})
    EXPECT_THAT(refusal({withDebugInfo("ret void, !dbg !4", Nodes)}),
                HasSubstr("broken debug info"))
        << Nodes;
}

TEST_F(BadInput, DebugInfoWithoutTypesCompiles) {
  std::string IR = withDebugInfo(R"(
    %slot = alloca i32
      #dbg_declare(ptr %slot, !5, !DIExpression(), !4)
    store volatile i32 1, ptr %slot, !dbg !4
    ret void, !dbg !4)",
                                 R"(
    !4 = !DILocation(line: 1, scope: !3)
    !5 = !DILocalVariable(name: "v", scope: !3))");
  EXPECT_THAT(ptxFor(IR), HasSubstr(".debug_info"));
}

TEST_F(BadInput, TypeMayPointToItself) {
  EXPECT_EQ(refusal({withDebugInfo("ret void", R"(
    !types = !{!4}
    !4 = distinct !DIDerivedType(tag: DW_TAG_typedef, name: "P", baseType: !5)
    !5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4))")}),
            "");
}

TEST_F(BadInput, DebugInfoOfAnotherVersionIsDroppedAsByLlc) {
  std::string IR = withDebugInfo("ret void", "");
  IR.replace(IR.find("i32 3"), 5, "i32 2");
  EXPECT_THAT(load({IR}), Not(HasSubstr("DISubprogram")));
  EXPECT_THAT(Warnings, HasSubstr("invalid version"));
}

TEST_F(BadInput, DeepBrackets) {
  auto Array = [](unsigned Depth) {
    return "\n@g = external global " + repeat("[1 x ", Depth) + "i8" +
           repeat("]", Depth);
  };
  EXPECT_EQ(refusal({Array(MaxNesting)}), "");
  EXPECT_THAT(refusal({Array(MaxNesting + 1)}),
              AllOf(HasSubstr("a.ll:2"), HasSubstr("the limit is 1024")));
  std::string Noise = repeat("([{<", MaxNesting);
  EXPECT_EQ(refusal({"; " + Noise + "\n/* " + Noise + " */ @\"" + Noise +
                     "\" = global i8 0"}),
            "");
}

TEST_F(BadInput, DeepNamedTypes) {
  auto Chain = [](unsigned Depth, const std::string &Suffix) {
    std::string IR = "@g = external global %t0\n";
    for (unsigned I = 1; I < Depth; ++I)
      IR += "%t" + std::to_string(I - 1) + " = type { %t" + std::to_string(I) +
            Suffix + " }\n";
    return IR + "%t" + std::to_string(Depth - 1) + " = type { i8 }";
  };
  EXPECT_EQ(refusal({Chain(MaxNesting, "")}), "");
  EXPECT_EQ(refusal({bitcodeOf(Chain(MaxNesting, ""))}), "");
  std::string Deep = Chain(MaxNesting + 1, "");
  EXPECT_THAT(refusal({Deep}), HasSubstr("types are nested too deeply"));
  EXPECT_THAT(refusal({bitcodeOf(Deep)}), HasSubstr("types are nested"));
  EXPECT_EQ(refusal({Chain(MaxNesting + 1, "*")}), "");
}

TEST_F(BadInput, DeepConstantInBitcode) {
  std::string Bytes = bitcodeOf("@g = global i64 0", [](Module &M) {
    GlobalVariable *G = M.getNamedGlobal("g");
    Constant *Address = ConstantExpr::getPtrToInt(G, G->getValueType());
    Constant *Sum = Address;
    for (unsigned I = 0; I < MaxNesting; ++I)
      Sum = ConstantExpr::getAdd(Sum, Address);
    G->setInitializer(Sum);
  });
  EXPECT_THAT(refusal({Bytes}), HasSubstr("constants are nested too deeply"));
}

TEST_F(BadInput, LongMetadataChain) {
  auto Chain = [](unsigned Length) {
    std::string IR = "!0 = !{}\n";
    for (unsigned I = 1; I < Length; ++I)
      IR += "!" + std::to_string(I) + " = !{!" + std::to_string(I - 1) + "}\n";
    return IR + "!list = !{!" + std::to_string(Length - 1) + "}";
  };
  EXPECT_EQ(refusal({Chain(MaxMetadataChain)}), "");
  std::string Long = Chain(MaxMetadataChain + 1);
  EXPECT_THAT(refusal({Long}), HasSubstr("metadata is nested too deeply"));
  EXPECT_THAT(refusal({bitcodeOf(Long)}), HasSubstr("metadata is nested"));
}

} // namespace
} // namespace nvptxopt::test
