#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace nvptxopt::test;

namespace {

struct DropHostAttributes : PassFixture {
  DropHostAttributes() : PassFixture("drop-host-attributes") {}
};

std::string kernelWith(const std::string &Attributes) {
  return "define ptx_kernel void @k(i64 %i) " + Attributes + R"( {
    %a = alloca [32 x i8]
    %p = getelementptr i8, ptr %a, i64 %i
    store volatile i8 1, ptr %p
    ret void
  })";
}

TEST_F(DropHostAttributes, EachGivesThePtxOfThePlainKernel) {
  std::string Plain = ptxFor(kernelWith(""));
  for (const char *Attribute :
       {"ssp", "sspstrong", "sspreq", "safestack", R"("fentry-call"="true")",
        R"("patchable-function-entry"="4")",
        R"("patchable-function-prefix"="4")",
        R"("function-instrument"="xray-always")",
        R"("xray-instruction-threshold"="1")",
        R"("instrument-function-entry-inlined"="mcount")", "prefix i32 1",
        "prologue i32 1", "!kcfi_type !{i32 1}",
        "!func_sanitize !{i32 1, i32 2}", R"(!pcsections !{!"s"})"}) {
    SCOPED_TRACE(Attribute);
    expectRewrite("; CHECK: @k(i64 %i) {\n" + kernelWith(Attribute));
    EXPECT_EQ(ptxFor(kernelWith(Attribute)), Plain);
  }
}

TEST_F(DropHostAttributes, KeepsOtherAttributes) {
  expectUntouched(
      kernelWith(R"(nounwind "frame-pointer"="all" "nvvm.maxntid"="64")"));
}

TEST_F(DropHostAttributes, KeepsAProfilingHookThatTheModuleDefines) {
  expectUntouched(
      "define void @mcount() { ret void }\n" +
      kernelWith(R"("instrument-function-entry-inlined"="mcount")"));
}

} // namespace
