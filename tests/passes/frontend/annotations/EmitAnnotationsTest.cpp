#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct EmitAnnotations : PassFixture {
  EmitAnnotations() : PassFixture("emit-annotations") {}

  PassResult runWithBounds(const std::string &Attributes) {
    return run("define ptx_kernel void @k() " + Attributes + " { ret void }");
  }
};

TEST_F(EmitAnnotations, LeavesAFinishedModuleAlone) {
  PassResult Result = expectUntouched(R"(
@t = addrspace(1) global i64 0
define ptx_kernel void @k() "nvvm.maxntid"="128" "nvvm.minctasm"="2" {
  ret void
}
define void @helper() !kernel_arg_type !1 !reqd_work_group_size !2 { ret void }
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @t, !"texture", i32 1, !"unknown", i32 7}
!1 = !{}
!2 = !{i32 8, i32 1, i32 1})");
  EXPECT_EQ(Result.Messages, "");
}

TEST_F(EmitAnnotations, ForeignConventionsBecomePtxKernel) {
  PassResult Result = expectRewrite(R"(
; CHECK: define ptx_kernel void @spir
; CHECK: define ptx_kernel void @amd
; CHECK: define spir_func void @plain
define spir_kernel void @spir() { ret void }
define amdgpu_kernel void @amd() { ret void }
define spir_func void @plain() { ret void })");
  EXPECT_THAT(Result.Remarks, HasSubstr("'spir' is a kernel because of its"));
}

TEST_F(EmitAnnotations, CallsFollowTheirCalleesConvention) {
  expectRewrite(R"(
; CHECK: {{^ *}}tail call ptx_kernel void @k()
define ptx_kernel void @k() { ret void }
define void @caller() {
  musttail call void @k()
  ret void
})");
}

