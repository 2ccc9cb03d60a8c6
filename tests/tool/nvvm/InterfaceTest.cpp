// The C interface, linked in. scripts/check_package.sh tries the shared
// library.

#include "tests/support/Executor.h"
#include "tool/nvvm/Recovery.h"
#include "tool/nvvm/nvvm.h"

#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <future>

using namespace nvptxopt;
using namespace nvptxopt::test;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

namespace {

struct Built {
  nvvmResult Code;
  std::string Ptx, Log;
};

} // namespace

static std::string textOf(nvvmProgram Program, auto GetSize, auto Get) {
  size_t Size = 0;
  EXPECT_EQ(GetSize(Program, &Size), NVVM_SUCCESS);
  std::string Text(Size, 'x');
  EXPECT_EQ(Get(Program, Text.data()), NVVM_SUCCESS);
  EXPECT_EQ(Text.back(), '\0');
  Text.pop_back();
  return Text;
}

static Built build(const std::string &IR,
                   std::vector<const char *> Options = {},
                   const std::string &Library = "") {
  nvvmProgram Program = nullptr;
  EXPECT_EQ(nvvmCreateProgram(&Program), NVVM_SUCCESS);
  if (!IR.empty())
    nvvmAddModuleToProgram(Program, IR.data(), IR.size(), nullptr);
  if (!Library.empty())
    nvvmLazyAddModuleToProgram(Program, Library.data(), Library.size(), "lib");
  Built Result = {nvvmVerifyProgram(Program, Options.size(), Options.data())};
  if (Result.Code == NVVM_SUCCESS)
    Result.Code = nvvmCompileProgram(Program, Options.size(), Options.data());
  Result.Ptx =
      textOf(Program, nvvmGetCompiledResultSize, nvvmGetCompiledResult);
  Result.Log = textOf(Program, nvvmGetProgramLogSize, nvvmGetProgramLog);
  EXPECT_EQ(nvvmDestroyProgram(&Program), NVVM_SUCCESS);
  EXPECT_EQ(Program, nullptr);
  return Result;
}

static std::string kernelCalling(const std::string &Callee) {
  return "declare float @" + Callee + R"((float)
  define void @k(float* %p) {
    %x = load float, float* %p
    %h = call float @)" +
         Callee + R"((float %x)
    %m = fmul float %h, %x
    %s = fadd float %m, 1.0
    store float %s, float* %p
    ret void
  }
  !nvvm.annotations = !{!0}
  !0 = !{void (float*)* @k, !"kernel", i32 1})";
}

static const std::string Kernel = kernelCalling("half");

static const std::string Library = R"(
  define float @half(float %x) {
    %h = fdiv float %x, 2.0
    ret float %h
  }
  define void @unused() { ret void })";

TEST(Nvvm, HasLibNvvmsDefaultsAndOptions) {
  Built Usual = build(Kernel + '\0');
  EXPECT_EQ(Usual.Log, "");
  EXPECT_THAT(Usual.Ptx, HasSubstr(".target sm_75"));
  EXPECT_THAT(Usual.Ptx, HasSubstr("fma.rn.f32"));
  EXPECT_THAT(Usual.Ptx, HasSubstr(".extern .func"));
  std::string Changed =
      build(Kernel, {"-arch=compute_90a", "-fma=0", "-ftz=1"}).Ptx;
  EXPECT_THAT(Changed, HasSubstr(".target sm_90a"));
  EXPECT_THAT(Changed, HasSubstr("mul.rn.ftz.f32"));
  EXPECT_THAT(build(Kernel, {"-opt=0", "-fma=1"}).Ptx, HasSubstr("mul.rn.f32"));
  std::string Versioned =
      std::string(Kernel) + "\n!nvvmir.version = !{!99}\n!99 = !{i32 2, i32 0}";
  EXPECT_THAT(build(Versioned, {"-opt=0"}).Ptx, HasSubstr("mul.rn.f32"));
}

