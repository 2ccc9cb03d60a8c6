#include "tool/fuzz/generator/Generator.h"
#include "tool/fuzz/harness/Reference.h"

#include "gtest/gtest.h"

using namespace nvptxopt;
using namespace nvptxopt::fuzz;

namespace {

std::string moduleOf(uint64_t Seed, const std::vector<uint8_t> &Script = {}) {
  Choices Dice(Seed, Script);
  return generateModule(Dice, {.TwoModules = Seed % 4 == 1});
}

/// Comparing a module with itself shows traps and uninitialised reads.
void expectDefined(const std::string &IR) {
  auto [Result, Detail] = Reference(IR, {}).compareWithIr(IR);
  EXPECT_EQ(Result, oracle::Verdict::Same) << Detail << '\n' << IR;
}

TEST(Generator, DependsOnlyOnItsChoices) {
  EXPECT_EQ(moduleOf(7), moduleOf(7));
  EXPECT_NE(moduleOf(7), moduleOf(8));
  EXPECT_NE(moduleOf(7), moduleOf(7, {1, 2, 3}));
}

TEST(Generator, WritesDefinedKernels) {
  for (uint64_t Seed = 0; Seed < 100; ++Seed)
    expectDefined(moduleOf(Seed));
}

TEST(Generator, EndsOnMonotonousBytes) {
  for (uint8_t Byte : {0, 1, 2, 3, 5, 24, 119, 255})
    expectDefined(moduleOf(0, std::vector<uint8_t>(4096, Byte)));
}

TEST(Generator, WritesWhatThePassesTouch) {
  std::string All;
  for (uint64_t Seed = 0; Seed < 400; ++Seed)
    All += moduleOf(Seed);
  for (const char *Words : {"byval(",
                            "nvvm.grid_constant",
                            "extractvalue %S",
                            "type <{",
                            "@llvm.memcpy",
                            "@llvm.memmove",
                            "@llvm.memset",
                            "addrspace(3)",
                            "addrspace(4)",
                            "addrspace(5)",
                            "select i1",
                            "phi ptr",
                            "ptrtoint",
                            "store ptr",
                            "atomicrmw",
                            "cmpxchg",
                            "@llvm.nvvm.tex",
                            "barrier",
                            "i24 \"oracle",
                            "call ptx_kernel",
                            "sub i32 %levels",
                            "indirectbr",
                            "#dbg_declare",
                            "lifetime.end",
                            "bfloat",
                            "x half>",
                            "denormal-fp-math",
                            "shl nsw",
                            "@ramp",
                            "ptr null",
                            "shfl.sync",
                            "bar.sync",
                            "mma.m16",
                            "va_start",
                            "p3:32:32",
                            "@malloc",
                            "alias i32",
                            "@large",
                            "oracle.module"})
    EXPECT_NE(All.find(Words), std::string::npos) << Words;
}

} // namespace