TEST_F(EmitAnnotations, UpgradesOpenClKernels) {
  expectRewrite(R"(
; CHECK: define ptx_kernel void @k({{.*}} !kernel_arg_name ![[NAMES:[0-9]+]]
; CHECK: "nvvm.reqntid"="8,4,1"
; CHECK-NOT: opencl.kernels
; CHECK: ![[NAMES]] = !{!"n"}
define void @k(i32 %n) { ret void }
!opencl.kernels = !{!0, !3, !4}
!0 = !{ptr @k, !1, !2, i32 5, !{!"dbg", i32 1}}
!1 = !{!"kernel_arg_name", !"n"}
!2 = !{!"reqd_work_group_size", i32 8, i32 4, i32 1}
!3 = !{null}
!4 = !{})");
}

TEST_F(EmitAnnotations, WorkGroupSizeMustAgreeWithReqntid) {
  auto Kernel = [](const std::string &Required, const std::string &Size) {
    return "define ptx_kernel void @k() \"nvvm.reqntid\"=\"" + Required +
           "\" !reqd_work_group_size !{" + Size + "} { ret void }";
  };
  expectUntouched(Kernel("64", "i32 64, i32 1, i32 1"));
  expectError(Kernel("32,2", "i32 64, i32 1, i32 1"), "different block sizes");
  expectError(Kernel("64", "!\"many\""), "up to three integers");
}

TEST_F(EmitAnnotations, MarksImagesAndSamplersButNotPipes) {
  expectRewrite(R"(
; CHECK: !nvvm.annotations = !{!0, !1, !2, !3}
; CHECK: !0 = !{ptr @k, !"rdoimage", i32 0}
; CHECK: !1 = !{ptr @k, !"wroimage", i32 1}
; CHECK: !2 = !{ptr @k, !"rdwrimage", i32 2}
; CHECK: !3 = !{ptr @k, !"sampler", i32 3}
define ptx_kernel void @k(ptr addrspace(1), ptr addrspace(1), i64,
                          ptr addrspace(4), ptr addrspace(1), i32, ptr)
    !kernel_arg_base_type !0 !kernel_arg_access_qual !1 { ret void }
!0 = !{!"image2d_t", !"image3d_t", !"image1d_t", !"sampler_t", !"int",
       !"sampler_t", !"image_info_t"}
!1 = !{!"read_only", !"write_only", !"read_write", !"none", !"read_only",
       !"none", !"none"})");
}

TEST_F(EmitAnnotations, OmitsZeros) {
  EXPECT_THAT(runWithBounds(R"("nvvm.maxntid"="0" "nvvm.minctasm"="0"
                               "nvvm.maxnreg"="0" "nvvm.maxclusterrank"="0")")
                  .After,
              Not(HasSubstr("nvvm.")));
  EXPECT_THAT(runWithBounds(R"("nvvm.reqntid"="8,0,2")").After,
              HasSubstr(R"("nvvm.reqntid"="8,1,2")"));
  PassResult LeftToLaunch =
      runWithBounds(R"("nvvm.cluster_dim"="0,0,0" "nvvm.maxclusterrank"="4")");
  EXPECT_EQ(LeftToLaunch.Before, LeftToLaunch.After);
}

TEST_F(EmitAnnotations, AnExactSizeReplacesAMaximumThatCoversIt) {
  EXPECT_THAT(
      runWithBounds(R"("nvvm.maxntid"="128" "nvvm.reqntid"="16,8"
                       "nvvm.cluster_dim"="2,2,1" "nvvm.maxclusterrank"="8")")
          .After,
      HasSubstr(R"({ "nvvm.cluster_dim"="2,2,1" "nvvm.reqntid"="16,8" })"));
}

TEST_F(EmitAnnotations, ReportsBoundsThatCannotHoldOrHaveNoEffect) {
  Options.Target.Cpu = "sm_80";
  for (auto [Attributes, Message] : {
           std::pair(R"("nvvm.maxntid"="127" "nvvm.reqntid"="16,8")",
                     "error: in 'k': reqntid asks for 128, but maxntid allows "
                     "only 127"),
           {R"("nvvm.cluster_dim"="4" "nvvm.maxclusterrank"="2")",
            "error: in 'k': cluster_dim asks for 4"},
           {R"("nvvm.maxntid"="1,2,3,4")", "needs one to three numbers"},
           {R"("nvvm.maxnreg"="-1")", "needs a number, not \"-1\""},
           {R"("nvvm.minctasm"="2")",
            "warning: in 'k': minctasm has no effect"},
           {R"("nvvm.reqntid"="64,32")", "2048 threads"},
           {R"("nvvm.maxclusterrank"="2")", "need sm_90"},
       })
    EXPECT_THAT(runWithBounds(Attributes).Messages, HasSubstr(Message));
  EXPECT_THAT(
      run(R"(define void @f() "nvvm.maxntid"="8" { ret void })").Messages,
      HasSubstr("not a kernel; --kernel=f"));
  EXPECT_EQ(run(R"(define void @f() "nvvm.maxntid"="8" { ret void }
                   define void @g() { call void @f() ret void })")
                .Messages,
            "");
}

const std::string Symbols = R"(
@photo = addrspace(1) global i64 0
@canvas = addrspace(1) global i64 0
@exported = alias void (), ptr @hidden
define void @saxpy() { ret void }
define internal void @hidden() { ret void }
define void @_ZN2ns4blurEPf(ptr) { ret void }
define void @_Z4fillPi(ptr) { ret void }
define void @_Z4fillPf(ptr) { ret void }
define void @variadic(...) { ret void }
declare void @elsewhere()
)";

TEST_F(EmitAnnotations, FlagsNameSymbolsAliasesAndSourceNames) {
  Options.Annotations = {
      .Kernels = {"saxpy", "exported", "ns::blur", "fill(float*)"},
      .Bounds = {{"saxpy", 256, 2, 4}, {"ns::blur", 64}},
      .Textures = {"photo"},
      .Surfaces = {"canvas"}};
  expectRewrite(Symbols + R"(
; CHECK: define ptx_kernel void @saxpy() #0
; CHECK: define internal ptx_kernel void @hidden
; CHECK: define ptx_kernel void @_ZN2ns4blurEPf({{.*}}) #1
; CHECK: define void @_Z4fillPi
; CHECK: define ptx_kernel void @_Z4fillPf
; CHECK: #0 = { "nvvm.maxclusterrank"="4" "nvvm.maxntid"="256" "nvvm.minctasm"="2" }
; CHECK: #1 = { "nvvm.maxntid"="64" }
; CHECK: @photo, !"texture", i32 1}
; CHECK: @canvas, !"surface", i32 1})");
}

