#include "tests/support/Tool.h"

using namespace nvptxopt::test;
using testing::AllOf;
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
