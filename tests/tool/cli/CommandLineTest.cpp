#include "tool/cli/CommandLine.h"
#include "tests/support/Tool.h"
#include "tool/cli/Help.h"
#include "tool/cli/Options.h"

using namespace nvptxopt;
using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;

static Config parse(const Arguments &Args) {
  llvm::Expected<Request> Parsed = parseCommandLine(Args);
  if (Parsed)
    return Parsed->Settings;
  ADD_FAILURE() << llvm::toString(Parsed.takeError());
  return {};
}

static std::string refusal(const Arguments &Args) {
  return llvm::toString(parseCommandLine(Args).takeError());
}

TEST(CommandLine, DefaultsToStandardStreamsAndBitcode) {
  Config Settings = parse({});
  EXPECT_THAT(Settings.Inputs, ElementsAre("-"));
  EXPECT_EQ(Settings.Output, "-");
  EXPECT_EQ(Settings.Emit, OutputKind::Bitcode);
  EXPECT_EQ(Settings.Level, OptLevel::Default);
  EXPECT_FALSE(Settings.Pipeline);
}

TEST(CommandLine, TakesOneOrTwoDashesAndEqualsOrSpace) {
  for (const Arguments &Args : std::vector<Arguments>{{"-mcpu=sm_80"},
                                                      {"--mcpu=sm_80"},
                                                      {"-mcpu", "sm_80"},
                                                      {"--mcpu", "sm_80"}})
    EXPECT_EQ(parse(Args).Cpu, "sm_80") << Args[0];
  for (const Arguments &Args :
       std::vector<Arguments>{{"-j4"}, {"-j", "4"}, {"-j=4"}})
    EXPECT_EQ(parse(Args).Jobs, 4U) << Args[0];
  EXPECT_EQ(parse({"-o", "-"}).Output, "-");
  EXPECT_EQ(parse({"-O1", "--O3"}).Level, OptLevel::O3);
  EXPECT_THAT(parse({"a.ll", "-", "--", "-S"}).Inputs,
              ElementsAre("a.ll", "-", "-S"));
}

TEST(CommandLine, ChoosesTheOutputKind) {
  EXPECT_EQ(parse({"-S"}).Emit, OutputKind::Text);
  EXPECT_EQ(parse({"-o", "a.ll"}).Emit, OutputKind::Text);
  EXPECT_EQ(parse({"-o", "a.ptx"}).Emit, OutputKind::Ptx);
  EXPECT_EQ(parse({"-S", "-o", "a.ptx"}).Emit, OutputKind::Ptx);
  EXPECT_EQ(parse({"-o", "a.cubin"}).Emit, OutputKind::Cubin);
  EXPECT_EQ(parse({"-o", "a.ptx.d/a"}).Emit, OutputKind::Bitcode);
  EXPECT_EQ(parse({"--emit=bc", "-S", "-o", "a.ptx"}).Emit,
            OutputKind::Bitcode);
  EXPECT_EQ(parse({"-disable-output", "-S"}).Emit, OutputKind::None);
}

TEST(CommandLine, WritesNoFormatUnderAnothersName) {
  EXPECT_EQ(parse({"-o", "a.s"}).Emit, OutputKind::Ptx);
  EXPECT_EQ(parse({"-S", "-o", "a.s"}).Emit, OutputKind::Ptx);
  EXPECT_EQ(parse({"-o", "a.fatbin"}).Emit, OutputKind::Fatbin);
  for (const char *Name : {"a.o", "a.OBJ", "liba.so", "a.spv", "a.cu"})
    EXPECT_THAT(refusal({"-o", Name}), HasSubstr("--emit")) << Name;
  EXPECT_EQ(parse({"--emit=bc", "-o", "a.o"}).Emit, OutputKind::Bitcode);
  EXPECT_EQ(parse({"-o", "a.tmp"}).Emit, OutputKind::Bitcode);
}

TEST(CommandLine, CollectsDifferentGpus) {
  EXPECT_EQ(parse({"-arch=compute_80"}).Cpu, "sm_80");
  EXPECT_THAT(
      parse({"-mcpu=sm_80,sm_90", "-arch=sm_80", "-mcpu=sm_86"}).MoreCpus,
      ElementsAre("sm_90", "sm_86"));
  EXPECT_THAT(refusal({"-mcpu=sm_80,sm_90", "--report=r", "-o", "a.fatbin"}),
              HasSubstr("one GPU"));
}

TEST(CommandLine, LeavesTheWrappedCommandUnread) {
  auto Parsed = parseCommandLine({"-O2", "--wrap", "clang", "@args", "--help"});
  ASSERT_TRUE(bool(Parsed));
  EXPECT_THAT(Parsed->Wrapped, ElementsAre("clang", "@args", "--help"));
  EXPECT_THAT(refusal({"--wrap"}), HasSubstr("needs a clang command"));
  EXPECT_THAT(refusal({"--wrap=clang"}), HasSubstr("takes no '='"));
}

