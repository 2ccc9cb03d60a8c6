#include "tests/passes/link/reader/LoadFixture.h"

using namespace testing;

namespace nvptxopt::test {
namespace {

using LinkInputs = LoadFixture;

const std::string Caller = R"(
  declare void @body()
  define ptx_kernel void @k() {
    call void @body()
    ret void
  })";
const std::string Body = "define linkonce_odr void @body() { ret void }";

std::string flag(int Behavior, const std::string &Key, int Value) {
  return "!llvm.module.flags = !{!0}\n!0 = !{i32 " + std::to_string(Behavior) +
         ", !\"" + Key + "\", i32 " + std::to_string(Value) + "}";
}

TEST_F(LinkInputs, DiscardableDefinitionsSurviveInAnyOrder) {
  Files Inputs = {Caller, Body,
                  "define internal ptx_kernel void @hidden() { ret void }\n"
                  "@table = linkonce_odr addrspace(1) global i32 1"};
  std::sort(Inputs.begin(), Inputs.end());
  do
    EXPECT_THAT(load(Inputs),
                AllOf(HasSubstr("define linkonce_odr void @body"),
                      HasSubstr("define internal ptx_kernel void @hidden"),
                      HasSubstr("@table = linkonce_odr"),
                      Not(HasSubstr("anchor"))));
  while (std::next_permutation(Inputs.begin(), Inputs.end()));
}

TEST_F(LinkInputs, EveryDuplicateIsReportedWithBothFiles) {
  std::string Twice =
      "define void @_Z1fi(i32 %x) { ret void }\n@g = global i8 0";
  EXPECT_THAT(
      refusal({"declare void @_Z1fi(i32)", Twice, bitcodeOf(Twice)}),
      AllOf(HasSubstr("symbol 'f(int)': defined in both 'b.ll' and 'c.ll'"),
            HasSubstr("symbol 'g'")));
  EXPECT_EQ(refusal({Body, Body, "define void @body() { ret void }"}), "");
}

TEST_F(LinkInputs, FunctionAgainstVariable) {
  EXPECT_THAT(refusal({"@body = global i8 0", Caller}),
              HasSubstr("a function in 'b.ll' but a variable in 'a.ll'"));
}

TEST_F(LinkInputs, VersionFlagsTakeTheHighest) {
  EXPECT_THAT(load({flag(2, "Dwarf Version", 2), flag(7, "Dwarf Version", 4)}),
              HasSubstr("\"Dwarf Version\", i32 4"));
  EXPECT_THAT(load({flag(1, "same", 5), flag(2, "same", 5)}),
              HasSubstr("\"same\", i32 5"));
  EXPECT_EQ(Warnings, "");
}

TEST_F(LinkInputs, DenormalsAreKeptIfAnyInputKeepsThem) {
  const std::string Key = "nvvm-reflect-ftz";
  EXPECT_THAT(load({flag(4, Key, 1), flag(4, Key, 0), flag(4, Key, 1)}),
              HasSubstr(Key + "\", i32 0"));
  EXPECT_THAT(Warnings, HasSubstr("is 1 in 'a.ll' but 0 in 'b.ll'"));
}

TEST_F(LinkInputs, OtherConflictsNameBothFiles) {
  EXPECT_THAT(
      refusal({Body, flag(1, "wchar_size", 4), flag(1, "wchar_size", 2)}),
      HasSubstr("'wchar_size' is 4 in 'b.ll' but 2 in 'c.ll'"));
}

TEST_F(LinkInputs, EachInputIsSeenAloneFirst) {
  std::vector<std::string> Seen;
  Options.BeforeLinking = [&](llvm::Module &M) {
    Seen.push_back(M.getModuleIdentifier());
  };
  load({Body});
  EXPECT_THAT(Seen, IsEmpty());
  load({Caller, Body});
  EXPECT_THAT(Seen, ElementsAre("a.ll", "b.ll"));
}

TEST_F(LinkInputs, Archives) {
  TempDir Folder;
  auto Archive = [&](const std::string &Name, Arguments Members,
                     const std::string &Mode = "rc") {
    Members.insert(Members.begin(), {Mode, Folder.path(Name)});
    EXPECT_EQ(runProgram(llvmTool("llvm-ar"), Members).Status, 0);
    return Folder.path(Name);
  };
  std::string K = Folder.write("k.bc", bitcodeOf(Caller));
  Arguments Members = {Folder.write("body.bc", bitcodeOf(Body)),
                       Folder.write("lib.rmeta", "rust"), K};
  for (const std::string &Path :
       {Archive("full.a", Members), Archive("thin.a", Members, "rcT")})
    EXPECT_THAT(runTool({Path, "-passes=", "-S"}).Output,
                AllOf(HasSubstr("define linkonce_odr void @body"),
                      HasSubstr("define ptx_kernel void @k")));

  std::string Full = readFile(Folder.path("full.a"));
  EXPECT_THAT(refusal({Caller, Full}), HasSubstr("'a.ll' and 'b.ll(k.bc)'"));
  EXPECT_THAT(refusal({Full.substr(0, Full.size() - 99)}), HasSubstr("a.ll"));
  EXPECT_THAT(refusal({readFile(
                  Archive("ptx.a", {Folder.write("k.ptx", ".version")}))}),
              AllOf(HasSubstr("a.ll(k.ptx)"), HasSubstr("is PTX")));
  EXPECT_THAT(refusal({"!<arch>\n"}), HasSubstr("empty"));
}

} // namespace
} // namespace nvptxopt::test
