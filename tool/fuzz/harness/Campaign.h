#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_CAMPAIGN_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_CAMPAIGN_H

#include "tool/fuzz/harness/Tally.h"

#include "llvm/Support/Error.h"

namespace nvptxopt::fuzz {

struct CampaignOptions {
  uint64_t FirstSeed = 1;
  uint64_t Count = 0;
  /// 0 means no limit.
  unsigned Seconds = 0;
  unsigned Jobs = 1;
  /// One case in this many gets the slow checks; 0 means none.
  unsigned ThoroughEvery = 0;
  bool StopAtFinding = false;
  /// For the cases that get the slow checks.
  Checks Which;
  Recipe Fixed;
  std::string FindingsFolder;
  /// This program, for the commands that replay findings.
  std::string Program;
};

/// Checks generated cases, printing progress and a summary. Of each kind of
/// finding, the smallest case is saved. Returns the files.
llvm::Expected<std::vector<std::string>>
runCampaign(const CampaignOptions &Options, llvm::raw_ostream &Out);

} // namespace nvptxopt::fuzz

#endif
