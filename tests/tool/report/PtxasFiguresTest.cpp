#include "tests/support/Tool.h"
#include "tool/report/Report.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <filesystem>

using namespace llvm;
using testing::HasSubstr;

namespace nvptxopt::test {
namespace {

std::string describe(const std::optional<Occupancy> &Fills) {
  return Fills ? formatv("{0} blocks, {1}/{2}, {3}", Fills->Blocks,
                         Fills->Warps, Fills->MaxWarps, Fills->LimitedBy)
                     .str()
               : "unknown";
}

TEST(Report, OccupancyNamesItsLimit) {
  EXPECT_EQ(describe(occupancyOn(90, 256, 32, 0)), "8 blocks, 64/64, warps");
  EXPECT_EQ(describe(occupancyOn(90, 256, 33, 0)),
            "6 blocks, 48/64, registers");
  EXPECT_EQ(describe(occupancyOn(86, 1, 8, 0)), "16 blocks, 16/48, blocks");
  EXPECT_EQ(describe(occupancyOn(75, 128, 16, 32768)),
            "2 blocks, 8/32, shared_memory");
  // Four blocks would fit, but for what the system keeps of each.
  EXPECT_EQ(describe(occupancyOn(89, 128, 16, 25600)),
            "3 blocks, 12/48, shared_memory");
  EXPECT_EQ(describe(occupancyOn(52, 256, 32, 0)), "unknown");
}

TEST(Report, AddsTheSpillsOfEachKernelsOwnCopyOfACallee) {
  ModuleReport Report;
  Report.Cpu = "sm_90a";
  Report.Symbols.All = {
      {"a", {3, 4}}, {"b", {3}}, {"unheard"}, {"f"}, {"apart"}};
  Report.Kernels = {{.Name = "a", .Symbol = 0},
                    {.Name = "b", .Symbol = 1},
                    {.Name = "unheard", .Symbol = 2}};
  Report.Kernels[1].LaunchBounds = {{"minnctapersm", {2}}, {"reqntid", {8, 4}}};
  addPtxasFigures(Report, R"(ptxas info    : Function properties for apart
    8 bytes stack frame, 100 bytes spill stores, 200 bytes spill loads
ptxas info    : Compiling entry function 'a' for 'sm_90a'
ptxas info    : Function properties for a
    72 bytes stack frame, 4 bytes spill stores, 8 bytes spill loads
ptxas info    : Used 24 registers, used 0 barriers, 49152 bytes smem
ptxas info    : Function properties for f
    0 bytes stack frame, 20 bytes spill stores, 40 bytes spill loads
ptxas info    : Compiling entry function 'b' for 'sm_90a'
ptxas info    : Function properties for b
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 64 registers, used 0 barriers
ptxas info    : Function properties for f
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
)");
  PtxasReport A = Report.Kernels[0].Assembled.value_or(PtxasReport()),
              B = Report.Kernels[1].Assembled.value_or(PtxasReport());
  EXPECT_EQ(A.Registers, 24U);
  EXPECT_EQ(A.SpillStoreBytes, 124U);
  EXPECT_EQ(A.SpillLoadBytes, 248U);
  EXPECT_EQ(describe(A.Fills), "4 blocks, 32/64, shared_memory");
  EXPECT_EQ(B.SpillStoreBytes + B.SpillLoadBytes, 0U);
  EXPECT_EQ(describe(B.Fills), "32 blocks, 32/64, blocks");
  EXPECT_FALSE(Report.Kernels[2].Assembled);
}

/// Forty values are alive at once, in 24 registers.
std::string crowdedKernel() {
  std::string Loads, Stores;
  for (unsigned I = 0; I != 40; ++I) {
    Loads += formatv("%v{0} = load volatile i32, ptr %p\n", I);
    Stores += formatv("store volatile i32 %v{0}, ptr %p\n", I);
  }
  return R"(define ptx_kernel void @k(ptr %p) "nvvm.maxnreg"="24" {)" + Loads +
         Stores + "ret void }";
}

TEST(Report, HasTheFiguresOfPtxasOnlyIfItRuns) {
  REQUIRE_CUDA_TOOLKIT();
  TempDir Dir;
  auto KernelWith = [&](Arguments Flags) {
    append_values(Flags, "-", "-mcpu=sm_90", "-o", Dir.path("k.ptx"),
                  "--report=" + Dir.path("k.json"));
    ToolResult Result = runTool(Flags, crowdedKernel());
    EXPECT_EQ(Result.Status, 0);
    EXPECT_EQ(Result.Messages, "");
    json::Value Top = cantFail(json::parse(readFile(Dir.path("k.json"))));
    return *Top.getAsObject()->getArray("kernels")->front().getAsObject();
  };

  json::Object Kernel = KernelWith({});
  std::string Ptx = readFile(Dir.path("k.ptx"));
  int64_t Stored = Kernel.getInteger("spill_store_bytes").value_or(0);
  EXPECT_EQ(Kernel.getInteger("registers"), 24);
  EXPECT_GT(Stored, 0);
  EXPECT_THAT(assemble(Ptx, {"-v"}).Messages,
              HasSubstr(formatv(" {0} bytes spill stores", Stored).str()));
  EXPECT_TRUE(Kernel["occupancy"] == json::Object({{"block_threads", 256},
                                                   {"blocks", 8},
                                                   {"warps", 64},
                                                   {"max_warps", 64},
                                                   {"limited_by", "warps"}}));

  for (const char *Field :
       {"registers", "spill_store_bytes", "spill_load_bytes", "occupancy"})
    EXPECT_TRUE(Kernel.erase(Field)) << Field;
  std::filesystem::create_directory(Dir.path("empty"));
  for (const Arguments &NoFigures :
       {Arguments{"--cuda-path=" + Dir.path("empty")},
        Arguments{"-Xptxas=--unknown", "-w"}}) {
    EXPECT_TRUE(KernelWith(NoFigures) == Kernel) << NoFigures[0];
    EXPECT_EQ(readFile(Dir.path("k.ptx")), Ptx);
  }
}

TEST(Report, DoesNotWaitForPtxasToRepeatEveryCallee) {
  auto MessagesFor = [](unsigned Kernels) {
    std::string IR = "define void @f100() { ret void }";
    for (unsigned I = 1; I < 100; ++I)
      IR += formatv("define void @f{0}() {{ call void @f{1}() ret void }", I,
                    I + 1);
    while (Kernels--)
      IR += formatv("define ptx_kernel void @k{0}() {{ call void @f1() "
                    "ret void }",
                    Kernels);
    TempDir Empty;
    return compileIR(IR, {"--emit=ptx", "--report=" + Empty.path("k.json"),
                          "--cuda-path=" + Empty.path("")})
        .Messages;
  };
  EXPECT_EQ(MessagesFor(101), "");
  EXPECT_THAT(MessagesFor(102), HasSubstr("leaves out registers"));
}

} // namespace
} // namespace nvptxopt::test
