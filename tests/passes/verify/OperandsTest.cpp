#include "passes/verify/AssemblyFeatures.h"
#include "passes/verify/Availability.h"
#include "tests/passes/verify/Modules.h"
#include "tests/support/IrFile.h"
#include "tests/support/PassFixture.h"
#include "tests/support/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using llvm::formatv;

namespace nvptxopt::test {
namespace {

struct Operands : PassFixture {
  Operands() : PassFixture("check-nvptx") { Options.Target.Cpu = "sm_100a"; }
};

std::string withOperands(const std::string &Body) {
  return kernelWith(R"(
    %shared = addrspacecast ptr %p to ptr addrspace(3)
    %cluster = addrspacecast ptr %p to ptr addrspace(7)
    %tensor = inttoptr i32 %x to ptr addrspace(6)
    %global = addrspacecast ptr %p to ptr addrspace(1)
    %long = load i64, ptr %p
  )" + Body);
}

TEST_F(Operands, WiderThanTheirRegister) {
  const char *Cases[][2] = {
      {R"(call void asm sideeffect "", "r"(ptr %p))",
       "32-bit register; use 'l'"},
      {R"(call void asm sideeffect "", "r"(ptr addrspace(1) %global))", "'l'"},
      {R"(call void asm sideeffect "", "l,r"(ptr %p, i64 %long))", "operand 1"},
      {R"(call void asm sideeffect "", "r"(i64 4294967296))", "has 64 bits"},
      {R"(call void asm sideeffect "", "f"(double 1.0))", "use 'd'"},
      {R"(call void asm sideeffect "", "h"(i32 %x))", "use 'r'"},
      {R"(call void asm sideeffect "", "b"(i32 %x))", "1-bit"},
      {R"(call void asm sideeffect "", "h"(ptr addrspace(3) %shared))",
       "16-bit"},
      {R"(call void asm sideeffect "", "l"(<4 x i32> splat (i32 1)))",
       "use 'q'"},
      {R"(call i64 asm sideeffect "", "=r"())", "operand 0"},
      {R"(call {i32, i64} asm sideeffect "", "=r,=r"())", "operand 1"},
      {R"(call i32 asm sideeffect "", "=r,0"(i64 %long))", "operand 1"},
      {R"(call void asm sideeffect "", "=*r"(ptr elementtype(i64) %p))",
       "operand 0"}};
  for (auto [Call, Words] : Cases)
    expectError(withOperands(Call), Words);
}

TEST_F(Operands, ThatFitStayAccepted) {
  std::string IR = withOperands(R"(
    %address = ptrtoint ptr addrspace(3) %shared to i64
    %element = add i64 %address, %long
    %unsigned = zext i32 %x to i64
    %signed = sext i32 %x to i64
    call void asm sideeffect "st.shared.b32 [$0], $1;", "r,r"(ptr addrspace(3) %shared, i64 %signed)
    call void asm sideeffect "st.shared.b32 [$0], $1;", "r,r"(i64 %element, i64 %unsigned)
    call void asm sideeffect "st.b32 [$0], $1;", "l,r"(ptr %p, <2 x half> zeroinitializer)
    call void asm sideeffect "st.b32 [$0], $1;", "l,r"(ptr %p, i64 -5)
    call {i16, i64} asm sideeffect "", "=h,=l,1"(i64 %long)
    call ptr addrspace(3) asm sideeffect "mov.b32 $0, 0;", "=r"())");
  EXPECT_EQ(expectUntouched(IR).Messages, "");
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(IR, {"-mcpu=sm_90"})));
}