TEST_F(EmitAnnotations, AFlagOverridesOnlyTheBoundsThatItGives) {
  Options.Annotations.Bounds = {{"k", 64}};
  EXPECT_THAT(
      runWithBounds(R"("nvvm.maxntid"="16,16" "nvvm.minctasm"="3")").After,
      HasSubstr(R"({ "nvvm.maxntid"="64" "nvvm.minctasm"="3" })"));
}

TEST_F(EmitAnnotations, RejectsFlagsThatCannotBeFollowed) {
  using Case = std::pair<AnnotationOptions, std::string>;
  for (const auto &[Flags, Message] : std::vector<Case>{
           {{.Kernels = {"saxy"}}, "did you mean 'saxpy'?"},
           {{.Kernels = {"photo"}}, "has no function of that name\n"},
           {{.Kernels = {"fill"}}, "_Z4fillPi for 'fill(int*)', or _Z4fillPf"},
           {{.Kernels = {"elsewhere"}}, "only declared"},
           {{.Kernels = {"variadic"}}, "fixed parameter list"},
           {{.Bounds = {{"saxpy", 32}}}, "add --kernel=saxpy"},
           {{.Textures = {"Photo"}}, "no variable of that name; did you mean"},
           {{.Textures = {"photo"}, .Surfaces = {"photo"}}, "only one"}}) {
    Options.Annotations = Flags;
    expectError(Symbols, Message);
  }
}

TEST_F(EmitAnnotations, ReadsTheAnnotateAttribute) {
  ToolResult Clang = runProgram(
      llvmTool("clang"),
      {"--target=nvptx64-nvidia-cuda", "-S", "-emit-llvm", "-xc", "-", "-o-"},
      R"c(
#define MARK(...) __attribute__((annotate(__VA_ARGS__)))
MARK("texture") long photo;
MARK("managed") int hits;
MARK("texture of another tool") long plain;
MARK("kernel") MARK("maxntid", 16, 8) MARK("maxnreg=40") void a(void) {}
MARK("nvvm.kernel") MARK("launch_bounds(256, 2)") void b(void) {}
MARK("kernel") MARK("reqntidy", 4) void c(void) {}
MARK("kernels") void d(void) {})c");
  ASSERT_EQ(Clang.Status, 0) << Clang.Messages;
  expectRewrite(Clang.Output + R"(
; CHECK: @hits = {{.*}}addrspace(1) global
; CHECK: ptx_kernel void @a() #0
; CHECK: ptx_kernel void @b() #1
; CHECK: ptx_kernel void @c() #2
; CHECK: dso_local void @d()
; CHECK: #0 = {{.*}} "nvvm.maxnreg"="40" "nvvm.maxntid"="16,8"
; CHECK: #1 = {{.*}} "nvvm.maxntid"="256" "nvvm.minctasm"="2"
; CHECK: #2 = {{.*}} "nvvm.reqntid"="1,4"
; CHECK: !nvvm.annotations = !{!{{[0-9]+}}, !{{[0-9]+}}}
; CHECK-DAG: !{ptr @photo, !"texture", i32 1}
; CHECK-DAG: !{ptr addrspace(1) @hits, !"managed", i32 1})");
}

TEST_F(EmitAnnotations, RejectsAnAnnotateAttributeWithoutItsNumber) {
  expectError(R"(
@text = private constant [8 x i8] c"maxntid\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x {ptr, ptr, ptr, i32, ptr}]
    [{ptr, ptr, ptr, i32, ptr} {ptr @k, ptr @text, ptr null, i32 1, ptr null}]
define ptx_kernel void @k() { ret void })",
              "needs one to three numbers");
}

