#include "tests/passes/link/LinkFixture.h"
#include "tests/support/Executor.h"

#include <filesystem>

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

namespace nvptxopt::test {
namespace {

TEST_F(LinkLibraries, TakesOnlyWhatIsNeededAndInlinesIt) {
  Options.Link.Libraries = {
      bitcode("a.bc", returning("wanted", 1) + returning("spare", 2)),
      Dir.write("b.ll", returning("wanted", 3))};
  PassResult Result = run(calling("wanted"));
  EXPECT_EQ(resultOf(Result), 1);
  EXPECT_THAT(Result.After,
              AllOf(Not(HasSubstr("wanted")), Not(HasSubstr("spare"))));
  EXPECT_THAT(Read, ElementsAre(Options.Link.Libraries[0]));
}

TEST_F(LinkLibraries, ReadsNothingWhenNothingIsMissing) {
  Options.Link.Libraries = {Dir.write("a.ll", returning("own", 1))};
  Options.Link.Libdevice = Dir.path("absent.bc");
  expectUntouched(returning("own", 2) + "declare float @__nv_expf(float)");
  EXPECT_THAT(Read, IsEmpty());
}

TEST_F(LinkLibraries, MembersThatNeedEachOtherShareTheirState) {
  std::string First = bitcode("first.bc", R"(
    @state = internal addrspace(1) global i32 0
    declare i32 @bounce()
    define i32 @set() {
      store i32 42, ptr addrspace(1) @state
      %r = call i32 @bounce()
      ret i32 %r
    }
    define i32 @get() {
      %r = load i32, ptr addrspace(1) @state
      ret i32 %r
    })");
  std::string Second = bitcode("second.bc", R"(
    @state = internal addrspace(1) global i32 0
    declare i32 @get()
    define i32 @bounce() {
      store i32 7, ptr addrspace(1) @state
      %r = call i32 @get()
      ret i32 %r
    })");
  Options.Link.Libraries = {Dir.path("lib.a")};
  runProgram(llvmTool("llvm-ar"), {"rc", Dir.path("lib.a"), Second,
                                   Dir.write("notes.txt", "no IR"), First});
  EXPECT_EQ(resultOf(run(calling("set"))), 42);
}

TEST_F(LinkLibraries, WhatStaysIsInternalAndLeavesTheTargetAlone) {
  Options.Link.Libraries = {Dir.write("a.ll", R"(
    target triple = "nvptx64-nvidia-nvcl"
    $big = comdat any
    define linkonce_odr i32 @big() noinline "target-cpu"="sm_120" comdat {
      %r = call i32 @recursive()
      ret i32 %r
    }
    define i32 @recursive() {
      %r = call i32 @recursive()
      ret i32 %r
    }
    !llvm.module.flags = !{!0}
    !0 = !{i32 4, !"nvvm-reflect-ftz", i32 1})")};
  EXPECT_THAT(run(calling("big")).After,
              AllOf(HasSubstr("nvptx64-nvidia-cuda"),
                    HasSubstr("define internal i32 @big"),
                    HasSubstr("define internal i32 @recursive"),
                    Not(HasSubstr("sm_120")), Not(HasSubstr("reflect"))));
}

TEST_F(LinkLibraries, ReflectionFollowsTheOptionsThenTheModule) {
  Options.Link.Libdevice = bitcode("libdevice.bc", R"(
    @arch = private constant [12 x i8] c"__CUDA_ARCH\00"
    @ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
    @sqrt = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"
    declare i32 @__nvvm_reflect(ptr)
    declare i32 @only.on.old.gpus()
    define i32 @__nv_probe() {
      %arch = call i32 @__nvvm_reflect(ptr @arch)
      %is.old = icmp ult i32 %arch, 700
      br i1 %is.old, label %old, label %new
    old:
      %x = call i32 @only.on.old.gpus()
      ret i32 %x
    new:
      %ftz = call i32 @__nvvm_reflect(ptr @ftz)
      %sqrt = call i32 @__nvvm_reflect(ptr @sqrt)
      %tens = mul i32 %ftz, 10
      %flags = add i32 %tens, %sqrt
      %r = add i32 %arch, %flags
      ret i32 %r
    })");
  std::string Plain = calling("__nv_probe");
  std::string Flushing = Plain + R"(!llvm.module.flags = !{!0}
                                    !0 = !{i32 4, !"nvvm-reflect-ftz", i32 1})";
  EXPECT_THAT(run(Plain).After,
              AllOf(HasSubstr("store i32 901"), Not(HasSubstr("old.gpus"))));
  EXPECT_EQ(resultOf(run(Flushing)), 911);
  Options.Math.FlushToZero = Options.Math.PreciseSqrt = false;
  EXPECT_EQ(resultOf(run(Flushing)), 900);
}

TEST_F(LinkLibraries, RejectsAComputedReflectionQuery) {
  expectError(R"(
    declare i32 @__nvvm_reflect(ptr)
    define i32 @f(ptr %name) {
      %r = call i32 @__nvvm_reflect(ptr %name)
      ret i32 %r
    })",
              "string literal");
}

TEST_F(LinkLibraries, FindsLibdeviceInEachLayout) {
  for (std::string Folder : {"nvidia/nvvm/libdevice", "conda/lib",
                             "debian/lib/nvidia-cuda-toolkit/libdevice"}) {
    std::filesystem::create_directories(Dir.path(Folder));
    bitcode(Folder + "/libdevice.10.bc", returning("__nv_probe", 5));
    Options.Link.CudaPath = Dir.path(Folder.substr(0, Folder.find('/')));
    EXPECT_EQ(resultOf(run(calling("__nv_probe"))), 5);
  }
}

TEST_F(LinkLibraries, MissingLibdeviceIsAnErrorOnlyInAFinalLink) {
  Options.Link.CudaPath = Dir.path("empty");
  EXPECT_THAT(expectUntouched(calling("__nv_probe")).Messages,
              HasSubstr("warning: "));
  Options.Link.RequireDefinitions = true;
  EXPECT_THAT(expectError(calling("__nv_probe"), "'__nv_probe'").Messages,
              HasSubstr("--libdevice"));
}

TEST_F(LinkLibraries, SourceStageLeavesLibdeviceForLater) {
  Pipeline = "link-libraries<source>";
  Options.Link.Libdevice = Dir.write("a.ll", returning("__nv_probe", 5));
  expectUntouched(calling("__nv_probe"));
}

TEST_F(LinkLibraries, BadLibrariesAreNamed) {
  const std::pair<std::string, std::string> Cases[] = {
      {Dir.path("absent.bc"), "No such file"},
      {Dir.write("junk.bc", "junk"), "junk.bc:1:1"},
      {Dir.write("host.ll", "target triple = \"x86_64-linux\"\n"), "x86_64"},
      {bitcode("broken.bc",
               "define i32 @f() { %x = add i32 %x, 1\n ret i32 %x }"),
       "invalid IR"}};
  for (const auto &[Path, Words] : Cases) {
    Options.Link.Libraries = {Path};
    EXPECT_THAT(expectError(calling("f"), Words).Messages, HasSubstr(Path));
  }
}

TEST_F(LinkLibraries, WrongDeclarationOfLibdeviceIsReported) {
  Options.Link.Libdevice =
      Dir.write("a.ll", "define float @__nv_f(float %x) { ret float %x }");
  expectError(calling("__nv_f"), "declare it as float (float)");
}

TEST_F(LinkLibraries, WeakReferencesBecomeNullOnlyInAFinalLink) {
  const std::string IR = R"(
    ; CHECK: store ptr null
    ; CHECK: store ptr addrspace(3) @dynamic
    @optional = extern_weak addrspace(4) global i32
    @dynamic = extern_weak addrspace(3) global [0 x i32]
    define void @f(ptr %p) {
      store ptr addrspacecast (ptr addrspace(4) @optional to ptr), ptr %p
      store ptr addrspace(3) @dynamic, ptr %p
      ret void
    })";
  Options.WritesPtx = false;
  expectUntouched(IR);
  Options.Link.RequireDefinitions = true;
  expectRewrite(IR);
}

