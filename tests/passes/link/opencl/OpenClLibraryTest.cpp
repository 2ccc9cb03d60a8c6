// Each OpenCL file here has a kernel that checks built-ins against the values
// that OpenCL's specification gives them. The executor runs its final PTX.

#include "tests/support/Executor.h"
#include "tests/support/IrFile.h"

#include <regex>

using namespace nvptxopt;
using namespace nvptxopt::test;
using namespace testing;

namespace {

std::string irFor(const std::string &Source,
                  const std::string &Triple = "nvptx64-nvidia-nvcl") {
  ToolResult Clang = runProgram(
      llvmTool("clang"),
      {"--target=" + Triple, "-cl-std=CL2.0", "-Xclang", "-cl-ext=+all",
       "-nogpulib", "-O2", "-Xclang", "-disable-llvm-passes",
       "-fno-verify-intermediate-code", "-I", testPath("passes/link/opencl"),
       "-emit-llvm", "-S", "-x", "cl", "-", "-o", "-"},
      Source);
  EXPECT_EQ(Clang.Status, 0) << Clang.Messages;
  return Clang.Output;
}

std::string irOfFile(const std::string &Name) {
  return irFor("#include \"" + Name + "\"");
}

/// The kernel leaves the line of a check that failed, and counts its threads.
void expectRunHolds(const std::string &Ptx, Launch Setup) {
  Setup.Buffers[0].resize(Setup.BufferSize);
  Setup.Steps = 100000000;
  EXPECT_THAT(runPtxKernel(Ptx, Setup).buffer<int>(0, 2),
              ElementsAre(0, Setup.Threads.count() * Setup.Blocks.count()));
}

void expectChecksHold(const std::string &File,
                      const std::vector<Launch> &Setups = {Launch()}) {
  std::string IR = irOfFile(File);
  for (const char *Level : {"-O0", "-O3"}) {
    SCOPED_TRACE(Level);
    std::string Ptx = ptxFor(IR, {"-mcpu=sm_80", Level});
    for (const Launch &Setup : Setups)
      expectRunHolds(Ptx, Setup);
  }
}

class OpenClLibrary : public Test {
  void SetUp() override { REQUIRE_CUDA_TOOLKIT(); }
};

TEST_F(OpenClLibrary, Half) { expectChecksHold("half.cl"); }

TEST_F(OpenClLibrary, Maths) { expectChecksHold("maths.cl"); }

TEST_F(OpenClLibrary, Atomics) {
  expectChecksHold("atomics.cl", {Launch{.Threads = 40}});
}

TEST_F(OpenClLibrary, GroupsWithWholeAndShortSubGroups) {
  expectChecksHold(
      "groups.cl",
      {{.Threads = 1}, {.Threads = 64, .Blocks = 2}, {.Threads = {5, 7, 2}}});
}

TEST_F(OpenClLibrary, Images) {
  std::string Ptx = ptxFor(irOfFile("images.cl"), {"-mcpu=sm_80", "-O3"});
  EXPECT_TRUE(assembles(Ptx));
  expectRunHolds(Ptx, {});
}

TEST_F(OpenClLibrary, AWriteTakesTheLayerFirstAndTheBitsOfFloats) {
  std::string IR = irFor(R"(
    kernel void k(write_only image2d_t Plane, read_write image2d_array_t Stack) {
      write_imageui(Plane, (int2)(1, 2), (uint4)(3, 4, 5, 6));
      write_imagef(Stack, (int4)(1, 2, 3, 4), (float4)(1, 0, 0, 0));
    })");
  std::string Output = compileIR(IR, {"-O3", "-S"}).Output;
  Output = std::regex_replace(Output, std::regex("i32 (noundef )?"), "");
  EXPECT_THAT(Output, HasSubstr("%0, 1, 2, 3, 4, 5, 6)"));
  EXPECT_THAT(Output, HasSubstr("%1, 3, 1, 2, 1065353216, 0, 0, 0)"));
  EXPECT_TRUE(assembles(ptxFor(IR, {"-mcpu=sm_80"})));
}

TEST_F(OpenClLibrary, ImagesThatPtxLacksAreErrors) {
  auto Messages = [](const std::string &Access, const std::string &Triple) {
    std::string Source = "kernel void k(global float4 *P, " + Access +
                         " image2d_t I) { *P = read_imagef(I, (int2)0); }";
    return compileIR(irFor(Source, Triple), {"--emit=ptx"}).Messages;
  };
  EXPECT_THAT(Messages("read_write", "nvptx64-nvidia-nvcl"),
              HasSubstr("reads of read_write images"));
  EXPECT_THAT(Messages("read_only", "nvptx64-nvidia-cuda"),
              HasSubstr("images need its driver interface"));
}

/// Does what a host does before a launch.
std::string withValue(std::string Ptx, const std::string &Variable,
                      const std::string &Value) {
  size_t End = Ptx.find(Variable + ";");
  EXPECT_NE(End, std::string::npos) << Variable;
  return Ptx.insert(End + Variable.size(), " = " + Value);
}

TEST_F(OpenClLibrary, TheHostMayGiveAnOffsetAndDimensions) {
  std::string Ptx = ptxFor(irFor(R"(kernel void k(global long *P) {
    if (get_global_linear_id() != 5)
      return;
    *P++ = get_work_dim();
    for (uint D = 0; D != 4; ++D)
      *P++ = get_global_id(D), *P++ = get_global_offset(D);
  })"),
                           {"-mcpu=sm_80", "-O3", "--internalize"});
  EXPECT_TRUE(assembles(Ptx));
  Launch Setup = {.Threads = {3, 1, 1}, .Blocks = {1, 2, 1}};
  EXPECT_THAT(runPtxKernel(Ptx, Setup).buffer<int64_t>(0, 9),
              ElementsAre(2, 2, 0, 1, 0, 0, 0, 0, 0));
  Ptx = withValue(Ptx, "__opencl_work_dim", "3");
  Ptx = withValue(Ptx, "__opencl_global_offset[24]",
                  "{10,0,0,0,1,0,0,0, 20,0,0,0,0,0,0,0, 30}");
  EXPECT_THAT(runPtxKernel(Ptx, Setup).buffer<int64_t>(0, 9),
              ElementsAre(3, 0x10000000c, 0x10000000a, 21, 20, 30, 30, 0, 0));
}

TEST_F(OpenClLibrary, MathsIsLibdevicesOnlyIfThatIsInstalled) {
  std::string IR = irFor("kernel void k(global float *P) { *P = exp(*P); }");
  EXPECT_THAT(ptxFor(IR, {"-O3"}), HasSubstr("ex2.approx"));
  test::TempDir Empty;
  EXPECT_THAT(ptxFor(IR, {"-O3", "--cuda-path=" + Empty.path("")}),
              Not(HasSubstr("ex2.approx")));
}

} // namespace
