#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

const std::string OpenCl = "target triple = \"nvptx64-nvidia-nvcl\"\n";

std::string withTextures(const std::string &Code) {
  return R"(
@a = addrspace(1) global i64 undef
@b = addrspace(1) global i64 undef
@llvm.compiler.used = appending global [1 x ptr]
    [ptr addrspacecast (ptr addrspace(1) @a to ptr)], section "llvm.metadata"
!nvvm.annotations = !{!0, !1}
!0 = !{ptr addrspace(1) @a, !"texture", i32 1}
!1 = !{ptr addrspace(1) @b, !"texture", i32 1}
)" + Code;
}

/// A kernel whose odd and even threads differ in `%c`, and that fetches from
/// the handle `%h` that `Body` computes. `%ga` and `%gb` are generic addresses.
std::string fetching(const std::string &Body, const std::string &Helpers = "") {
  return withTextures(Helpers + R"(
define ptx_kernel void @k(ptr %out, ptr %memory) {
entry:
  %slot = alloca i64
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = trunc i32 %t to i1
  %ga = addrspacecast ptr addrspace(1) @a to ptr
  %gb = addrspacecast ptr addrspace(1) @b to ptr
)" + Body + R"(
  %texel = call {i32, i32, i32, i32} @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 %h, i32 %t)
  %red = extractvalue {i32, i32, i32, i32} %texel, 0
  %at = getelementptr i32, ptr %out, i32 %t
  store i32 %red, ptr %at
  ret void
})");
}

/// The same with handles alone: odd threads fetch from `Odd`, even from `Even`.
std::string reference(const std::string &Odd, const std::string &Even) {
  return fetching(R"(
  %a = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @a)
  %b = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @b)
  %m = load i64, ptr %memory
  %h = select i1 %c, i64 )" +
                  Odd + ", i64 " + Even);
}

struct Read {
  const char *Name, *Body, *Odd, *Even, *Helpers = "";
};

const Read Reads[] = {
    {"Load", "%h = load i64, ptr addrspace(1) @a", "%a", "%a"},
    {"ConstantCast",
     "%h = load i64, ptr addrspacecast (ptr addrspace(1) @b to ptr)", "%b",
     "%b"},
    {"AsPointer", R"(%p = load ptr, ptr %ga
                     %h = ptrtoint ptr %p to i64)",
     "%a", "%a"},
    {"AsStruct", R"(%p = getelementptr {i64}, ptr %ga, i32 0, i32 0
                    %s = load {i64}, ptr %p
                    %h = extractvalue {i64} %s, 0)",
     "%a", "%a"},
    {"Memcpy",
     R"(call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %gb, i64 8, i1 0)
                  %h = load i64, ptr %slot)",
     "%b", "%b"},
    {"Byval", "%h = call i64 @unwrap(ptr byval({i64}) align 8 %gb)", "%b", "%b",
     R"(define i64 @unwrap(ptr byval({i64}) align 8 %p) {
          %h = load i64, ptr %p
          ret i64 %h })"},
    {"Select", R"(%p = select i1 %c, ptr %ga, ptr %gb
                  %h = load i64, ptr %p)",
     "%a", "%b"},
    {"IntrinsicOnSelect",
     R"(%p = select i1 %c, ptr addrspace(1) @a, ptr addrspace(1) @b
        %h = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) %p))",
     "%a", "%b"},
    {"MetadataForm",
     R"(%h = call i64 @llvm.nvvm.texsurf.handle.p1(metadata ptr addrspace(1) @b,
                                                   ptr addrspace(1) @b))",
     "%b", "%b"},
    {"PhiWithRepeatedEdge", R"(
        switch i32 %t, label %even [i32 1, label %join i32 3, label %join]
      even:
        br label %join
      join:
        %p = phi ptr [%ga, %entry], [%ga, %entry], [%gb, %even]
        %h = load i64, ptr %p)",
     "%a", "%b"},
    {"PhisThatSwapInALoop", R"(
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%next, %loop]
        %p = phi ptr [%ga, %entry], [%q, %loop]
        %q = phi ptr [%gb, %entry], [%p, %loop]
        %next = add i32 %i, 1
        %done = icmp eq i32 %i, %t
        br i1 %done, label %exit, label %loop
      exit:
        %h = load i64, ptr %p)",
     "%b", "%a"},
    {"VariableOrMemory", R"(%p = select i1 %c, ptr %ga, ptr %memory
                            %h = load i64, ptr %p)",
     "%a", "%m"},
    {"PassedByReference", R"(%p = select i1 %c, ptr %gb, ptr %ga
                             %h = call i64 @outer(ptr %p))",
     "%b", "%a",
     R"(define linkonce_odr i64 @outer(ptr %r) noinline optnone {
          %slot = alloca ptr
          store ptr %r, ptr %slot
          %p = load ptr, ptr %slot
          %h = call i64 @inner(ptr %p)
          ret i64 %h }
        define internal i64 @inner(ptr %p) {
          %h = call i64 @llvm.nvvm.texsurf.handle.internal.p0(ptr %p)
          ret i64 %h })"},
    {"ReturnedByReference", R"(%p = call ptr addrspace(1) @pick(i1 %c)
                               %h = load i64, ptr addrspace(1) %p)",
     "%a", "%b",
     R"(define internal ptr addrspace(1) @pick(i1 %c) {
          %p = select i1 %c, ptr addrspace(1) @a, ptr addrspace(1) @b
          ret ptr addrspace(1) %p })"},
};