TEST_F(LinkLibraries, AnExternalCopyServesOnlyInAFinalLink) {
  const std::string IR = R"(
    ; CHECK: @state = available_externally global
    ; CHECK: define internal i32 @inline(
    @state = available_externally global i32 0
    define available_externally i32 @inline() { ret i32 4 }
    define void @f() {
      %v = call i32 @inline()
      store i32 %v, ptr @state
      ret void
    })";
  Options.WritesPtx = false;
  expectUntouched(IR);
  Options.Link.RequireDefinitions = true;
  expectRewrite(IR);
}

TEST_F(LinkLibraries, ALaterLinkDoesNotRepeatConstructors) {
  Options.Link.Libraries = {
      Dir.write("a.ll", returning("early", 1) + returning("late", 2) + R"(
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }]
        [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]
    @state = internal addrspace(1) global i32 0
    define internal void @start() {
      store i32 42, ptr addrspace(1) @state
      ret void
    })")};
  expectRewrite(run(calling("early")).After + R"(
    ; CHECK-DAG: @llvm.global_ctors = appending global [1 x
    ; CHECK-DAG: @llvm.compiler.used = {{.*}} @state
    declare i32 @late()
    define i32 @other() {
      %v = call i32 @late()
      ret i32 %v
    })");
}

TEST_F(LinkLibraries, APrivateSymbolHasOneAddress) {
  for (std::string Tag : {"@tag = internal constant i32 7",
                          "define internal void @tag() { ret void }"}) {
    Options.Link.Libraries = {Dir.write("a.ll", Tag + R"(
      declare i32 @relay(ptr)
      define i32 @first() {
        %v = call i32 @relay(ptr @tag)
        ret i32 %v
      }
      define i32 @is_tag(ptr %p) {
        %same = icmp eq ptr %p, @tag
        %v = zext i1 %same to i32
        ret i32 %v
      })"),
                              Dir.write("b.ll", R"(
      declare i32 @is_tag(ptr)
      define i32 @relay(ptr %p) {
        %v = call i32 @is_tag(ptr %p)
        ret i32 %v
      })")};
    EXPECT_EQ(resultOf(run(calling("first"))), 1);
  }
}

TEST_F(LinkLibraries, NewUsesTheProgramsOwnMalloc) {
  const std::string Malloc = R"(
    declare void @abort()
    define ptr @malloc(i64 %size) {
      call void @abort()
      unreachable
    })";
  const std::string Kernel = R"(
    declare ptr @_Znwm(i64)
    define ptx_kernel void @k(ptr %out) {
      %p = call ptr @_Znwm(i64 4)
      store ptr %p, ptr %out
      ret void
    })";
  for (const std::string &Ptx :
       {ptxFor(Kernel + Malloc, {"--internalize"}),
        ptxFor(Kernel, {"--link=" + Dir.write("a.ll", Malloc)})})
    EXPECT_THAT(Ptx, AllOf(HasSubstr("trap;"), Not(HasSubstr(".extern"))));
}

