#include "tests/support/Tool.h"
#include "passes/link/library/LibraryPaths.h"
#include "tool/cli/CommandLine.h"
#include "tool/driver/Compile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <fstream>

using namespace llvm;

namespace nvptxopt::test {

ToolResult compileIR(const std::string &IR, const Arguments &Flags) {
  Expected<Request> Parsed = parseCommandLine(Flags);
  if (!Parsed)
    return {int(Status::Usage), "", toString(Parsed.takeError())};

  std::vector<MemoryBufferRef> Inputs;
  if (!IR.empty())
    Inputs.emplace_back(IR, "test.ll");
  std::vector<std::string> Contents;
  Contents.reserve(Parsed->Settings.Inputs.size());
  for (const std::string &Path : Parsed->Settings.Inputs)
    if (Path != "-")
      Inputs.emplace_back(Contents.emplace_back(readFile(Path)), Path);

  ToolResult Result;
  raw_string_ostream Log(Result.Messages);
  Compilation Done = compile(Parsed->Settings, Inputs, Log);
  for (const OutputFile &File : Done.SideFiles)
    if (File.Path == "-")
      Result.Output += File.Content;
    else
      std::ofstream(File.Path) << File.Content;
  Result.Status = int(Done.Outcome);
  Result.Output += Done.Output;
  return Result;
}

std::string ptxFor(const std::string &IR, Arguments Flags) {
  Flags.emplace_back("--emit=ptx");
  ToolResult Result = compileIR(IR, Flags);
  EXPECT_EQ(Result.Status, 0) << Result.Messages;
  return Result.Output;
}

ToolResult runProgram(const std::string &Program, const Arguments &Args,
                      const std::string &Input) {
  TempDir Dir;
  std::string In = Dir.write("in", Input), Out = Dir.write("out", ""),
              Err = Dir.write("err", "");
  std::vector<StringRef> Words = {Program};
  Words.insert(Words.end(), Args.begin(), Args.end());
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  int Status = sys::ExecuteAndWait(Path ? *Path : Program, Words, std::nullopt,
                                   {In, Out, Err}, /*SecondsToWait=*/600);
  return {Status, readFile(Out), readFile(Err)};
}

ToolResult runTool(const Arguments &Args, const std::string &Input) {
  return runProgram(toolPath(), Args, Input);
}

std::string readFile(const std::string &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  EXPECT_TRUE(Buffer) << "cannot read " << Path;
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

TempDir::TempDir() {
  SmallString<128> Created;
  EXPECT_FALSE(sys::fs::createUniqueDirectory("nvptx-opt-test", Created));
  Root = Created.str();
}

TempDir::~TempDir() { EXPECT_FALSE(sys::fs::remove_directories(Root)); }

std::string TempDir::write(const std::string &Name,
                           const std::string &Content) const {
  std::ofstream(path(Name)) << Content;
  return path(Name);
}

bool hasCudaToolkit() {
  return sys::findProgramByName("ptxas") && !findLibdevice({}).empty();
}

ToolResult assemble(const std::string &Ptx, Arguments Flags) {
  SmallVector<StringRef> Target;
  if (!Regex("\\.target sm_([0-9]+)([af]?)").match(Ptx, &Target))
    return {1, "", "this is not PTX"};
  constexpr int OldestThatPtxasKnows = 75;
  int Sm = std::max(std::stoi(Target[1].str()), OldestThatPtxasKnows);

  TempDir Dir;
  Flags.insert(Flags.end(),
               {"-arch=sm_" + std::to_string(Sm) + Target[2].str(),
                Dir.write("in.ptx", Ptx), "-o", Dir.path("cubin")});
  ToolResult Result = runProgram("ptxas", Flags);
  if (Result.Status == 0)
    Result.Output = readFile(Dir.path("cubin"));
  return Result;
}

testing::AssertionResult assembles(const std::string &Ptx) {
  ToolResult Result = assemble(Ptx);
  if (Result.Status == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << Result.Messages << Ptx;
}

} // namespace nvptxopt::test
