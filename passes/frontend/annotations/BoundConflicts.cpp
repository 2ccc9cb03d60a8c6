// The back end prints launch bounds as they are. ptxas rejects zeros, and a
// maximum beside an exact size.

#include "passes/frontend/annotations/BoundConflicts.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Signature.h"

using namespace llvm;

namespace nvptxopt {

static constexpr unsigned MostThreadsInBlock = 1024;
static constexpr unsigned FirstSmWithClusters = 90;

static void dropZeros(Function &F, const Bound &Which, PassContext &Context) {
  Extents Sizes = boundOf(F, Which);
  if (Sizes.empty()) {
    Context.error(
        F, "\"" + Which.Attribute + "\" needs " +
               (Which.Dimensions == 1 ? "a number" : "one to three numbers") +
               ", not \"" +
               F.getFnAttribute(Which.Attribute).getValueAsString() + "\"");
    return setBound(F, Which, {});
  }
  if (!is_contained(Sizes, 0U))
    return;
  if (Sizes[0] != 0) {
    replace(Sizes, 0U, 1U);
    Context.remark(F, "a zero dimension of " + Which.name() + " becomes 1");
    return setBound(F, Which, Sizes);
  }
  // A cluster size of zero asks for clusters, and leaves the size to the
  // launch.
  if (Which.Attribute == ClusterSize.Attribute)
    return;
  Context.remark(F, Which.name() + " of zero is no bound, and is omitted");
  setBound(F, Which, {});
}

static void preferExactSize(Function &F, const Bound &Exact, const Bound &Most,
                            PassContext &Context) {
  uint64_t Size = volumeOf(boundOf(F, Exact));
  uint64_t Limit = volumeOf(boundOf(F, Most));
  if (!Size || !Limit)
    return;
  if (Size > Limit)
    return Context.error(F, Exact.name() + " asks for " + Twine(Size) +
                                ", but " + Most.name() + " allows only " +
                                Twine(Limit) + "; change or remove one");
  Context.remark(F, Most.name() + " is implied by " + Exact.name() +
                        ", and is omitted");
  setBound(F, Most, {});
}

static void warnOfIdleBounds(const Function &F, PassContext &Context) {
  uint64_t Threads = std::max(volumeOf(boundOf(F, RequiredThreads)),
                              volumeOf(boundOf(F, MaxThreads)));
  if (Threads > MostThreadsInBlock)
    Context.warning(F, "the launch bounds name " + Twine(Threads) +
                           " threads, but a block holds at most " +
                           Twine(MostThreadsInBlock));
  if (!Threads && F.hasFnAttribute(MinBlocks.Attribute))
    Context.warning(F, "minctasm has no effect without maxntid or reqntid");
  if (Context.target().sm() >= FirstSmWithClusters)
    return;
  for (const Bound &Which : {ClusterSize, MaxClusterRank})
    if (F.hasFnAttribute(Which.Attribute))
      Context.warning(F, Which.name() + " is ignored on " +
                             Context.target().Cpu +
                             "; clusters need sm_90 or newer");
}

void settleBounds(Function &F, PassContext &Context) {
  auto IsPresent = [&](const Bound &Which) {
    return F.hasFnAttribute(Which.Attribute);
  };
  if (none_of(AllBounds, IsPresent))
    return;
  for (const Bound &Which : AllBounds)
    if (IsPresent(Which))
      dropZeros(F, Which, Context);
  if (!isKernel(F)) {
    // Triton repeats a kernel's bounds on the functions that it calls.
    if (!F.isDeclaration() && directCallsTo(F).empty() &&
        any_of(AllBounds, IsPresent))
      Context.warning(F, "launch bounds have no effect, because this is not a "
                         "kernel; --kernel=" +
                             F.getName() + " makes it one");
    return;
  }
  preferExactSize(F, RequiredThreads, MaxThreads, Context);
  preferExactSize(F, ClusterSize, MaxClusterRank, Context);
  warnOfIdleBounds(F, Context);
}

} // namespace nvptxopt
