#include "tests/passes/verify/Modules.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;
using testing::HasSubstr;
using testing::Not;

namespace {

TEST(LateRepairs, MaskThatTheBackEndFindsConstant) {
  EXPECT_THAT(ptxFor(kernelWith(R"(
    %slot = alloca i32
    store i32 1, ptr %slot
    %one = load i32, ptr %slot
    %bit = trunc i32 %one to i1
    %mask = insertelement <2 x i1> zeroinitializer, i1 %bit, i32 0
    %r = call <2 x i64> @llvm.masked.load(ptr align 16 %q, <2 x i1> %mask,
                                          <2 x i64> splat (i64 77))
    store <2 x i64> %r, ptr %p)")),
              HasSubstr("77"));
}

TEST(LateRepairs, ReductionOfTruncatedLanes) {
  // Left alone, the back end keeps a byte for each lane and reads only one.
  EXPECT_THAT(ptxFor(kernelWith(R"(
    %bytes = load <4 x i8>, ptr %q
    %bits = trunc <4 x i8> %bytes to <4 x i1>
    %any = call i1 @llvm.vector.reduce.or(<4 x i1> %bits)
    store i1 %any, ptr %p)")),
              HasSubstr("0x7773"));
}

TEST(LateRepairs, LoadOfOneLaneStaysBeforeAStore) {
  std::string Ptx = ptxFor(kernelWith(R"(
    %v = load <1 x i1>, ptr %p
    %frozen = freeze <1 x i1> %v
    store volatile i64 0, ptr %p
    %other = load volatile i8, ptr %p
    %bit = bitcast <1 x i1> %frozen to i1
    %byte = zext i1 %bit to i8
    %sum = add i8 %other, %byte
    store i8 %sum, ptr %q)"));
  EXPECT_LT(Ptx.find("ld.global"), Ptx.find("st.volatile"));
}

TEST(LateRepairs, EachVolatileBitIsLoaded) {
  std::string Ptx =
      ptxFor(kernelWith("load volatile i1, ptr %p\nload volatile i1, ptr %p"));
  EXPECT_NE(Ptx.find("ld.volatile"), Ptx.rfind("ld.volatile"));
}

TEST(LateRepairs, ExtendedBitNeedsNoMask) {
  EXPECT_THAT(ptxFor(computing("i1", "zext i1 %a to i32", "i32")),
              Not(HasSubstr("and.")));
}

} // namespace
