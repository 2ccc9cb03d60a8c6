#include "tests/support/Executor.h"

#include "llvm/Support/FormatVariadic.h"

using namespace nvptxopt::test;
using testing::ElementsAre;

TEST(BfloatFtz, AComparisonSeesDenormals) {
  std::string Ptx = ptxFor(R"(
    define ptx_kernel void @k(ptr %out, bfloat %x, bfloat %y) {
      %less = fcmp olt bfloat %x, %y
      %flag = zext i1 %less to i32
      store i32 %flag, ptr %out
      ret void
    })",
                           {"--ftz", "-mcpu=sm_90"});
  EXPECT_THAT(runPtxKernel(Ptx, {.Values = {{1, 1}, {2, 2}}}).buffer<int>(0, 1),
              ElementsAre(1));
}

TEST(BfloatFtz, EachOperationAssemblesWhereFloatsFlush) {
  REQUIRE_CUDA_TOOLKIT();
  // {0} is the type, and {1} and {2} give another type its shape.
  const char *Operations[] = {"fadd {0} %a, %b",
                              "fmul {0} %a, %b",
                              "fdiv {0} %a, %b",
                              "fneg {0} %a",
                              "call {0} @llvm.fma({0} %a, {0} %b, {0} %b)",
                              "call {0} @llvm.minnum({0} %a, {0} %b)",
                              "call {0} @llvm.maximum({0} %a, {0} %b)",
                              "call {0} @llvm.fabs({0} %a)",
                              "call {0} @llvm.floor({0} %a)",
                              "call {0} @llvm.sqrt({0} %a)",
                              "call afn {0} @llvm.exp2({0} %a)",
                              "select {1}i1{2} %less, {0} %a, {0} %other",
                              "fptrunc {1}float{2} %wide to {0}",
                              "sitofp {1}i32{2} %whole to {0}"};
  std::string IR;
  int Number = 0;
  for (auto [Open, Close] : {std::pair("", ""), std::pair("<2 x ", ">")})
    for (std::string Operation : Operations)
      IR += llvm::formatv(("define {0} @f{3}({0} %a, {0} %b, {0} %other) {{\n"
                           "%less = fcmp ult {0} %a, %b\n"
                           "%whole = fptosi {0} %a to {1}i32{2}\n"
                           "%near = fpext {0} %a to {1}float{2}\n"
                           "%wide = fadd {1}float{2} %near, %near\n%r = " +
                           Operation + "\nret {0} %r }\n")
                              .c_str(),
                          Open + std::string("bfloat") + Close, Open, Close,
                          Number++)
                .str();
  for (const char *Cpu : {"-mcpu=sm_80", "-mcpu=sm_90", "-mcpu=sm_100"})
    EXPECT_TRUE(assembles(ptxFor(IR, {"--ftz", Cpu}))) << Cpu;
}