TEST_F(LinkLibraries, ALibraryKeepsItsFieldOffsets) {
  Options.Link.Libraries = {bitcode("a.bc", R"(
    target datalayout = "e-i64:64-i128:128"
    define i32 @offset() {
      %field = getelementptr { i8, i256 }, ptr null, i32 0, i32 1
      %v = ptrtoint ptr %field to i32
      ret i32 %v
    })")};
  EXPECT_EQ(resultOf(run(calling("offset"))), 16);
}

TEST_F(LinkLibraries, TheOptimiserDecidesWhatToInlineOfUsersLibraries) {
  Pipeline = "link-libraries<source;no-inline>";
  Options.Link.Libraries = {Dir.write("a.ll", returning("wanted", 1))};
  expectRewrite(calling("wanted") + "; CHECK: call i32 @wanted()");
}

TEST_F(LinkLibraries, OpenClAtomicsAreDeviceWideUnlessExplicit) {
  Options.Link.Libclc = bitcode("libclc.bc", R"(
    define void @_Z10atomic_incPi(ptr %p) {
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    }
    define void @_Z21atomic_store_explicitPi(ptr %p) {
      store atomic i32 0, ptr %p monotonic, align 4
      ret void
    })");
  expectRewrite(R"(
    ; CHECK: atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
    ; CHECK: store atomic i32 0, ptr %p monotonic
    declare void @_Z10atomic_incPi(ptr)
    declare void @_Z21atomic_store_explicitPi(ptr)
    define void @f(ptr %p) {
      call void @_Z10atomic_incPi(ptr %p)
      call void @_Z21atomic_store_explicitPi(ptr %p)
      ret void
    })");
}

TEST_F(LinkLibraries, LibraryOwnsTheCNamesThatItDefines) {
  std::string Library = Dir.write("a.ll", R"(
    define float @sinf(float %x) { ret float 42.0 })");
  EXPECT_THAT(ptxFor(R"(
    declare float @sinf(float)
    define ptx_kernel void @k(ptr %p, float %x) {
      %r = call float @sinf(float %x)
      store float %r, ptr %p
      ret void
    })",
                     {"--link=" + Library}),
              HasSubstr("1109917696")); // The bits of 42.0.
}

