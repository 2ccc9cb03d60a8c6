#include "tests/support/Oracle.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/Support/FormatVariadic.h"

#include <regex>

using llvm::formatv;
using testing::HasSubstr;
using testing::Not;

namespace nvptxopt::test {
namespace {

struct LowerAtomics : PassFixture {
  LowerAtomics() : PassFixture("lower-atomics") {}
};

std::string kernel(const std::string &Body) {
  return "define ptx_kernel void @k(ptr %p, ptr addrspace(3) %shared) {\n" +
         Body + "\nret void\n}";
}

/// The synchronising instructions of the PTX, without operands.
std::string synchronisation(const std::string &Body, const std::string &Cpu) {
  std::string Ptx = ptxFor(kernel(Body), {"-mcpu=" + Cpu}), Found;
  std::regex Opcode(
      R"((atom|fence|membar|(ld|st)\.(volatile|relaxed|acquire|release))\.[\w.]+)");
  for (std::sregex_iterator Match(Ptx.begin(), Ptx.end(), Opcode), End;
       Match != End; ++Match)
    Found += (Found.empty() ? "" : " ") + Match->str();
  return std::regex_replace(Found, std::regex(R"(\.global)"), "");
}

TEST(AtomicsInPtx, OrderingsAndScopesReachThePtx) {
  const char *Cases[][3] = {
      {"sm_75", "atomicrmw add ptr %p, i32 1 seq_cst",
       "fence.sc.sys atom.sys.add.s32 fence.acq_rel.sys"},
      {"sm_75", "atomicrmw add ptr %p, i32 1 syncscope(\"device\") monotonic",
       "atom.add.u32"},
      {"sm_75", "atomicrmw or ptr %p, i64 1 syncscope(\"block\") release",
       "fence.acq_rel.cta atom.cta.or.b64"},
      {"sm_75", "atomicrmw umax ptr %p, i32 1 acquire",
       "atom.sys.max.u32 fence.acq_rel.sys"},
      {"sm_75", "atomicrmw xor ptr %p, i8 1 monotonic", "atom.sys.xor.b32"},
      {"sm_75", "atomicrmw fadd ptr %p, half 1.0 monotonic",
       "atom.sys.add.noftz.f16"},
      {"sm_75", "atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic",
       "atom.shared.add.u32"},
      {"sm_75", "atomicrmw add ptr %p, i32 1 syncscope(\"novel\") monotonic",
       "atom.sys.add.s32"},
      {"sm_75", "fence syncscope(\"agent-one-as\") seq_cst", "fence.sc.gpu"},
      {"sm_75", "fence syncscope(\"cluster\") seq_cst", "fence.sc.gpu"},
      {"sm_90", "fence syncscope(\"cluster\") seq_cst", "fence.sc.cluster"},
      {"sm_75", "fence syncscope(\"singlethread\") seq_cst", ""},
      {"sm_75",
       "load atomic i32, ptr %p syncscope(\"singlethread\") acquire, align 4",
       "ld.relaxed.cta.b32"},
      {"sm_75", "load atomic <2 x float>, ptr %p acquire, align 8",
       "ld.acquire.sys.b64"},
      {"sm_60", "load atomic i32, ptr %p acquire, align 4",
       "ld.volatile.b32 membar.sys"},
      {"sm_35",
       "store atomic i32 1, ptr %p syncscope(\"device\") release, align 4",
       "membar.gl st.volatile.b32"},
      {"sm_35",
       "cmpxchg ptr %p, i32 0, i32 1 syncscope(\"device\") release acquire",
       "membar.gl atom.cas.b32 membar.gl"},
      {"sm_35", "atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic",
       "atom.shared.add.u32"}};
  for (auto [Cpu, Body, Expected] : Cases)
    EXPECT_EQ(synchronisation(Body, Cpu), Expected) << Body << " on " << Cpu;
}

/// Each update works on the second element of 16 bytes of its own, and its old
/// value is stored behind that.
std::string everyUpdate(std::initializer_list<const char *> Types,
                        const std::string &Ordering) {
  std::string Body;
  unsigned Index = 0;
  for (std::string Type : Types) {
    std::vector<const char *> Operations = {"xchg", "fadd", "fmax"};
    if (Type[0] == 'i')
      Operations = {"xchg", "add",       "sub",      "and", "nand",
                    "or",   "xor",       "min",      "max", "umin",
                    "umax", "uinc_wrap", "udec_wrap"};
    for (const char *Operation : Operations)
      Body += formatv(R"(
        %in{0} = getelementptr [32 x i8], ptr %p, i32 {0}
        %v{0} = load {1}, ptr %in{0}
        %at{0} = getelementptr {1}, ptr %in{0}, i32 1
        %old{0} = atomicrmw {2} ptr %at{0}, {1} %v{0} {3}
        store {1} %old{0}, ptr %in{0})",
                      Index++, Type, Operation, Ordering);
  }
  return "define ptx_kernel void @k(ptr %p) {" + Body + "\nret void\n}";
}

TEST_F(LowerAtomics, UpdatesKeepTheirValues) {
  for (const char *Ordering : {"seq_cst", "syncscope(\"block\") monotonic"}) {
    PassResult Result =
        run(everyUpdate({"i8", "i16", "i32", "i64", "float"}, Ordering));
    EXPECT_TRUE(sameBehaviour(Result.Before, Result.After, {}));
  }
}

TEST_F(LowerAtomics, HalfAdditionKeepsItsScopeAtAnyPtxVersion) {
  Options.Target.Cpu = "sm_70";
  expectRewrite(kernel(R"(
    ; CHECK: atomicrmw fsub ptr %p, half 0xHBC00 monotonic
    atomicrmw fadd ptr %p, half 1.0 monotonic)"));
}

TEST_F(LowerAtomics, SystemScopeNeedsSm60) {
  Options.Target.Cpu = "sm_52";
  for (const char *Update :
       {"atomicrmw add ptr %p, i32 1 monotonic",
        "atomicrmw nand ptr %p, i8 1 monotonic",
        "cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic"})
    expectError(kernel(Update), "system scope needs sm_60");
  expectUntouched(kernel(R"(
    atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
    load atomic i32, ptr %p monotonic, align 4)"));
}

TEST_F(LowerAtomics, LeavesWhatTheBackEndGetsRight) {
  expectUntouched(kernel(R"(
    atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
    atomicrmw nand ptr %p, i32 1 monotonic
    atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
    cmpxchg ptr %p, i32 0, i32 1 seq_cst seq_cst
    load atomic i32, ptr %p syncscope("cluster") acquire, align 4
    store atomic i64 0, ptr %p seq_cst, align 8
    fence syncscope("block") release)"));
}

TEST(AtomicsInPtx, EveryUpdateAssembles) {
  REQUIRE_CUDA_TOOLKIT();
  auto Types = {"i8", "i16", "i32", "i64", "half", "bfloat", "float", "double"};
  for (const char *Cpu : {"-mcpu=sm_75", "-mcpu=sm_90"})
    EXPECT_TRUE(assembles(ptxFor(everyUpdate(Types, "seq_cst"), {Cpu})));
}

TEST(AtomicsInPtx, WideAccessesAssemble) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Ptx = ptxFor(kernel(R"(
    %a = load atomic i128, ptr %p seq_cst, align 16
    %b = atomicrmw xchg ptr %p, i128 %a seq_cst
    store atomic i128 %b, ptr %p seq_cst, align 16)"),
                           {"-mcpu=sm_90", "-mattr=+ptx84"});
  EXPECT_THAT(Ptx, HasSubstr("atom.relaxed.sys"));
  EXPECT_THAT(Ptx, Not(HasSubstr(".gpu")));
  EXPECT_TRUE(assembles(Ptx));
}

} // namespace
} // namespace nvptxopt::test
