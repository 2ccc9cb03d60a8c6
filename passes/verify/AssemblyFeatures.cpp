// LLVM passes inline assembly through unread, and frontends such as Triton
// write much of a kernel that way. An instruction that came with its CPU needs
// no row: the CPU's first PTX version covers it. A row does not say which CPUs
// have the instruction, since on the others ptxas rejects it in any version.

#include "passes/verify/AssemblyFeatures.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {

namespace {

struct Row {
  /// Pieces, separated by spaces, that one statement has in any order.
  const char *Spelling;
  unsigned Version;
  /// If not 0, newer CPUs had the instruction from their start.
  unsigned LastSm = 0;
  /// If not 0, the row is only for the form with this many operands.
  unsigned Operands = 0;
};

} // namespace

/// The newest come first.
static constexpr Row Rows[] = {
    {".pragma frequency", 90},
    {"min. .f32", 88, 0, 4},
    {"max. .f32", 88, 0, 4},
    {".block16", 88},
    {".block32", 88},
    {".v4 .b64", 88},
    {".v4 .u64", 88},
    {".v4 .s64", 88},
    {".v4 .f64", 88},
    {".v8 .b32", 88},
    {".v8 .u32", 88},
    {".v8 .s32", 88},
    {".v8 .f32", 88},
    {"st.async .release", 87},
    {"red.async .release", 87},
    {".m16n8k16 .e4m3", 87},
    {".m16n8k16 .e5m2", 87},
    {"mma.sync .f16.e4m3.", 87},
    {"mma.sync .f16.e5m2.", 87},
    {"cvt.rs.", 87},
    {"mxf4nvf4", 87},
    {".pragma enable_smem_spilling", 87},
    {"st.async .global", 87},
    {"red.async .global", 87},
    {".sync_restrict", 86},
    {"fence.acquire", 86},
    {"fence.release", 86},
    {"mbarrier. .relaxed", 86},
    {"bulk.shared::cta.global", 86},
    {"d.shared::cta.global", 86},
    {"::ordered_metadata", 85},
    {".sys .b128", 84},
    {"mma.sync .e4m3", 84},
    {"mma.sp .e4m3", 84},
    {"mma.sp .e5m2", 84},
    {"mma.sync .e5m2", 84},
    {"wgmma. .u8.s8", 84},
    {"wgmma. .s8.u8", 84},
    {".b128", 83},
    {"tensormap.replace", 83},
    {"tensormap.cp_fenceproxy", 83},
    {"tensormap::generic", 83},
    {".param::", 83},
    {".pragma used_bytes_mask", 83},
    {".mmio", 82},
    {"lop3.and", 82},
    {"lop3.or", 82},
    {".acc::f32", 82},
    {"wgmma.mma_async.sp", 82},
    {"multimem.", 81},
    {"st.async", 81},
    {"red.async", 81},
    {".add .v2.f32", 81},
    {".add .v4.f32", 81},
    {".noftz .v2", 81},
    {".noftz .v4", 81},
    {".noftz .v8", 81},
    {"%aggr_smem_size", 81},
    {"cvt. .satfinite .f16", 81},
    {"cvt. .satfinite .bf16", 81},
    {"cvt. .satfinite .tf32", 81},
    {"fma. .oob", 81},
    {"sured. .u64", 81},
    {"sured. .s64", 81},
    {"sured. .b64", 81},
    {"e4m3x2", 81, 89},
    {"e5m2x2", 81, 89},
    {"elect.sync", 80},
    {"cp.async.bulk", 80},
    {"cp.reduce.async.bulk", 80},
    {"expect_tx", 80},
    {"complete_tx", 80},
    {"fence.proxy.async", 80},
    {"mbarrier_init", 80},
    {".tensormap", 80},
    {"barrier.cluster.arrive.re", 80},
    {"barrier.cluster.wait.acquire", 80},
    {"mbarrier. .release", 80},
    {"mbarrier. .acquire", 80},
    {"mbarrier.arrive .shared::cluster", 80},
    {"%current_graph_exec", 80},
    {".relu.s32", 80},
    {".s32.relu", 80},
    {".s16x2", 80},
    {".u16x2", 80},
    {".shared::cta", 78},
    {"movmatrix", 78},
    {"bar.cta.", 78},
    {"barrier.cta.", 78},
    {"cvta.param", 77},
    {"cvta.to.param", 77},
    {"isspacep.param", 77},
    {"szext.", 76},
    {"bmsk.", 76},
    {"%reserved_smem", 76},
    {".proxy.alias", 75},
    // With a fourth operand that is a predicate, which the text does not show.
    {"cp.async.c", 75, 0, 4},
    {".L1::", 74},
    {".L2::", 74},
    {"discard.", 74},
    {"createpolicy", 74},
    {"stacksave", 73},
    {"stackrestore", 73},
    {"alloca.", 73},
    {".xorsign", 72},
    {"mma.sp", 71},
    {"tex. |", 71},
    {"tld4. |", 71},
    {".and.popc", 71},
    {"_wait.parity", 71},
    {"mbarrier.arrive _,", 71},
    {"cvt.f32.bf16", 71},
    {"tanh.approx", 70},
    {"ex2.approx.f16", 70},
    {"mma.sync .m8n8k128", 70},
    {"ldmatrix", 65},
    {".m16n8k8", 65},
    {".m8n8k16", 65},
    {"mma.sync .m8n8k32", 65},
    {"cvt.pack", 65},
    {"abs. .f16", 65},
    {"set. .f16", 65},
    {".m8n8k4", 64},
    {"nanosleep", 63},
    {".cas.b16", 63},
    {".noftz.f16", 63},
    {"wmma. .aligned", 63},
    {"activemask", 62},
    {".sync.", 60},
    {".warp.sync", 60},
    {"barrier.", 60},
    {"fns.", 60},
    {"neg. .f16", 60},
    {"lop3.", 43},
};

/// Right for the instructions that have no vector operand.
static unsigned operandsOf(StringRef Statement) {
  return Statement.count(',') + 1;
}

static bool matches(const Row &Feature, StringRef Statement) {
  return (!Feature.Operands || Feature.Operands == operandsOf(Statement)) &&
         all_of(split(Feature.Spelling, ' '),
                [&](StringRef Piece) { return Statement.contains(Piece); });
}

std::optional<AssemblyFeature> newestFeatureIn(StringRef Text, unsigned Sm) {
  assert(is_sorted(
      Rows, [](const Row &A, const Row &B) { return A.Version > B.Version; }));
  for (const Row &Feature : Rows)
    if ((!Feature.LastSm || Sm <= Feature.LastSm) &&
        any_of(split(Text, ';'), [&](StringRef Statement) {
          return matches(Feature, Statement);
        }))
      return AssemblyFeature{Feature.Spelling, Feature.Version};
  return std::nullopt;
}

} // namespace nvptxopt