TEST_F(EmitAnnotations, InfersRolesFromWhereHandlesGo) {
  expectRewrite(R"(
; CHECK: !nvvm.annotations = !{!0, !1, !2, !3}
; CHECK-DAG: @direct, !"texture"
; CHECK-DAG: @in_assembly, !"texture"
; CHECK-DAG: @passed, !"surface"
; CHECK-DAG: @filter, !"sampler"
@direct = addrspace(1) global i64 0
@in_assembly = addrspace(1) global i64 0
@passed = addrspace(1) global i64 0
@filter = addrspace(1) global i64 0
@object = addrspace(1) global i64 0
define void @paint(i64 %surface) {
  %slot = alloca i64
  store i64 %surface, ptr %slot
  %s = load i64, ptr %slot
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %s, i32 0, i32 0)
  ret void
}
define ptx_kernel void @k() {
  %t = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @direct)
  %f = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @filter)
  call {float, float, float, float} @llvm.nvvm.tex.1d.v4f32.s32(i64 %t, i64 %f, i32 0)
  %a = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @in_assembly)
  call i32 asm "txq.width.b32 $0, [$1];", "=r,l"(i64 %a)
  %p = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @passed)
  call void @paint(i64 %p)
  %o = load i64, ptr addrspace(1) @object
  call i32 @llvm.nvvm.txq.width(i64 %o)
  ret void
})");
}

std::string managedVariable(const std::string &Space) {
  return "@hits = internal " + Space + R"( global i32 0
define ptx_kernel void @k() {
  store i32 1, ptr )" +
         Space + R"( @hits
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr )" +
         Space + R"( @hits, !"managed", i32 1})";
}

TEST_F(EmitAnnotations, ManagedVariablesSurviveTheOptimiserAndTheBackEnd) {
  for (const char *Space : {"", "addrspace(1)"}) {
    expectRewrite(managedVariable(Space) + "\n; CHECK: @llvm.compiler.used");
    EXPECT_TRUE(matchesChecks(ptxFor(managedVariable(Space), {"-O3"}), R"(
CHECK: .attribute(.managed) .align 4 .u32 hits
CHECK: st.global.b32 [hits], 1)"));
  }
  expectError(managedVariable("addrspace(4)"), "must be in global memory");
}

const std::string Bounded = R"(
define ptx_kernel void @k(i32, ptr byval(i64) "nvvm.grid_constant")
    "nvvm.maxntid"="16,8" "nvvm.minctasm"="2" { ret void }
define void @f({i32} alignstack(16)) { ret void }
)";

TEST_F(EmitAnnotations, WritesTheLegacyForm) {
  Pipeline = "emit-annotations<legacy>";
  expectRewrite(Bounded + R"(
; CHECK: define ptx_kernel void @k
; CHECK: !{ptr @k, !"kernel", i32 1}
; CHECK-NEXT: !{ptr @k, !"maxntidx", i32 16}
; CHECK-NEXT: !{ptr @k, !"maxntidy", i32 8}
; CHECK-NEXT: !{ptr @k, !"minctasm", i32 2}
; CHECK-NEXT: !{ptr @k, !"grid_constant", ![[LIST:[0-9]+]]}
; CHECK-NEXT: ![[LIST]] = !{i32 2}
; CHECK-NEXT: !{ptr @f, !"align", i32 65552})");
}

TEST_F(EmitAnnotations, TheLegacyFormChangesNothingInThePtx) {
  EXPECT_EQ(ptxFor(Bounded, {"-passes=emit-annotations<legacy>"}),
            ptxFor(Bounded, {"-passes=emit-annotations"}));
}

TEST_F(EmitAnnotations, FrontendsBoundsReachThePtx) {
  for (auto [File, Checks] :
       {std::pair("nvvm-ir/annotations.ll", R"(CHECK: .managed
                                               CHECK: .reqntid 8, 2
                                               CHECK: .maxnreg 40)"),
        {"clang-cuda/modern.19.O2.ll", R"(CHECK: .maxntid 256
                                          CHECK: .minnctapersm 1
                                          CHECK: .maxclusterrank 4)"},
        {"clang-opencl/buffers.14.nocall.ll", "CHECK: .reqntid 64, 1, 1"}})
    EXPECT_TRUE(matchesChecks(
        ptxFor("", {inputPath(File), "-passes=emit-annotations"}), Checks));
}

} // namespace
} // namespace nvptxopt::test