TEST(Nvvm, CompilesWhatHasChangedSinceItVerified) {
  nvvmProgram Program = nullptr;
  nvvmCreateProgram(&Program);
  nvvmAddModuleToProgram(Program, Kernel.data(), Kernel.size(), nullptr);
  const char *Old = "-arch=compute_80", *New = "-arch=compute_90";
  auto Verify = [&] {
    EXPECT_EQ(nvvmVerifyProgram(Program, 1, &Old), NVVM_SUCCESS);
  };
  auto Compile = [&](const char *Option) {
    EXPECT_EQ(nvvmCompileProgram(Program, 1, &Option), NVVM_SUCCESS);
    return textOf(Program, nvvmGetCompiledResultSize, nvvmGetCompiledResult);
  };
  std::string Unverified = Compile(Old);
  Verify();
  EXPECT_EQ(Compile(Old), Unverified);
  EXPECT_EQ(Compile(Old), Unverified);
  Verify();
  EXPECT_THAT(Compile(New), HasSubstr(".target sm_90"));
  Verify();
  nvvmLazyAddModuleToProgram(Program, Library.data(), Library.size(), "lib");
  EXPECT_THAT(Compile(Old), Not(HasSubstr(".extern .func")));
  Verify();
  EXPECT_EQ(nvvmDestroyProgram(&Program), NVVM_SUCCESS);
}

TEST(Nvvm, TakesOnlyWhatIsUsedFromALazyModule) {
  std::string Ptx = build(Kernel, {}, Library).Ptx;
  EXPECT_THAT(Ptx, Not(HasSubstr("unused")));
  EXPECT_THAT(runPtxKernel(Ptx, {.Buffers = {{0, bytesOf<float>({6})}}})
                  .buffer<float>(0, 1),
              ElementsAre(19));
}

/// Bitcode with libdevice's triple, whose __nv_half multiplies by `Factor`.
static std::string libdeviceWith(const std::string &Factor,
                                 const std::string &More = "") {
  return runProgram(llvmTool("llvm-as"), {},
                    R"(
    target triple = "nvptx64-nvidia-gpulibs"
    @factor = internal addrspace(1) constant float )" +
                        Factor + R"(
    @link = internal addrspace(1) constant ptr addrspace(1) @factor
    define internal float @scale(float %x) {
      %p = load ptr addrspace(1), ptr addrspace(1) @link
      %f = load float, ptr addrspace(1) %p
      %r = fmul float %x, %f
      ret float %r
    }
    define float @__nv_half(float %x) {
      %r = call float @scale(float %x)
      ret float %r
    }
    define float @__nv_same(float %x) { ret float %x })" +
                        More)
      .Output;
}

static Built buildCalling(const std::string &Callee,
                          const std::string &Libdevice) {
  return build(kernelCalling(Callee), {}, Libdevice);
}

TEST(Nvvm, KeepsLibdeviceOpenWithoutMixingUpTwo) {
  auto Result = [](const char *Callee, const std::string &Libdevice) {
    return runPtxKernel(buildCalling(Callee, Libdevice).Ptx,
                        {.Buffers = {{0, bytesOf<float>({6})}}})
        .buffer<float>(0, 1)[0];
  };
  std::string Usual = libdeviceWith("0.5");
  std::string First = buildCalling("__nv_half", Usual).Ptx;
  EXPECT_EQ(Result("__nv_same", Usual), 37);
  EXPECT_EQ(Result("__nv_half", Usual), 19);
  EXPECT_EQ(buildCalling("__nv_half", Usual).Ptx, First);
  EXPECT_THAT(buildCalling("__nv_absent", Usual).Ptx,
              HasSubstr(".extern .func"));
  EXPECT_EQ(Result("__nv_half", libdeviceWith("2.0")), 73);
  EXPECT_EQ(Result("__nv_twin",
                   libdeviceWith("2.0", "@__nv_twin = alias float (float), "
                                        "ptr @__nv_half")),
            73);
}

TEST(Split, NvvmSharesLibdeviceBetweenThreads) {
  std::string Libdevice = libdeviceWith("0.5");
  auto Build = [&] { return buildCalling("__nv_half", Libdevice).Ptx; };
  std::string Expected = Build();
  EXPECT_THAT(Expected, Not(HasSubstr(".extern .func")));
  std::vector<std::future<std::string>> Builds(4);
  for (std::future<std::string> &Each : Builds)
    Each = std::async(std::launch::async, Build);
  for (std::future<std::string> &Each : Builds)
    EXPECT_EQ(Each.get(), Expected);
}

