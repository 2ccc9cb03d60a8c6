#include "passes/Registry.h"
#include "tests/support/Tool.h"

using namespace nvptxopt;
using namespace nvptxopt::test;
using testing::HasSubstr;

static ToolResult printed(const std::string &Pipeline) {
  return compileIR("", {"-passes=" + Pipeline, "-print-pipeline-passes"});
}

TEST(Registry, EveryPassIsKnownByItsName) {
  for (const RegisteredPass &Pass : registeredPasses())
    EXPECT_THAT(printed(Pass.Name.str()).Output, HasSubstr(Pass.Name.str()));
}

TEST(Registry, TakesOnlyTheListedParameters) {
  for (std::string Text : {"link-libraries<no-inline;source>", "optimize<Oz>"})
    EXPECT_EQ(printed(Text).Output, Text + "\n");
  for (const char *Text : {"no-such-pass", "lower-math<early>", "optimize<O4>",
                           "optimize<O1;O2>", "link-libraries<source"})
    EXPECT_EQ(printed(Text).Status, 2) << Text;
}

TEST(Registry, RemarksOfAGroupAnswerToBothNames) {
  for (std::string Name : {"normalize-abi", "widen-odd-parameters"})
    EXPECT_THAT(compileIR("define ptx_kernel void @k(i24 %x) { ret void }",
                          {"-disable-output", "-pass-remarks=" + Name})
                    .Messages,
                HasSubstr("odd width"));
}
