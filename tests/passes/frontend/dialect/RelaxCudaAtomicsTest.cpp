#include "tests/support/Executor.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

using namespace testing;

namespace nvptxopt::test {
namespace {

class RelaxCudaAtomics : public PassFixture {
protected:
  RelaxCudaAtomics() : PassFixture("relax-cuda-atomics") {}
};

const std::string ClangCuda = R"(
  !llvm.module.flags = !{!0, !1}
  !0 = !{i32 1, !"wchar_size", i32 4}
  !1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
)";
const std::string Nvvm = "!nvvmir.version = !{!2}\n!2 = !{i32 2, i32 0}\n";
const std::string Relaxed = "syncscope(\"device\") monotonic";
const std::string Add = "atomicrmw add ptr %p, i32 1 seq_cst\n";

std::string kernel(const std::string &Body, const std::string &Name = "k") {
  return "define ptx_kernel void @" + Name + "(ptr %p, ptr %q) {\n" + Body +
         "\nret void\n}\n";
}

std::string ident(const std::string &Producer) {
  return "!llvm.ident = !{!3}\n!3 = !{!\"" + Producer + "\"}\n";
}

std::string fromClang(const std::string &Source, Arguments Flags) {
  Flags.insert(Flags.end(),
               {"-x", "cuda", "--cuda-device-only", "-nocudalib",
                "--cuda-gpu-arch=sm_90", "-emit-llvm", "-S", "-", "-o", "-"});
  ToolResult Clang = runProgram(llvmTool("clang"), Flags, Source);
  EXPECT_EQ(Clang.Status, 0) << Clang.Messages;
  return Clang.Output;
}

TEST_F(RelaxCudaAtomics, WrappersAreKnownByTheirNames) {
  for (const char *Name :
       {"_ZL12__iAtomicAddPii", "__ullAtomicAdd", "_ZL12__uAtomicAddPjj.7"})
    EXPECT_THAT(run(kernel(Add, Name)).After, HasSubstr(Relaxed));
  EXPECT_THAT(run(kernel(Add, "__iAtomicAdd_block")).After,
              HasSubstr("syncscope(\"block\") monotonic"));
  EXPECT_THAT(run(kernel(Add, "__iAtomicAdd_system")).After,
              HasSubstr("i32 1 monotonic"));
  for (const char *Name :
       {"atomicAdd", "_ZL9atomicAddPii", "__myAtomicAdd",
        "__iAtomicAddAndPublish", "_ZN2my12__iAtomicAddEPii"})
    expectUntouched(kernel(Add, Name));
}

TEST_F(RelaxCudaAtomics, WarnsOnceWhereWrappersMayBeLost) {
  std::string Messages =
      expectUntouched(ClangCuda + kernel(Add + Add) + kernel(Add, "j"))
          .Messages;
  EXPECT_THAT(Messages, AllOf(HasSubstr("--atomics=cuda"),
                              HasSubstr("-gline-tables-only")));
  EXPECT_EQ(Messages.find("warning"), Messages.rfind("warning"));
  for (const char *NotCudas :
       {"atomicrmw add ptr %p, i32 1 monotonic",
        "atomicrmw add ptr %p, i32 1 syncscope(\"block\") seq_cst",
        "atomicrmw sub ptr %p, i32 1 seq_cst",
        "cmpxchg weak ptr %p, i32 0, i32 1 seq_cst seq_cst"})
    EXPECT_THAT(expectUntouched(ClangCuda + kernel(NotCudas)).Messages,
                IsEmpty());
}

TEST_F(RelaxCudaAtomics, TheOptionRelaxesAllButAnExactModule) {
  Options.AssumeCudaAtomics = true;
  EXPECT_THAT(expectRewrite(ClangCuda + kernel(R"(
    ; CHECK: add ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw add ptr %p, i32 1 seq_cst
    ; CHECK: cmpxchg {{.*}} syncscope("device") monotonic monotonic
    cmpxchg ptr %p, i64 0, i64 1 monotonic monotonic
    ; CHECK: or ptr %q, i32 1 acq_rel
    atomicrmw or ptr %q, i32 1 acq_rel)"))
                  .Messages,
              IsEmpty());
  expectUntouched("!nvptx.exact.atomics = !{}\n" + kernel(Add) +
                  kernel(Add, "__iAtomicAdd"));
}

TEST_F(RelaxCudaAtomics, OtherProducersMeanWhatTheyWrite) {
  for (const std::string &Marks :
       {std::string(), ident("clang version 22"),
        ClangCuda + ident("rustc version 1.95.0"),
        ClangCuda +
            "!llvm.module.flags = !{!4}\n!4 = !{i32 7, !\"openmp\", i32 51}\n",
        Nvvm + ident("clang version 3.8.0"),
        Nvvm + ident("clang version 3.8.0") +
            "!llvm.module.flags = !{!4}\n"
            "!4 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}\n"})
    expectUntouched(Marks + kernel(Add));
}

TEST_F(RelaxCudaAtomics, ClangsWrappersAreCheapAndCppStaysStrong) {
  REQUIRE_CUDA_TOOLKIT();
  const std::string Source = R"(
    extern "C" __global__ void cuda(unsigned *p, float *f) {
      p[0] = 0xffffffff, p[1] = 5, p[2] = -7;
      atomicMin_block(p, 5u);
      atomicMax_system(p + 1, 0xfffffff0u);
      atomicMin_block((int *)p + 2, 5);
      atomicAdd(p, 1u);
      atomicCAS(p + 3, 0u, 1u);
      atomicInc(p + 4, 9u);
      atomicExch(f, 0.5f);
      atomicAdd(f, 0.5f);
    }
    extern "C" __global__ void cpp(int *p) {
      __sync_fetch_and_add(p, 1);
      __atomic_exchange_n(p, 0, __ATOMIC_SEQ_CST);
    })";
  for (const Arguments &Flags :
       {Arguments{"-O2", "-Xclang", "-disable-llvm-passes"},
        Arguments{"-O2", "-gline-tables-only"}}) {
    ToolResult Result =
        compileIR(fromClang(Source, Flags), {"-O3", "--emit=ptx"});
    EXPECT_THAT(Result.Messages, IsEmpty());
    EXPECT_TRUE(matchesChecks(Result.Output, R"(
      ; CHECK-LABEL: .entry cuda(
      ; CHECK-NOT: {{fence|membar}}
      ; CHECK-LABEL: .entry cpp(
      ; CHECK-COUNT-2: fence.sc.sys)"));
    EXPECT_THAT(runPtxKernel(Result.Output).buffer<int>(0, 3),
                ElementsAre(6, -16, -7));
  }
}

const std::string BothSigns = R"(
  extern "C" __global__ void k(int *p) {
    p[0] = p[1] = p[2] = p[3] = p[4] = p[5] = -1;
    atomicMin_block((unsigned *)p, 5u);
    atomicMin_block(p + 1, 5);
    atomicMax_system((unsigned long long *)p + 1, 7ull);
    atomicMax_system((long long *)p + 2, 7ll);
  })";

TEST_F(RelaxCudaAtomics, ScopedMinAndMaxKeepTheirSignThroughTwoRuns) {
  REQUIRE_CUDA_TOOLKIT();
  for (const Arguments &Flags :
       {Arguments{"-O0"},
        Arguments{"-O2", "-Xclang", "-disable-llvm-passes"}}) {
    ToolResult First = compileIR(fromClang(BothSigns, Flags), {"-O3", "-S"});
    ToolResult Second = compileIR(First.Output, {"--emit=ptx"});
    ASSERT_THAT(First.Messages + Second.Messages, IsEmpty());
    EXPECT_THAT(runPtxKernel(Second.Output).buffer<int>(0, 6),
                ElementsAre(5, -1, -1, -1, 7, 0));
  }
}

TEST_F(RelaxCudaAtomics, ALostSignIsAnErrorOnlyInClangsCuda) {
  std::string Lost =
      kernel("call i32 @llvm.nvvm.atomic.max.gen.i.sys(ptr %p, i32 1)");
  ToolResult Refused = compileIR(ClangCuda + Lost, {"--emit=ptx"});
  EXPECT_EQ(Refused.Status, 1);
  EXPECT_THAT(Refused.Messages, AllOf(HasSubstr("atomicMax is signed"),
                                      HasSubstr("`!nvptx.exact.atomics = !{}`"),
                                      HasSubstr("-gline-tables-only")));
  for (const std::string &Marks :
       {std::string(), ClangCuda + "!nvptx.exact.atomics = !{}\n"})
    EXPECT_THAT(compileIR(Marks + Lost, {"--emit=ptx"}).Output,
                HasSubstr("max.s32"));
}

TEST_F(RelaxCudaAtomics, NvvmDialect) {
  expectRewrite(Nvvm + kernel(R"(
    ; CHECK: max ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw max ptr %p, i32 1 monotonic
    ; CHECK: cmpxchg {{.*}} syncscope("device") monotonic monotonic
    cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
    ; CHECK: xchg ptr %p, i32 1 release
    atomicrmw xchg ptr %p, i32 1 release
    ; CHECK: !nvptx.exact.atomics)"));
}

TEST_F(RelaxCudaAtomics, EachLinkedInputKeepsItsOwnMeaning) {
  TempDir Folder;
  ToolResult Linked = compileIR(Nvvm + kernel(Add, "cuda"),
                                {Folder.write("zig.ll", kernel(Add, "zig")),
                                 "-mcpu=sm_90", "--emit=ptx"});
  EXPECT_TRUE(matchesChecks(Linked.Output, R"(
    ; CHECK-LABEL: .entry cuda(
    ; CHECK-NOT: {{fence|membar|\.sys}}
    ; CHECK-LABEL: .entry zig(
    ; CHECK: {{fence|membar}})"))
      << Linked.Messages;
}

} // namespace
} // namespace nvptxopt::test
