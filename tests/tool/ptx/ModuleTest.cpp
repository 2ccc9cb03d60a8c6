#include "tool/ptx/Edits.h"
#include "tool/ptx/Statements.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <random>

using namespace nvptxopt::ptx;
using testing::ElementsAre;

namespace {

std::vector<std::string> tokensOf(llvm::StringRef Text,
                                  Assembly Mode = Assembly::Read) {
  std::vector<std::string> Found;
  for (Lexer Tokens(Text, Mode); !Tokens.atEnd();)
    Found.emplace_back(Tokens.take());
  return Found;
}

std::vector<std::string> statementsOf(const Module &M) {
  std::vector<std::string> Found;
  for (const Function &F : M.Functions)
    forEachStatement(M, F,
                     [&](const Statement &S) { Found.emplace_back(S.Name); });
  return Found;
}

constexpr llvm::StringLiteral Sample = R"(
.version 8.0
.target sm_90, debug
.address_size 64
.extern .func (.param .b32 r) ext(.param .align 16 .b8 p[32]);
.weak .global .attribute(.managed) .align 8 .u64 a[2][3] = {{1, 2}, {generic(b)+4}}, b;
.global .samplerref s = {filter_mode = linear, addr_mode_0 = wrap};
.visible .entry k(.param .u64 .ptr .global .align 1 p, .param .texref t)
.maxntid 32, 2 .pragma "nounroll";
{
  .reg .pred %p<2>; // }
  .loc 1 2 3, function_name $L__s+4, inlined_at 2 5 6
again: @!%p1 ld.shared::cta.v2.u32 {%r1, %r2}, [x+-4]; /* { */
  { ret; }
}
.alias other, ext;
.file 1 "a{\"b.c"
.section .debug_str { $L__s: .b8 0 }
)";

TEST(PtxModel, Tokens) {
  EXPECT_THAT(
      tokensOf("a.b::c: 1e-4 0x1e-4 /* x */ \"//\" // y\n%r1"),
      ElementsAre("a.b::c", ":", "1e-4", "0x1e", "-", "4", "\"//\"", "%r1"));
  std::string Inline = "// begin inline asm\n} {{\n// end inline asm";
  EXPECT_THAT(tokensOf(Inline + "\nx", Assembly::Opaque),
              ElementsAre(Inline, "x"));
  EXPECT_THAT(tokensOf(Inline), ElementsAre("}", "{", "{"));
}

TEST(PtxModel, FileScope) {
  Module M(Sample);
  std::vector<Item::KindType> Kinds;
  Kinds.reserve(M.Items.size());
  for (const Item &Each : M.Items)
    Kinds.push_back(Each.Kind);
  EXPECT_THAT(Kinds, ElementsAre(Item::Header, Item::Header, Item::Header,
                                 Item::Prototype, Item::Variables,
                                 Item::Variables, Item::Definition, Item::Alias,
                                 Item::File, Item::Section));
  EXPECT_EQ(M.Cpu, "sm_90");
  EXPECT_TRUE(M.IsDebug);
  ASSERT_EQ(M.Variables.size(), 3U);
  EXPECT_EQ(M.Variables[0].Size, 48U);
  EXPECT_EQ(M.Variables[0].Initializer, "{{1, 2}, {generic(b)+4}}");
  EXPECT_EQ(M.Variables[1].Name, "b");
  EXPECT_EQ(M.Variables[1].Link, Linkage::Weak);
  EXPECT_EQ(M.Variables[2].Space, ".samplerref");
  EXPECT_EQ(M.Functions[0].Parameters.at(0).Alignment, 16U);
  EXPECT_EQ(M.Functions[1].Parameters.at(0).Alignment, 8U);
  EXPECT_EQ(M.Functions[1].Parameters.at(0).Space, ".param");
  EXPECT_THAT(M.Functions[1].Directives,
              ElementsAre(testing::Pair("maxntid", ElementsAre(32, 2))));
  EXPECT_EQ(M.Files.at(0).Path, R"("a{\"b.c")");
}

TEST(PtxModel, Statements) {
  Module M(Sample);
  EXPECT_THAT(statementsOf(M),
              ElementsAre(".reg", ".loc", "again", "ld.shared::cta.v2.u32", "{",
                          "ret", "}"));
  Edits Changes(Sample);
  forEachStatement(M, M.Functions[1], [&](const Statement &S) {
    if (S.Name == ".loc")
      for (llvm::StringRef Number : S.fileNumbers())
        Changes.replace(Number, "77");
  });
  std::string Expected = Sample.str();
  Expected.replace(Expected.find(".loc 1"), 6, ".loc 77");
  Expected.replace(Expected.find("_at 2"), 5, "_at 77");
  EXPECT_EQ(Changes.apply(), Expected);
  EXPECT_TRUE(hasLineTable(M));
  EXPECT_FALSE(hasLineTable(Module(".file 1 \"a\"\n.func f { // .loc 1\n}")));
}

TEST(PtxModel, ItemsOfDamagedTextStayInOrder) {
  for (int Seed = 0; Seed < 500; ++Seed) {
    std::mt19937 Random(Seed);
    std::string Text = Sample.take_front(Random() % Sample.size() + 1).str();
    for (int Damage = 0; Damage < 4; ++Damage)
      Text[Random() % Text.size()] = Sample[Random() % Sample.size()];
    Module M(Text);
    statementsOf(M);
    const char *End = Text.data();
    for (const Item &Each : M.Items) {
      ASSERT_LE(End, Each.Text.begin()) << Text;
      End = Each.Text.end();
    }
    ASSERT_LE(End, M.Text.end()) << Text;
  }
}

} // namespace