struct SubstituteHandles : PassFixture {
  SubstituteHandles() : PassFixture("substitute-texsurf-handles") {}
};

struct HandleRead : SubstituteHandles, testing::WithParamInterface<Read> {
  std::string input() const {
    return fetching(GetParam().Body, GetParam().Helpers);
  }
};

TEST_P(HandleRead, GivesTheRightHandle) {
  PassResult Result = run(input());
  EXPECT_EQ(Result.Messages, "");
  EXPECT_THAT(Result.Remarks, HasSubstr("becomes its handle"));
  EXPECT_TRUE(sameBehaviourAfterBackEnd(
      reference(GetParam().Odd, GetParam().Even), Result.After));
}

TEST_P(HandleRead, Assembles) {
  REQUIRE_CUDA_TOOLKIT();
  for (const char *Level : {"-O0", "-O3"})
    EXPECT_TRUE(assembles(ptxFor(input(), {Level}))) << Level;
}

TEST_P(HandleRead, GivesTheRightHandleInOpenCl) {
  EXPECT_TRUE(sameBehaviour(reference(GetParam().Odd, GetParam().Even),
                            run(OpenCl + input()).After));
}

INSTANTIATE_TEST_SUITE_P(, HandleRead, testing::ValuesIn(Reads),
                         [](const auto &Info) { return Info.param.Name; });

TEST_F(SubstituteHandles, LeavesHandlesAndTextureObjectsAlone) {
  expectUntouched(withTextures(R"(
@object = addrspace(1) global i64 0
define ptx_kernel void @k(i1 %c) {
  %a = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @a)
  %o = load i64, ptr addrspace(1) @object
  %h = select i1 %c, i64 %a, i64 %o
  call i32 @llvm.nvvm.txq.width(i64 %h)
  ret void
})"));
}

TEST_F(SubstituteHandles, ReportsMisuse) {
  for (auto [Code, Message] : {
           std::pair("store i64 0, ptr %ga", "the texture 'a' is written"),
           {"atomicrmw add ptr %gb, i64 1 monotonic", "'b' is written"},
           {"call void @llvm.memcpy.p0.p0.i64(ptr %ga, ptr %slot, i64 8, i1 0)",
            "is written"},
           {"store ptr %ga, ptr %out", "address stored in memory"},
           {"load i32, ptr %ga", "other than one 64-bit value"},
           {"load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) "
            "@a, "
            "i64 4)",
            "in 'k': the texture 'a' is accessed"},
           {"icmp eq ptr %ga, %out", "used as a value"},
           {"call void @unknown(ptr %ga)", "cannot be inlined"},
           {"call void @ping(ptr %ga)", "cannot be inlined"},
           {"call i64 @llvm.nvvm.texsurf.handle.internal.p0(ptr %out)",
            "but gets parameter 1"},
           {"call i64 @llvm.nvvm.texsurf.handle.internal.p0(ptr @plain)",
            "add --texture=plain or --surface=plain"},
           {"%p = select i1 %c, ptr %ga, ptr @plain\n"
            "call i64 @llvm.nvvm.texsurf.handle.internal.p0(ptr %p)",
            "the handle of 'plain' is taken"},
       })
    expectError(fetching(Code + std::string("\n%h = add i64 0, 0"), R"(
@plain = global i64 0
declare void @unknown(ptr)
define void @ping(ptr %p) { call void @pong(ptr %p) ret void }
define void @pong(ptr %p) { call void @ping(ptr %p) ret void })"),
                Message);
  expectError(withTextures("@table = global [1 x ptr addrspace(1)] "
                           "[ptr addrspace(1) @b]"),
              "address in an initialiser");
}

