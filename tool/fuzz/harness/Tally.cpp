#include "tool/fuzz/harness/Tally.h"
#include "passes/Registry.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace nvptxopt::fuzz {

using oracle::Verdict;

void Tally::add(const Report &R) {
  ++Cases;
  Findings += R.Broken.has_value();
  Compiled += R.Compiled;
  Assembled += R.Assembled;
  RanOnGpu += R.RanOnGpu;
  for (auto [Position, Pass] : enumerate(registeredPasses()))
    if (Pass.Form == RegisteredPass::Plain)
      Fired[Pass.Name.str()] += R.Fired.test(Position);

  if (R.Verdict == Verdict::Same || R.Verdict == Verdict::Different)
    ++Judged;
  else if (R.Broken)
    ++NotJudged["a finding"];
  else if (!R.Verdict)
    ++NotJudged["rejected after passes in random order"];
  else
    ++NotJudged[(R.Verdict == Verdict::Undefined ? "undefined: "
                                                 : "not supported: ") +
                StringRef(R.Detail.data()).split(" (in ").first.str()];
}

void Tally::printProgress(raw_ostream &Out, double Seconds) const {
  Out << formatv("{0,6:F0} s: {1} cases, {2} judged, {3} with a finding\n",
                 Seconds, Cases, Judged, Findings);
}

void Tally::printSummary(raw_ostream &Out, double Seconds,
                         double CpuSeconds) const {
  auto Row = [&](uint64_t Count, StringRef What) {
    Out << formatv("{0,10} {1,7:P1}  {2}\n", Count,
                   static_cast<double>(Count) / std::max<uint64_t>(Cases, 1),
                   What);
  };
  Out << formatv("{0} cases in {1:F0} s: {2:F1} a second for each core\n",
                 Cases, Seconds, Cases / CpuSeconds);
  Row(Judged, "run as PTX, and judged");
  for (const auto &[Reason, Count] : NotJudged)
    Row(Count, "not judged, " + Reason);
  Row(Compiled, "compiled to PTX");
  Row(Assembled, "assembled by ptxas");
  Row(RanOnGpu, "agreed with the GPU");
  Row(Findings, "with a finding");
  Out << "Cases that each pass changed:\n";
  for (const auto &[Pass, Count] : Fired)
    Row(Count, Pass);
}

} // namespace nvptxopt::fuzz
