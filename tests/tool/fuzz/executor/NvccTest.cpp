// Runs nvcc's PTX against results computed on the host, so that the executor is
// not fitted to LLVM's output.

#include "tests/support/Executor.h"
#include "tests/tool/fuzz/executor/Samples.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Program.h"

#include <numeric>
#include <random>

using namespace nvptxopt;
using namespace nvptxopt::test;
using samples::as;
using testing::ElementsAre;
using testing::ElementsAreArray;

namespace {

/// Values at the edges of the integer and float types, and random ones.
std::vector<uint64_t> edgeValues(size_t Count) {
  std::vector<uint64_t> Edges = {0,      1,      31,     32,   64,
                                 0x3c00, 0x7c00, 0x8001, ~0ULL};
  for (double Value : {-0.0, 0.5, 1.0, -1.5, 2.5, 65520.0, 0x1p31, -0x1p63,
                       0x1p64, 1e-40, 1e-310, 3e38, HUGE_VAL})
    Edges.insert(Edges.end(),
                 {as<uint64_t>(Value), as<uint64_t>(float(Value))});
  std::mt19937_64 Random(Count);
  std::vector<uint64_t> Values(Count);
  for (uint64_t &Value : Values) {
    // The third kind is of moderate size as a double, a float and a half.
    const uint64_t Kinds[] = {Edges[Random() % Edges.size()], Random(),
                              (Random() & 0x801fffff81ff8fff) |
                                  0x3fe000003e003000};
    Value = Kinds[Random() % 3];
  }
  return Values;
}

std::vector<int> smallIntegers(size_t Count) {
  std::mt19937 Random(Count);
  std::vector<int> Values(Count);
  for (int &Value : Values)
    Value = static_cast<int>(Random() % 41) - 12;
  return Values;
}

void checkArithmetic(const std::string &Ptx) {
  constexpr unsigned Threads = 64, Blocks = 4, Count = samples::ResultCount;
  constexpr int64_t LibraryErrorInUlps = 4;
  std::vector<uint64_t> In = edgeValues(3 * Threads * Blocks);
  std::vector<uint64_t> Expected(Count * Threads * Blocks);
  KernelRun Run =
      runPtxKernel(Ptx, {.Kernel = "arithmetic",
                         .Threads = Threads,
                         .Blocks = Blocks,
                         .Buffers = {{0, bytesOf(In)}, {1, bytesOf(Expected)}},
                         .Steps = 100'000'000});
  ASSERT_EQ(Run.How, machine::Ending::Finished);
  std::vector<uint64_t> Actual = Run.buffer<uint64_t>(1, Expected.size());
  for (size_t Id = 0; Id < Threads * Blocks; ++Id)
    samples::compute(&In[3 * Id], &Expected[Count * Id]);
  for (size_t Index = 0; Index < Expected.size(); ++Index) {
    uint64_t Allowed =
        Index % Count < samples::FirstApproximate ? 0 : LibraryErrorInUlps;
    const uint64_t *Own = &In[Index / Count * 3];
    EXPECT_LE(Actual[Index] - Expected[Index] + Allowed, 2 * Allowed)
        << "result " << Index % Count << std::hex << " of " << Own[0] << ", "
        << Own[1] << ", " << Own[2] << " is " << Actual[Index] << ", not "
        << Expected[Index];
  }
}

std::vector<int> warpResults(const int *Warp, int Lane) {
  int Own = Warp[Lane], OddSum = 0, EvensArePositive = 1;
  unsigned Odd = 0, Alike = 0;
  for (int Other = 0; Other < 32; ++Other) {
    Odd |= (Warp[Other] & 1U) << Other;
    Alike |= unsigned((Warp[Other] & 3) == (Own & 3)) << Other;
    OddSum += Warp[Other] & 1 ? Warp[Other] : 0;
    EvensArePositive &= Warp[Other] & 1 || Warp[Other] > 0;
  }
  return {Lane % 8 < 3 ? Own : Warp[Lane - 3],
          Lane % 16 > 10 ? Own : Warp[Lane + 5],
          Warp[Lane ^ 9],
          Warp[Lane / 4 * 4 + 2],
          static_cast<int>(Odd),
          static_cast<int>(Alike),
          *std::min_element(Warp, Warp + 32),
          Own & 1 ? OddSum : EvensArePositive};
}

void checkWarps(const std::string &Ptx) {
  std::vector<int> In = smallIntegers(64), Expected;
  int Positive = std::ranges::count_if(In, [](int Value) { return Value > 0; });
  for (int Id = 0; Id < 64; ++Id) {
    llvm::append_range(Expected, warpResults(&In[Id / 32 * 32], Id % 32));
    Expected.insert(Expected.end(), {Positive, 1});
  }
  KernelRun Run = runPtxKernel(
      Ptx, {.Kernel = "warps", .Threads = 64, .Buffers = {{0, bytesOf(In)}}});
  EXPECT_THAT(Run.buffer<int>(1, Expected.size()), ElementsAreArray(Expected));
}

void checkBlocks(const std::string &Ptx) {
  constexpr int Threads = 1024, Weights[] = {2, -3, 5};
  std::vector<int> In = smallIntegers(Threads);
  int Sum = 0;
  for (int Id = 0; Id < Threads; ++Id)
    Sum += In[Id] * Weights[Id % 3];
  KernelRun Run =
      runPtxKernel(Ptx, {.Kernel = "blocks",
                         .Threads = {16, 8, 8},
                         .Blocks = {1, 2, 2},
                         .Buffers = {{0, bytesOf(In)}, {1, machine::Bytes(20)}},
                         .DynamicShared = Threads * sizeof(int)});
  EXPECT_THAT(Run.buffer<int>(1, 5),
              ElementsAre(Sum * (1 + 2 + 3 + 4), std::ranges::max(In),
                          as<int>(2.0F * Threads), 4 * Threads, Threads % 100));
}

void checkRuntime(const std::string &Ptx) {
  Launch Setup = {.Kernel = "runtime", .Threads = 2, .Values = {{0, 4}}};
  EXPECT_EQ(runPtxKernel(Ptx, Setup).Printed,
            "corners 03 -1099511627776  1.50 x\n"
            "corners 04 -1099511627776  1.50 x\n");
  Setup.Values[0] = 3;
  EXPECT_THAT(executor::runPtx(Ptx, Setup).Problem,
              testing::HasSubstr("'Made->corners() <= Limit' failed"));
}

void checkMatrices(const std::string &Ptx) {
  std::vector<int> In = smallIntegers(24 * 16);
  std::vector<float> Expected;
  for (int Row = 0; Row < 16; ++Row)
    for (int Column = 0; Column < 8; ++Column)
      Expected.push_back(std::inner_product(&In[Row * 16], &In[Row * 16 + 16],
                                            &In[(16 + Column) * 16], 1));
  KernelRun Run = runPtxKernel(
      Ptx,
      {.Kernel = "matrices", .Threads = 32, .Buffers = {{0, bytesOf(In)}}});
  EXPECT_THAT(Run.buffer<float>(1, Expected.size()),
              ElementsAreArray(Expected));
}

/// One test for all kernels, since nvcc takes most of the time.
void checkSamples(Arguments Flags) {
  REQUIRE_CUDA_TOOLKIT();
  llvm::ErrorOr<std::string> Nvcc = llvm::sys::findProgramByName("nvcc");
  ASSERT_TRUE(Nvcc);
  TempDir Folder;
  Flags.insert(Flags.end(),
               {"-ptx", "-fmad=false", "-o", Folder.path("samples.ptx"),
                inputPath("../tests/tool/fuzz/executor/Samples.cu")});
  ToolResult Compiled = runProgram(*Nvcc, Flags);
  ASSERT_EQ(Compiled.Status, 0) << Compiled.Messages;
  std::string Ptx = readFile(Folder.path("samples.ptx"));
  for (auto Check :
       {checkArithmetic, checkWarps, checkBlocks, checkRuntime, checkMatrices})
    Check(Ptx);
}

TEST(ExecutorOnNvcc, OptimisedCode) { checkSamples({"-arch=sm_90"}); }
TEST(ExecutorOnNvcc, DebugCode) { checkSamples({"-arch=sm_80", "-G"}); }

} // namespace