TEST_F(LinkLibraries, MissingLibdeviceIsReportedOnce) {
  std::string Messages =
      compileIR(calling("__nv_probe"),
                {"-O3", "--emit=ptx", "--cuda-path=" + Dir.path("empty")})
          .Messages;
  EXPECT_THAT(Messages, HasSubstr("was not found"));
  EXPECT_EQ(Messages.find("__nv_probe"), Messages.rfind("__nv_probe"));
}

TEST_F(LinkLibraries, StagesShareALibrarysState) {
  std::string Allocator = Dir.write("a.ll", R"(
    @next = internal addrspace(1) global i64 0
    define ptr @malloc(i64 %size) {
      %old = load i64, ptr addrspace(1) @next
      %new = add i64 %old, %size
      store i64 %new, ptr addrspace(1) @next
      %block = inttoptr i64 %old to ptr
      ret ptr %block
    })");
  // The call to malloc behind `new` appears only after the first stage.
  ToolResult Result = compileIR(R"(
    declare ptr @malloc(i64)
    declare ptr @_Znwm(i64)
    define ptx_kernel void @k(ptr %out) {
      call ptr @malloc(i64 48)
      %second = call ptr @_Znwm(i64 16)
      %address = ptrtoint ptr %second to i32
      store i32 %address, ptr %out
      ret void
    })",
                                {"-S", "--link=" + Allocator});
  EXPECT_THAT(runKernel(Result.Output).buffer<int>(0, 1), ElementsAre(48));
}

/// A program that replaces only the two simplest allocation operators.
const std::string OwnOperators = R"(
  @count = internal addrspace(1) global i32 0
  define ptr @_Znwm(i64 %size) {
    ret ptr addrspacecast (ptr addrspace(1) @count to ptr)
  }
  define void @_ZdlPv(ptr %block) {
    store i32 42, ptr %block
    ret void
  })";
const std::string UsesArrayOperators = R"(
  declare ptr @_Znam(i64)
  declare void @_ZdaPvm(ptr, i64)
  define ptx_kernel void @k(ptr %out) {
    %block = call ptr @_Znam(i64 4) nobuiltin
    call void @_ZdaPvm(ptr %block, i64 4) nobuiltin
    %seen = load volatile i32, ptr %block
    store i32 %seen, ptr %out
    ret void
  })";

