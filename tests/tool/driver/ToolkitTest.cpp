// Cubins and fatbins. Small scripts stand in for a toolkit that misbehaves.

#include "tests/support/Executor.h"

#include <filesystem>

using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
namespace fs = std::filesystem;

namespace {

class Toolkit : public testing::Test {
protected:
  void install(const std::string &Name, const std::string &Script) const {
    fs::create_directory(Dir.path("bin"));
    fs::permissions(Dir.write("bin/" + Name, "#!/bin/sh\n" + Script),
                    fs::perms::owner_all);
  }
  ToolResult assembleWith(Arguments Flags) const {
    Flags.insert(Flags.begin(),
                 {"--emit=cubin", "--cuda-path=" + Dir.path("")});
    return compileIR(Kernel, Flags);
  }

  TempDir Dir;
  const std::string Kernel = R"(
    @name = private constant [12 x i8] c"__CUDA_ARCH\00"
    declare i32 @__nvvm_reflect(ptr)
    define ptx_kernel void @k(ptr %p) {
      %arch = call i32 @__nvvm_reflect(ptr @name)
      store i32 %arch, ptr %p
      ret void
    })";
};

} // namespace

TEST_F(Toolkit, PtxasGetsTheUsersFlags) {
  install("ptxas", R"(out=$3; shift 3; echo "$@" >"$out")");
  EXPECT_EQ(assembleWith({}).Output, "-arch=sm_75\n");
  EXPECT_EQ(
      assembleWith({"--fmad=false", "-Xptxas", "-v,-O1", "--maxrregcount=40"})
          .Output,
      "-arch=sm_75 --fmad=false -v -O1 --maxrregcount=40\n");
  EXPECT_THAT(compileIR(Kernel, {"--emit=ptx", "--maxrregcount=40"}).Messages,
              HasSubstr("does not run"));
}

TEST_F(Toolkit, WarningsCanBeHiddenOrFatalButStatisticsAreNeither) {
  install("ptxas", R"(echo >"$3"; echo "ptxas info    : 8 registers"
                      [ -z "$5" ] || echo "ptxas warning : odd")");
  EXPECT_EQ(assembleWith({"-Werror"}).Status, 0);
  EXPECT_THAT(assembleWith({"-Xptxas=-a"}).Messages,
              HasSubstr("warning: ptxas warning : odd"));
  EXPECT_EQ(assembleWith({"-Xptxas=-a", "-w", "-Werror"}).Messages,
            "nvptx-opt: note: ptxas info    : 8 registers\n");
  ToolResult Fatal = assembleWith({"-Xptxas=-a", "-Werror"});
  EXPECT_EQ(Fatal.Status, 1);
  EXPECT_EQ(Fatal.Output, "");
}

TEST_F(Toolkit, SilentPtxasLeavesTheOldCubin) {
  install("ptxas", "");
  std::string Old = Dir.write("k.cubin", "old");
  ToolResult Result =
      runTool({"--cuda-path=" + Dir.path(""), "-o", Old}, Kernel);
  EXPECT_EQ(Result.Status, 1);
  EXPECT_THAT(Result.Messages, HasSubstr("wrote no output"));
  EXPECT_EQ(readFile(Old), "old");
}

TEST_F(Toolkit, TerminationEndsPtxasAndLeavesNoFolder) {
  install("ptxas", "echo $$ >pid; kill $PPID; exec sleep 500");
  fs::create_directory(Dir.path("tmp"));
  ToolResult Result = runProgram(
      "bash",
      {"-c",
       R"(cd "$1"; TMPDIR=tmp "$0" --cuda-path=. -o k.cubin; echo $?; kill -0 $(<pid) || echo gone)",
       toolPath(), Dir.path("")},
      Kernel);
  EXPECT_EQ(Result.Output, "143\ngone\n");
  EXPECT_TRUE(fs::is_empty(Dir.path("tmp")));
}

TEST_F(Toolkit, FindsPtxasBesideLibdevice) {
  install("ptxas", R"(echo beside >"$3")");
  fs::create_directories(Dir.path("nvvm/libdevice"));
  Dir.write("nvvm/libdevice/libdevice.10.bc", "");
  EXPECT_EQ(runProgram("env",
                       {"PATH=/nowhere", "CUDA_PATH=" + Dir.path(""),
                        toolPath(), "--emit=cubin"},
                       Kernel)
                .Output,
            "beside\n");
}

TEST_F(Toolkit, HintsAtAGpuThatPtxasLacks) {
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_THAT(compileIR(Kernel, {"--emit=cubin", "-mcpu=sm_30"}).Messages,
              HasSubstr("ptxas does not know sm_30; choose another GPU"));
}

TEST_F(Toolkit, FatbinHoldsEachGpusOwnCode) {
  REQUIRE_CUDA_TOOLKIT();
  Arguments Flags = {"--emit=fatbin", "-mcpu=sm_80,sm_90a", "-O3"};
  ToolResult Real = compileIR(Kernel, Flags);
  EXPECT_THAT(Real.Output, StartsWith("\x50\xed\x55\xba")) << Real.Messages;
  Flags.emplace_back("-j1");
  EXPECT_EQ(compileIR(Kernel, Flags).Output, Real.Output);

  install("ptxas", R"(echo "$4" >"$3")");
  install("fatbinary", R"(out=$3; shift 3
    for image; do echo "${image%,file=*}"; cat "${image#*,file=}"; printf '\0'; done >"$out")");
  std::string Packed = assembleWith(Flags).Output;
  llvm::SmallVector<llvm::StringRef> Images;
  llvm::StringRef(Packed).split(Images, '\0', -1, /*KeepEmpty=*/false);
  ASSERT_EQ(Images.size(), 4U);
  EXPECT_EQ(Images[2], "--image3=kind=elf,sm=90a\n-arch=sm_90a\n");
  for (auto [Index, Arch] : {std::pair(1, 800), {3, 900}})
    EXPECT_THAT(
        runPtxKernel(Images[Index].split('\n').second.str()).buffer<int>(0, 1),
        ElementsAre(Arch));
}

TEST_F(Toolkit, OnlyAFatbinHoldsTwoGpus) {
  ToolResult Result =
      compileIR(Kernel, {"--emit=ptx", "-mcpu=sm_80", "-mcpu=sm_90"});
  EXPECT_EQ(Result.Status, 2);
  EXPECT_THAT(Result.Messages, HasSubstr(".fatbin"));
  ToolResult Broken =
      compileIR("not IR", {"--emit=fatbin", "-mcpu=sm_80,sm_90"});
  EXPECT_EQ(Broken.Status, 1);
  EXPECT_EQ(llvm::StringRef(Broken.Messages).count("error"), 1U);
}