TEST(CommandLine, SuggestsInsteadOfGuessing) {
  EXPECT_THAT(refusal({"-ouput", "x"}), HasSubstr("did you mean '--output'?"));
  EXPECT_THAT(refusal({"--reloc"}), HasSubstr("did you mean '--relocatable'?"));
  EXPECT_THAT(refusal({"-mpcu=sm_80"}), HasSubstr("did you mean '-mcpu'?"));
  EXPECT_THAT(refusal({"-print-changed"}), HasSubstr("-mllvm -print-changed"));
  for (const char *Odd : {"-Sg", "-O4", "-=", "--=x", "---", "-j-1", "-*"})
    EXPECT_THAT(refusal({Odd}), HasSubstr("unknown option")) << Odd;
}

TEST(CommandLine, OptionalValueLeavesTheInputAlone) {
  Config Settings = parse({"--report", "a.ll", "--ftz", "b.ll"});
  EXPECT_EQ(Settings.Report, "");
  EXPECT_THAT(Settings.Inputs, ElementsAre("a.ll", "b.ll"));
  EXPECT_EQ(parse({"--report=r.json"}).Report, "r.json");
}

TEST(CommandLine, TakesEmptyAndBooleanValues) {
  Config Settings =
      parse({"-passes=", "a.ll", "-verify-each=false", "--fmad=0"});
  EXPECT_EQ(Settings.Pipeline, "");
  EXPECT_THAT(Settings.Inputs, ElementsAre("a.ll"));
  EXPECT_FALSE(Settings.VerifyEach);
  EXPECT_EQ(Settings.Passes.Math.FuseMultiplyAdd, false);
  EXPECT_EQ(parse({"-passes", ""}).Pipeline, "");
}

TEST(CommandLine, PassesLlvmOptionsOn) {
  EXPECT_THAT(parse({"-mllvm", "-time-passes", "-mllvm", "--diff=1",
                     "-print-after=gvn"})
                  .LlvmArguments,
              ElementsAre("-time-passes", "--diff=1", "-print-after=gvn"));
}

TEST(CommandLine, ReadsLaunchBounds) {
  auto Bounds =
      parse({"--launch-bounds=ns::k:128,2"}).Passes.Annotations.Bounds;
  ASSERT_EQ(Bounds.size(), 1U);
  EXPECT_EQ(Bounds[0].Kernel, "ns::k");
  EXPECT_EQ(Bounds[0].MaxThreads, 128U);
  EXPECT_EQ(Bounds[0].MinBlocks, 2U);
  EXPECT_EQ(Bounds[0].MaxClusterRank, 0U);
}

TEST(CommandLine, NamesWhatABadValueShouldBe) {
  EXPECT_THAT(refusal({"--emit=elf"}), HasSubstr("ll|bc|ptx|cubin"));
  EXPECT_THAT(refusal({"-S=maybe"}), HasSubstr("true|false"));
  EXPECT_THAT(refusal({"-pass-remarks=("}), HasSubstr("REGEX"));
  EXPECT_THAT(refusal({"-mcpu"}), HasSubstr("missing"));
  EXPECT_THAT(refusal({"-", "-"}), HasSubstr("only once"));
  for (const char *Bad :
       {"k", "k:", ":1", "k:1,2,3,4", "k:-1", "k:99999999999"})
    EXPECT_THAT(refusal({"--launch-bounds", Bad}), HasSubstr("NAME:MAX"))
        << Bad;
}

TEST(CommandLine, ReadsResponseFilesAsWindowsSavesThem) {
  TempDir Dir;
  Config Settings =
      parse({"@" + Dir.write("args", "\xEF\xBB\xBF-O2\r\n\"a b.ll\"\r\n")});
  EXPECT_EQ(Settings.Level, OptLevel::O2);
  EXPECT_THAT(Settings.Inputs, ElementsAre("a b.ll"));
}

TEST(Help, FitsOneScreen) {
  std::string Text = helpText(Action::Help);
  EXPECT_LE(llvm::count(Text, '\n'), 24);
  EXPECT_THAT(Text, testing::Not(testing::ContainsRegex("[^\n]{81}")));
}

TEST(Help, EachOptionIsInTheFullHelpCompletionAndManual) {
  std::string Manual = readFile(inputPath("../docs/command-line.md"));
  for (const OptionGroup &Group : optionTable())
    for (const Option &Entry : Group.Options) {
      EXPECT_THAT(helpText(Action::FullHelp), HasSubstr(spelling(Entry)));
      EXPECT_THAT(helpText(Action::BashCompletion), HasSubstr(spelling(Entry)));
      EXPECT_TRUE(llvm::StringRef(Manual).contains("`" + spelling(Entry)))
          << spelling(Entry);
    }
}

TEST(Help, CompletesOptionsAndTheirValues) {
  std::string Script = helpText(Action::BashCompletion) + R"(
    try() { COMP_WORDS=(x "$@"); COMP_CWORD=$#; _nvptx_opt; echo "${COMPREPLY[*]}"; }
    try --reloc; try --emit = p; try -passes copy-by)";
  EXPECT_EQ(runProgram("bash", {}, Script).Output,
            "--relocatable\nptx\ncopy-byval-params\n");
}