TEST_F(LinkLibraries, EveryFormOfNewAndDeleteReachesAReplacement) {
  std::string Library = "--link=" + Dir.write("a.ll", OwnOperators);
  for (const char *Level : {"-O0", "-O3"}) {
    Arguments Apart = {Level, "--relocatable", "--internalize"};
    const std::vector<std::string> Programs[] = {
        {ptxFor(UsesArrayOperators + OwnOperators, {Level})},
        {ptxFor(UsesArrayOperators, {Level, Library})},
        {ptxFor(UsesArrayOperators, Apart), ptxFor(OwnOperators, Apart)}};
    for (const std::vector<std::string> &Modules : Programs)
      EXPECT_THAT(runLinkedPtx(Modules).buffer<int>(0, 1), ElementsAre(42));
  }
}

TEST_F(LinkLibraries, RelocatablePtxReachesWhatAnotherModuleDefines) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Other = ptxFor(returning("copied", 1) + returning("weak", 20) +
                                 "@state = addrspace(1) global i32 300\n"
                                 "@optional = addrspace(1) global i32 4000",
                             {"--relocatable"});
  for (const char *Level : {"-O0", "-O3"}) {
    std::string Ptx = ptxFor(R"(
      @state = available_externally addrspace(1) global i32 300
      @optional = extern_weak addrspace(1) global i32
      declare extern_weak i32 @weak()
      define available_externally i32 @copied() noinline { ret i32 1 }
      define ptx_kernel void @k(ptr %out) {
        %a = call i32 @copied()
        %b = call i32 @weak()
        %c = load i32, ptr addrspace(1) @state
        %d = load i32, ptr addrspace(1) @optional
        %ab = add i32 %a, %b
        %cd = add i32 %c, %d
        %sum = add i32 %ab, %cd
        store i32 %sum, ptr %out
        ret void
      })",
                             {Level, "--relocatable"});
    EXPECT_EQ(assemble(Ptx, {"-c"}).Status, 0);
    EXPECT_THAT(runLinkedPtx({Ptx, Other}).buffer<int>(0, 1),
                ElementsAre(4321));
  }
}

TEST_F(LinkLibraries, ReflectionMayBeInvokedButNotPassedAround) {
  const std::string Reflect = "declare i32 @__nvvm_reflect(ptr)\n";
  EXPECT_EQ(runPtxKernel(ptxFor(Reflect + R"(
    @arch = private constant [12 x i8] c"__CUDA_ARCH\00"
    declare i32 @personality(...)
    define ptx_kernel void @k(ptr %out) personality ptr @personality {
      %r = invoke i32 @__nvvm_reflect(ptr @arch) to label %done unwind label %pad
    done:
      store i32 %r, ptr %out
      ret void
    pad:
      %e = landingpad { ptr, i32 } cleanup
      resume { ptr, i32 } %e
    })",
                                {"-mcpu=sm_90"}))
                .buffer<int>(0, 1)
                .at(0),
            900);
  EXPECT_THAT(
      compileIR(Reflect + "@p = addrspace(1) global ptr @__nvvm_reflect",
                {"-O3", "--emit=ptx"})
          .Messages,
      HasSubstr("can only be called directly"));
}

TEST(Libdevice, IsInlinedAndExactByDefault) {
  REQUIRE_CUDA_TOOLKIT();
  const std::string IR = R"(
    declare float @__nv_sqrtf(float)
    define ptx_kernel void @k(ptr %p, float %x) {
      %r = call ptx_device float @__nv_sqrtf(float %x)
      store float %r, ptr %p
      ret void
    })";
  for (const char *Level : {"-O0", "-O3"})
    EXPECT_THAT(ptxFor(IR, {Level}),
                AllOf(HasSubstr("sqrt.rn.f32"), Not(HasSubstr(".func"))));
  EXPECT_THAT(ptxFor(IR, {"--ftz", "--prec-sqrt=false"}),
              HasSubstr("sqrt.approx.ftz.f32"));
}

} // namespace
} // namespace nvptxopt::test
