// Every module in inputs/ goes through the executable, with no -O and with -O3.

#include "tests/support/Tool.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <set>

using namespace llvm;
using namespace testing;

namespace nvptxopt::test {
namespace {

struct Expectation {
  /// A glob below inputs/. Each module that matches is compiled on its own,
  /// except that Numba's NAME.0.ll takes NAME.1.ll with it.
  std::string Files;
  /// Regular expressions, as are the next two.
  std::vector<std::string> Entries;
  std::vector<std::string> Has = {};
  std::vector<std::string> Lacks = {};
  Arguments Flags = {};
  /// If not empty, the input is rejected with these words.
  std::string Error = {};
};

void PrintTo(const Expectation &E, std::ostream *Out) { *Out << E.Files; }

const std::string Fence = "fence|membar|atom[a-z.]*\\.sys";

const Expectation Expectations[] = {
    {"clang-cuda/basic.*",
     {"scale_view", "horner", "bump_poly", "spmv", "gather_rows", "blur",
      "report", "_Z4fillIsEvPT_S0_"},
     {"maxntid 128", "minnctapersm 2"},
     {Fence},
     {"--atomics=cuda"}},
    {"clang-cuda/math.*", {"damped"}, {"sqrt.rn.f32"}, {"visible .func"}},
    {"clang-cuda/builtin_math.*", {"damped_builtin"}},
    {"clang-cuda/texsurf.*",
     {"sample_ref", "sample_either", "sample_object", "invert_canvas"},
     {"texref", "surfref"}},
    {"clang-cuda/texselect.*", {"chosen_width"}},
    {"clang-cuda/modern.*",
     {"lookup", "areas"},
     {"target sm_90", "maxntid 256", "maxclusterrank 4"}},
    {"clang-cuda/elect.*", {"leader"}, {"elect.sync"}},
    {"clang-cuda/toolkit.*", {"tone_map"}, {"maxntid 256", "fence.sc.sys"}},
    {"clang-cuda/toolkit.*", {"tone_map"}, {}, {Fence}, {"--atomics=cuda"}},
    {"clang-opencl/buffers.*.{cuda,nvcl}.*",
     {"group_sum", "histogram", "wave", "wave_up"},
     {"reqntid 64"},
     {"atom[a-z.]*\\.sys"}},
    {"clang-opencl/buffers.14.nocall.*", {"group_sum", "histogram", "wave"}},
    {"clang-opencl/print.*", {"dump"}, {"vprintf"}},
    {"clang-opencl/images.*.nvcl.*",
     {"resample", "first_row"},
     {"samplerref", "tex.2d", "sust.p.2d", "txq.width"}},
    {.Files = "clang-opencl/images.*.cuda.*", .Error = "read_imagef"},
    {.Files = "clang-opencl/*.spir64.*", .Error = "for spir64"},
    {.Files = "openmp/*", .Error = "__kmpc_target_init"},
    {.Files = "openmp/*",
     .Entries = {"__omp_offloading_"},
     .Has = {"_kernel_environment"},
     .Flags = {"--relocatable"}},
    {"rust/*", {"axpy", "lookup", "splat"}},
    {"zig/kernels.*", {"axpy", "reverse"}},
    {"zig/math.*", {"damped"}},
    {"zig/debug.*", {"blend"}},
    {"ldc/*", {"_D7kernels4axpy", "_D7kernels5shape"}},
    {"mlir/*", {"softplus", "show"}, {"maxntid 128"}},
    {"triton/*",
     {"(row_norm|tile_product)"},
     {"reqntid 128", "\\.loc\t"},
     {", debug"},
     {"-mcpu=sm_90a"}},
    {"numba/decay.*", {"_ZN6cudapy8__main__5decay"}},
    {"numba/block_total.*", {"_ZN6cudapy8__main__11block_total"}, {}, {Fence}},
    {"numba/warp_total.*",
     {"_ZN6cudapy8__main__10warp_total"},
     {"shfl.sync.down", "vote.sync.any"},
     {Fence}},
    {"nvvm-ir/texsurf.*", {"copy_heights"}, {"texref", "surfref"}},
    {"nvvm-ir/warp.*", {"neighbour"}, {"shfl.sync.down", "vote.sync.ballot"}},
    {"nvvm-ir/annotations.*",
     {"count"},
     {"reqntid 8, 2", "maxnreg 40", "managed"},
     {Fence}},
    {"plain-c/kernels.*", {"reverse_block"}},
    {.Files = "plain-c/unmarked.*",
     .Entries = {"wrap_phase"},
     .Flags = {"--kernel=wrap_phase"}},
    {"plain-c/ctor.*", {"scramble", "nvptx.device.init"}},
};

std::set<std::string> modulesMatching(const std::string &Glob) {
  namespace fs = std::filesystem;
  GlobPattern Pattern = cantFail(GlobPattern::create(Glob, 4));
  std::set<std::string> Names;
  for (const fs::path &Path : fs::recursive_directory_iterator(inputPath("")))
    if (std::string Name = fs::relative(Path, inputPath(""));
        Pattern.match(Name) &&
        (Path.extension() == ".ll" || Path.extension() == ".bc") &&
        !StringRef(Name).ends_with(".1.ll"))
      Names.insert(Name);
  return Names;
}

ToolResult compileWith(const std::string &Name, Arguments Flags) {
  Flags.insert(Flags.end(), {inputPath(Name), "--emit=ptx"});
  if (StringRef Stem = Name; Stem.consume_back(".0.ll"))
    Flags.push_back(inputPath(Stem.str() + ".1.ll"));
  return runTool(Flags);
}

void checkPtx(const std::string &Ptx, const Expectation &Expected) {
  for (const std::string &Entry : Expected.Entries)
    EXPECT_TRUE(Regex("\\.entry " + Entry).match(Ptx)) << "no " << Entry;
  for (const std::string &Pattern : Expected.Has)
    EXPECT_TRUE(Regex(Pattern).match(Ptx)) << "no " << Pattern;
  for (const std::string &Pattern : Expected.Lacks)
    EXPECT_FALSE(Regex(Pattern).match(Ptx)) << "has " << Pattern;
  bool Separate = is_contained(Expected.Flags, "--relocatable");
  ToolResult Cubin = assemble(Ptx, Separate ? Arguments{"-c"} : Arguments{});
  EXPECT_EQ(Cubin.Status, 0) << Cubin.Messages;
}

using Frontends = TestWithParam<Expectation>;

TEST_P(Frontends, Compile) {
  REQUIRE_CUDA_TOOLKIT();
  const Expectation &Expected = GetParam();
  std::set<std::string> Names = modulesMatching(Expected.Files);
  ASSERT_THAT(Names, Not(IsEmpty()));
  for (const std::string &Name : Names)
    for (Arguments Flags : {Arguments{}, Arguments{"-O3"}}) {
      append_range(Flags, Expected.Flags);
      SCOPED_TRACE(Name + " " + join(Flags, " "));
      ToolResult Result = compileWith(Name, Flags);
      EXPECT_EQ(Result.Status, Expected.Error.empty() ? 0 : 1)
          << Result.Messages;
      EXPECT_THAT(Result.Messages, HasSubstr(Expected.Error));
      if (Result.Status == 0)
        checkPtx(Result.Output, Expected);
    }
}

INSTANTIATE_TEST_SUITE_P(Inputs, Frontends, ValuesIn(Expectations));

TEST(FrontendInputs, AllHaveAnExpectation) {
  std::set<std::string> Covered, Folders;
  for (const Expectation &Expected : Expectations) {
    Covered.merge(modulesMatching(Expected.Files));
    Folders.insert(StringRef(Expected.Files).split('/').first.str());
  }
  for (const std::string &Folder : Folders)
    EXPECT_THAT(modulesMatching(Folder + "/*"), IsSubsetOf(Covered));
}

} // namespace
} // namespace nvptxopt::test
