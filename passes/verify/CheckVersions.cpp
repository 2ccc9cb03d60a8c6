// Features that the CPU lacks, or that the PTX version is too old or new for.

#include "passes/verify/Checks.h"
#include "passes/verify/Features.h"
#include "passes/verify/LiveCode.h"
#include "passes/verify/PtxVersion.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instruction.h"

using namespace llvm;

namespace nvptxopt {

/// Only the warp operations without .sync, and wmma with .satfinite, ever were.
static StringRef successorOfWithdrawn(const std::string &What) {
  return StringRef(What).contains("satfinite") ? "the form without satfinite"
                                               : "the .sync form";
}

static bool wasWithdrawn(Availability Where, const GpuTarget &Target) {
  GpuTarget Last{"sm_75"};
  std::optional<PtxRange> There = Where.on(Last);
  return There && There->Last != PtxRange::Open && Target.sm() > Last.sm();
}

static Problem problemWithCpu(const FeatureUse &Use, const GpuTarget &Target) {
  std::string What = Use.What.str();
  if (Use.Where.Clauses.empty())
    return What + " has no instruction on any GPU that LLVM knows; use "
                  "another type or intrinsic, or inline assembly";
  if (wasWithdrawn(Use.Where, Target))
    return What + " no longer exists on " + Target.Cpu + "; use " +
           successorOfWithdrawn(What).str();
  return What + " needs " + Use.Where.cpus() + ", but the target is " +
         Target.Cpu + "; choose another with -mcpu";
}

static Problem problemWithVersion(const FeatureUse &Use, PtxRange Range,
                                  unsigned Version) {
  if (Version < Range.First)
    return Use.What.str() + " needs PTX " + spellPtx(Range.First) +
           ", but -mattr fixes version " + spellPtx(Version) +
           "; pass -mattr=+ptx" + utostr(Range.First) + ", or leave it out";
  if (Version > Range.Last)
    return Use.What.str() + " no longer exists after PTX " +
           spellPtx(Range.Last) + ", and the module needs " +
           spellPtx(Version) + "; use " +
           successorOfWithdrawn(Use.What.str()).str();
  return "";
}

void checkVersions(const Module &M, PassContext &Context) {
  const GpuTarget &Target = Context.target();
  // A version that is free to rise matters only to what has been withdrawn.
  std::optional<unsigned> Version;
  if (Target.PtxIsFixed)
    Version = Target.minimumPtx();

  forEachFeatureUse(M, Target, [&](const FeatureUse &Use) {
    std::optional<PtxRange> Range = Use.Where.on(Target);
    if (Use.Optional && (!Range || !Target.PtxIsFixed))
      return;
    if (Range && Range->Last != PtxRange::Open && !Version)
      Version = requiredPtxVersion(M, Target);
    Problem Found = !Range    ? problemWithCpu(Use, Target)
                    : Version ? problemWithVersion(Use, *Range, *Version)
                              : "";
    const auto *I = dyn_cast_or_null<Instruction>(Use.At);
    if (Found.empty() || (I && isDead(*I)))
      return;
    if (!Use.At && Use.Optional)
      Context.warning(Found);
    else if (!Use.At)
      Context.error(Found);
    else if (Use.Optional)
      Context.warning(*Use.At, Found);
    else
      Context.error(*Use.At, Found);
  });
}

} // namespace nvptxopt
