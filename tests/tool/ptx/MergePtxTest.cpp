#include "tool/ptx/MergePtx.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

using nvptxopt::mergePtx;

namespace {

const std::string Header = ".version 8.0\n.target sm_90\n.address_size 64\n";

std::string assembly(const std::string &Text) {
  return "// begin inline asm\n" + Text + "\n// end inline asm\n";
}

TEST(MergePtx, RenumbersEachFileAndDeclaresOnce) {
  std::string Untouched = assembly("} .local .b8 x;\n{\n");
  EXPECT_EQ(mergePtx({Header + ".global .u32 v;\n.func f {\n.loc 1 2 1\n}\n"
                               ".file 1 \"a\"\n",
                      Header + ".global .u32 v;\n.func g {\n" + Untouched +
                          ".loc 1 2 1, function_name $L, inlined_at 2 1 2\n}\n"
                          ".file 1 \"b\"\n.file 2 \"a\"\n"}),
            Header +
                "\n.global .u32 v;\n.func f {\n.loc 1 2 1\n}\n.func g {\n" +
                Untouched +
                ".loc 2 2 1, function_name $L, inlined_at 1 1 2\n}\n"
                "\t.file\t1 \"a\"\n\t.file\t2 \"b\"\n");
}

TEST(MergePtx, RefusesWhatItDoesNotKnow) {
  std::string Plain = Header + ".func f {\n}\n";
  ASSERT_TRUE(mergePtx({Plain, Header + ".func g {\n}\n"}));
  for (const std::string &Odd :
       {Plain, Header + ".frob;\n", Header + ".alias g, f;\n",
        Header + ".func g {\n}\n.global .u32 late;\n",
        Header + ".section .debug_str { .b8 0 }\n",
        Header + ".func g {\n.loc 2 1 1\n}\n.file 1 \"a\"\n",
        Header + ".func g {\n" + assembly(".loc 1 1 1") + "}\n",
        std::string(".version 8.1\n.target sm_90\n.address_size 64\n")})
    EXPECT_FALSE(mergePtx({Plain, Odd})) << Odd;
}

} // namespace
