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

TEST_F(RelaxCudaAtomics, ClangsBuiltins) {
  expectRewrite(ClangCuda + kernel(R"(
    ; CHECK: add ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw add ptr %p, i32 1 seq_cst
    ; CHECK: fadd {{.*}} syncscope("device") monotonic
    atomicrmw fadd ptr %p, double 1.0 seq_cst
    ; CHECK: cmpxchg {{.*}} syncscope("device") monotonic monotonic
    cmpxchg ptr %p, i64 0, i64 1 seq_cst seq_cst
    ; CHECK: or ptr %q, i32 1 acq_rel
    atomicrmw or ptr %q, i32 1 acq_rel)"));
}

TEST_F(RelaxCudaAtomics, WhatNoBuiltinGivesStays) {
  for (const char *Atomic :
       {"atomicrmw add ptr %p, i32 1 monotonic",
        "atomicrmw add ptr %p, i32 1 syncscope(\"block\") seq_cst",
        "atomicrmw volatile add ptr %p, i32 1 seq_cst",
        "atomicrmw nand ptr %p, i32 1 seq_cst",
        "atomicrmw sub ptr %p, i32 1 seq_cst",
        "atomicrmw add ptr %p, i8 1 seq_cst",
        "cmpxchg weak ptr %p, i32 0, i32 1 seq_cst seq_cst",
        "cmpxchg ptr %p, i32 0, i32 1 seq_cst acquire",
        "load atomic i32, ptr %p seq_cst, align 4"})
    expectUntouched(ClangCuda + kernel(Atomic));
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

TEST_F(RelaxCudaAtomics, SignsOfCppAtomicsKeepTheOrderingForGood) {
  for (const char *Sign :
       {"store atomic i32 0, ptr %q seq_cst, align 4",
        "load atomic i32, ptr %p acquire, align 4",
        "atomicrmw xchg ptr %p, i32 0 release", "fence seq_cst"}) {
    PassResult Result = run(kernel(Add + Sign).append(ClangCuda));
    EXPECT_THAT(Result.After, AllOf(Not(HasSubstr(Relaxed)),
                                    HasSubstr("!nvptx.exact.atomics")));
    EXPECT_THAT(Result.Remarks, HasSubstr("stays seq_cst"));
  }
  expectUntouched(ClangCuda + "!nvptx.exact.atomics = !{}\n" + kernel(Add));
}

TEST_F(RelaxCudaAtomics, TellsUnoptimisedClangsTwoKindsApart) {
  const std::string Source = R"(
    extern "C" {
    __attribute__((device)) int counter;
    __attribute__((device)) int cuda(int *p, int v) {
      int one = 1;
      __nvvm_atom_add_gen_i(p, one);
      return __nvvm_atom_cas_gen_i(p, 0, v);
    }
    __attribute__((device)) int direct(int v) {
      return __nvvm_atom_add_gen_i(&counter, v);
    }
    __attribute__((device)) bool cpp(int *p, int v) {
      __atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST);
      __atomic_exchange_n(p, v, __ATOMIC_SEQ_CST);
      return __atomic_compare_exchange_n(p, &v, 1, false, __ATOMIC_SEQ_CST,
                                         __ATOMIC_SEQ_CST);
    }
    __attribute__((device)) bool generic(int *p, _Atomic(int) *q, int v, int w) {
      *q |= v;
      __atomic_exchange(p, &v, &w, __ATOMIC_SEQ_CST);
      return __atomic_compare_exchange(p, &v, &w, false, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
    }
    })";
  ToolResult Clang =
      runProgram(llvmTool("clang"),
                 {"-x", "cuda", "--cuda-device-only", "-nocudainc",
                  "-nocudalib", "--cuda-gpu-arch=sm_75", "-O2", "-Xclang",
                  "-disable-llvm-passes", "-emit-llvm", "-S", "-", "-o", "-"},
                 Source);
  ASSERT_EQ(Clang.Status, 0) << Clang.Messages;
  EXPECT_TRUE(matchesChecks(run(Clang.Output).After, R"(
    ; CHECK-LABEL: @cuda(
    ; CHECK-COUNT-2: syncscope("device") monotonic
    ; CHECK-LABEL: @direct(
    ; CHECK: syncscope("device") monotonic
    ; CHECK-LABEL: @cpp(
    ; CHECK-COUNT-3: seq_cst
    ; CHECK-LABEL: @generic(
    ; CHECK-COUNT-3: seq_cst)"));
}

TEST_F(RelaxCudaAtomics, NvvmDialect) {
  expectRewrite(Nvvm + kernel(R"(
    ; CHECK: max ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw max ptr %p, i32 1 monotonic
    ; CHECK: cmpxchg {{.*}} syncscope("device") monotonic monotonic
    cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
    ; CHECK: xchg ptr %p, i32 1 release
    atomicrmw xchg ptr %p, i32 1 release)"));
}

TEST_F(RelaxCudaAtomics, EachLinkedInputKeepsItsOwnMeaning) {
  TempDir Folder;
  ToolResult Linked = compileIR(ClangCuda + kernel(Add, "cuda"),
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
