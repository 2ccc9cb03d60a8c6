#include "passes/verify/PtxVersion.h"
#include "passes/verify/Features.h"

#include <algorithm>

namespace nvptxopt {

unsigned requiredPtxVersion(const llvm::Module &M, const GpuTarget &Target) {
  unsigned Needed = Target.minimumPtx(), Wanted = 0, Last = PtxRange::Open;
  forEachFeatureUse(M, Target, [&](const FeatureUse &Use) {
    std::optional<PtxRange> Range = Use.Where.on(Target);
    if (!Range)
      return;
    unsigned &Version = Use.Optional ? Wanted : Needed;
    Version = std::max(Version, Range->First);
    Last = std::min(Last, Range->Last);
  });
  // What is optional gives way to an instruction that was withdrawn.
  return std::max(Needed, std::min(Wanted, Last));
}

} // namespace nvptxopt