TEST(Nvvm, TakesNumbasDeclarationOfAVoidFunction) {
  REQUIRE_CUDA_TOOLKIT();
  auto Calling = [](const std::string &Use) {
    return build(R"(
      declare i8* @__nv_sincosf(float, float*, float*)
      define ptx_kernel void @k(float* %s, float* %c) {
        %none = call i8* @__nv_sincosf(float 0.0, float* %s, float* %c)
        )" + Use +
                 " ret void }");
  };
  EXPECT_THAT(runPtxKernel(Calling("").Ptx).buffer<float>(1, 1),
              ElementsAre(1));
  EXPECT_THAT(Calling("store i8 0, i8* %none").Log, HasSubstr("wrong type"));
}

TEST(Nvvm, NamesWhatIsWrong) {
  auto Expect = [](const Built &Result, nvvmResult Code, const char *Words) {
    EXPECT_STREQ(nvvmGetErrorString(Result.Code), nvvmGetErrorString(Code));
    EXPECT_THAT(Result.Log, HasSubstr(Words));
    EXPECT_EQ(Result.Ptx.empty(), Code != NVVM_SUCCESS);
  };
  Expect(build(Kernel, {"-gen-lto"}), NVVM_ERROR_INVALID_OPTION, "lto=False");
  Expect(build(Kernel, {"-opt=2"}), NVVM_ERROR_INVALID_OPTION,
         "-opt=2 is an unsupported option");
  Expect(build(Kernel, {"-arch=compute_1"}), NVVM_ERROR_INVALID_OPTION, "sm_1");
  Expect(build("", {}, Library), NVVM_ERROR_NO_MODULE_IN_PROGRAM, "no module");
  Expect(build("not IR"), NVVM_ERROR_INVALID_IR, "<unnamed>:1:1");
  Expect(build("target triple = \"x86_64\""), NVVM_ERROR_INVALID_IR,
         "Invalid target triple");
  Expect(build(Kernel, {}, "not IR"), NVVM_ERROR_COMPILATION, "'lib'");
  Expect(build("define ptx_kernel void @k() noinline { ret void }"),
         NVVM_SUCCESS, "overriding noinline attribute");
  EXPECT_EQ(nvvmCompileProgram(nullptr, 0, nullptr),
            NVVM_ERROR_INVALID_PROGRAM);
}

TEST(Split, NvvmServesSeveralThreads) {
  std::vector<std::future<Built>> Builds(4);
  for (std::future<Built> &Each : Builds)
    Each = std::async(std::launch::async,
                      [] { return build(Kernel, {}, Library); });
  std::string Expected = build(Kernel, {}, Library).Ptx;
  EXPECT_THAT(Expected, HasSubstr(".entry k"));
  for (std::future<Built> &Each : Builds)
    EXPECT_EQ(Each.get().Ptx, Expected);
}

static int recurse(int Depth) {
  volatile int Kept = Depth;
  return Depth < 0 ? 0 : recurse(Depth + 1) + Kept;
}

[[noreturn]] static void failInEachWay() {
  std::signal(SIGBUS, [](int) { llvm::errs() << "host;"; });
  for (auto Fail : std::initializer_list<void (*)()>{
           [] { llvm::reportFatalUsageError("fatal"); },
           [] { llvm::report_bad_alloc_error(""); }, [] { std::abort(); },
           [] { recurse(0); },
           [] {
             startReading(1);
             countAllocation(1 << 30);
             countAllocation(1 << 30);
           },
           [] { std::thread([] { std::raise(SIGBUS); }).join(); }})
    llvm::errs() << toString(runRecoverably(Fail)) + ";";
  std::raise(SIGBUS);
  // Abandoned work leaks, which a sanitizer would report at a normal exit.
  std::_Exit(build(Kernel).Code);
}

TEST(Nvvm, OutlivesItsCrashesAndLeavesTheHostsAlone) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(failInEachWay(), testing::ExitedWithCode(0),
              "stop: fatal;.*out of memory;.*Aborted;.*Segmentation fault;the "
              "IR is corrupt.*too much memory;host;;host;");
}