TEST_F(Operands, ConstantsThatPtxForbids) {
  struct Case {
    const char *Result, *Call;
    int Wrong, Right;
  };
  const Case Cases[] = {
      {"void", "barrier.cta.sync.aligned.all(i32 {0})", 16, 15},
      {"void", "barrier.cta.sync.count(i32 %x, i32 {0})", 48, 64},
      {"void", "barrier.cta.arrive.count(i32 1, i32 {0})", 0, 32},
      {"i32", "barrier.cta.red.popc.count(i32 {0}, i32 32, i1 1)", -1, 0},
      {"void",
       "cp.async.ca.shared.global.4.s(ptr addrspace(3) %shared, ptr "
       "addrspace(1) %global, i32 {0})",
       5, 4},
      {"void",
       "cp.async.cg.shared.global.16.s(ptr addrspace(3) %shared, ptr "
       "addrspace(1) %global, i32 {0})",
       17, 0},
      {"void",
       "cp.async.bulk.prefetch.L2(ptr addrspace(1) %global, i32 {0}, i64 0, i1 "
       "0)",
       8, 16},
      {"void",
       "cp.async.bulk.shared.cta.to.global(ptr addrspace(1) %global, ptr "
       "addrspace(3) %shared, i32 {0}, i64 0, i1 0)",
       24, 32},
      {"void",
       "cp.async.bulk.global.to.shared.cta(ptr addrspace(3) %shared, ptr "
       "addrspace(3) %shared, ptr addrspace(1) %global, i32 {0}, i64 0, i1 0)",
       1 << 20, 48},
      {"void", "st.bulk(ptr %p, i64 {0}, i64 0)", 12, 8},
      {"void", "st.bulk(ptr %p, i64 8, i64 {0})", 1, 0},
      {"void", "discard.L2(ptr %p, i64 {0})", 64, 128},
      {"void", "applypriority.L2.evict.normal(ptr %p, i64 {0})", 256, 128},
      {"void", "mbarrier.init(ptr %p, i32 {0})", 0, 1},
      {"i64", "mbarrier.arrive.drop.noComplete(ptr %p, i32 {0})", 0, 1},
      {"i64",
       "mbarrier.arrive.scope.cta.space.cta(ptr addrspace(3) %shared, i32 {0})",
       0, 1},
      {"i64",
       "mbarrier.arrive.expect.tx.relaxed.scope.cta.space.cta(ptr addrspace(3) "
       "%shared, i32 {0})",
       1 << 20, 0},
      {"i1",
       "mbarrier.try.wait.parity.scope.cta.space.cta(ptr addrspace(3) %shared, "
       "i32 {0})",
       2, 1},
      {"void", "tcgen05.alloc.cg1(ptr %p, i32 {0})", 96, 128},
      {"void", "tcgen05.dealloc.cg1(ptr addrspace(6) %tensor, i32 {0})", 48,
       128}};
  std::string Right;
  for (const Case &Each : Cases) {
    std::string Call =
        formatv("call {0} @llvm.nvvm.{1}\n", Each.Result, Each.Call);
    expectError(withOperands(formatv(Call.c_str(), Each.Wrong)),
                formatv(" is {0}, and must be", Each.Wrong).str());
    Right += formatv(Call.c_str(), Each.Right);
  }
  REQUIRE_CUDA_TOOLKIT();
  EXPECT_TRUE(assembles(ptxFor(withOperands(Right), {"-mcpu=sm_100a"})));
}

/// Each line of the file is the oldest CPU that has an instruction, and a use.
TEST(AssemblyVersions, AreEnoughForPtxas) {
  REQUIRE_CUDA_TOOLKIT();
  std::string Samples =
      readFile(testPath("passes/verify/assembly-samples.txt"));
  std::map<std::string, std::string> Modules;
  for (llvm::StringRef Line : split(llvm::StringRef(Samples).trim(), '\n')) {
    auto [Cpu, Text] = Line.split(' ');
    GpuTarget Target = {Cpu.str()};
    if (std::optional<AssemblyFeature> Newest =
            newestFeatureIn(Text, Target.sm()))
      Target.RequestedPtx = Newest->Version;
    Modules[formatv(".version {0}\n.target {1}\n",
                    spellPtx(Target.minimumPtx()), Cpu)] += Text.str() + "\n";
  }
  ASSERT_GT(Modules.size(), 20U);
  for (const auto &[Header, Body] : Modules)
    EXPECT_TRUE(assembles(formatv(R"({0}
      .address_size 64
      .entry k() {{
        .reg .pred p; .reg .b16 h; .reg .b32 r; .reg .b64 l;
        .reg .f32 f; .reg .f64 d;
        {1}
      })",
                                  Header, Body)));
}

} // namespace
} // namespace nvptxopt::test
