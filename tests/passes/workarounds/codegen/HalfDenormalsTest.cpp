#include "tests/support/Executor.h"

using namespace nvptxopt::test;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

static std::string flushing(const std::string &Type,
                            const std::string &Operation) {
  return ptxFor("define " + Type + " @f(" + Type + " %a) {\n%r = " + Operation +
                    "\nret " + Type + " %r }",
                {"--ftz", "-mcpu=sm_80"});
}

TEST(HalfDenormals, OnlyFloatsFlush) {
  EXPECT_THAT(flushing("half", "fmul half %a, %a"), HasSubstr("mul.rn.f16 "));
  EXPECT_THAT(flushing("<2 x half>", "fmul <2 x half> %a, %a"),
              AllOf(HasSubstr("f16x2"), Not(HasSubstr("ftz"))));
  EXPECT_THAT(flushing("float", "fmul float %a, %a"),
              HasSubstr("mul.rn.ftz.f32"));
}

TEST(HalfDenormals, AnExplicitFlushStays) {
  for (const char *Call :
       {"call half @llvm.nvvm.fma.rn.ftz.f16(half %a, half %a, half %a)",
        R"(call half asm "add.ftz.f16 $0, $1, $1;", "=h,h"(half %a))"})
    EXPECT_THAT(flushing("half", Call), HasSubstr(".ftz.f16"));
}

TEST(HalfDenormals, OneFunctionHasBothKinds) {
  std::string Ptx = ptxFor(R"(
    define ptx_kernel void @k(ptr %out, half %a, half %one) {
      %kept = call half @llvm.fma.f16(half %a, half %one, half %a)
      %flushed = call half @llvm.nvvm.fma.rn.ftz.f16(half %a, half %one, half %a)
      store half %kept, ptr %out
      %next = getelementptr half, ptr %out, i64 1
      store half %flushed, ptr %next
      ret void
    })",
                           {"--ftz", "-mcpu=sm_80"});
  EXPECT_THAT(runPtxKernel(Ptx, {.Values = {{1, 1}, {2, 0x3c00}}})
                  .buffer<uint16_t>(0, 2),
              ElementsAre(2, 0));
}

TEST(HalfDenormals, EachFlushingIntrinsicKeepsItsInstruction) {
  REQUIRE_CUDA_TOOLKIT();
  std::string IR;
  std::vector<std::string> Instructions;
  auto Add = [&](const std::string &Name, const std::string &Type, int Count,
                 const std::string &Instruction) {
    std::string Operands = Type + " %a";
    while (--Count)
      Operands += ", " + Type + " %b";
    IR += "define " + Type + " @f" + std::to_string(Instructions.size()) + "(" +
          Type + " %a, " + Type + " %b) {\n%r = call " + Type + " @llvm.nvvm." +
          Name + "(" + Operands + ")\nret " + Type + " %r }\n";
    Instructions.push_back(Instruction + " ");
  };
  Add("fabs.ftz.f16", "half", 1, "abs.ftz.f16");
  Add("fabs.ftz.v2f16", "<2 x half>", 1, "abs.ftz.f16x2");
  Add("fmin.ftz.nan.f16", "half", 2, "min.ftz.NaN.f16");
  Add("fmax.ftz.xorsign.abs.f16x2", "<2 x half>", 2,
      "max.ftz.xorsign.abs.f16x2");
  Add("fma.rn.ftz.relu.f16", "half", 3, "fma.rn.ftz.relu.f16");
  Add("fma.rn.ftz.sat.f16x2", "<2 x half>", 3, "fma.rn.ftz.sat.f16x2");
  std::string Ptx = ptxFor(IR, {"--ftz", "-mcpu=sm_90"});
  for (const std::string &Instruction : Instructions)
    EXPECT_THAT(Ptx, HasSubstr(Instruction));
  EXPECT_TRUE(assembles(Ptx));
}

TEST(HalfDenormals, HalvesFlushWhereTheirModeAsks) {
  EXPECT_THAT(ptxFor(R"(
    define half @f(half %a) "denormal-fp-math"="preserve-sign" {
      %r = call half @llvm.nvvm.fma.rn.ftz.f16(half %a, half %a, half %a)
      ret half %r
    })"),
              HasSubstr("fma.rn.ftz.f16"));
}