TEST_F(SubstituteHandles, SamplerVariablesNeedOpenCl) {
  std::string IR = R"(
@s = addrspace(1) global i64 0
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @s, !"sampler", i32 1})";
  EXPECT_THAT(expectUntouched(IR).Messages,
              HasSubstr("warning: ptxas accepts"));
  Options.Link.RequireDefinitions = true;
  expectError(IR, "-mtriple=nvptx64-nvidia-nvcl");
  EXPECT_EQ(expectUntouched(OpenCl + IR).Messages, "");
}

TEST_F(SubstituteHandles, OpenClFetchesNameTheirVariable) {
  std::string Input = OpenCl + fetching(R"(
  %p = select i1 %c, ptr %ga, ptr %gb
  %chosen = load i64, ptr %p
  store i64 %chosen, ptr %slot
  %h = load i64, ptr %slot
; CHECK: br i1
; CHECK: [[B:%.*]] = call i64 {{.*}} @b)
; CHECK-NEXT: @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 [[B]],
; CHECK: [[A:%.*]] = call i64 {{.*}} @a)
; CHECK-NEXT: @llvm.nvvm.tex.unified.1d.v4s32.s32(i64 [[A]],
)");
  EXPECT_TRUE(sameBehaviour(reference("%a", "%b"), expectRewrite(Input).After));
}

std::string samplingWith(const std::string &Sampler) {
  return OpenCl + withTextures(R"(
declare ptr addrspace(4) @__translate_sampler_initializer(i32)
define ptx_kernel void @k(ptr addrspace(1) %out, i1 %c, i1 %d, float %x) {
  %one = call ptr addrspace(4) @__translate_sampler_initializer(i32 )" +
                               Sampler + R"()
  %two = call ptr addrspace(4) @__translate_sampler_initializer(i32 16)
  %either = select i1 %d, ptr addrspace(4) %one, ptr addrspace(4) %two
  %s = ptrtoint ptr addrspace(4) %either to i64
  %p = select i1 %c, ptr addrspace(1) @a, ptr addrspace(1) @b
  %h = load i64, ptr addrspace(1) %p
  %texel = call {float, float, float, float} @llvm.nvvm.tex.1d.v4f32.f32(i64 %h, i64 %s, float %x)
  store {float, float, float, float} %texel, ptr addrspace(1) %out
  ret void
})");
}

TEST_F(SubstituteHandles, TranslatesConstantSamplers) {
  for (auto [Clang, Ptx] : {
           std::pair("18", "clamp_to_edge, filter_mode = nearest, "
                           "force_unnormalized_coords = 1 }"),
           {"36", "clamp_to_border, filter_mode = linear, force_unnormalized"},
           {"39", "wrap, filter_mode = linear }"},
           {"25", "mirror, filter_mode = nearest }"},
       })
    EXPECT_THAT(ptxFor(samplingWith(Clang)), HasSubstr(Ptx));
  EXPECT_THAT(run(samplingWith("18")).After,
              Not(HasSubstr("call ptr addrspace(4)")));
  expectError(samplingWith("14"), "no combination of CLK_*");
}

TEST_F(SubstituteHandles, OpenClChoicesAssemble) {
  REQUIRE_CUDA_TOOLKIT();
  for (const char *Level : {"-O0", "-O3"})
    EXPECT_TRUE(assembles(ptxFor(samplingWith("39"), {Level}))) << Level;
}

TEST_F(SubstituteHandles, ClangsChoiceOfTexturesAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  for (const char *File :
       {"clang-cuda/texselect.22.O0g.ll", "clang-cuda/texselect.22.O2.ll",
        "nvvm-ir/texsurf.ll"})
    EXPECT_TRUE(assembles(ptxFor("", {inputPath(File)}))) << File;
}

} // namespace
} // namespace nvptxopt::test
