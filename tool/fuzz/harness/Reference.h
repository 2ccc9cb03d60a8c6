#ifndef NVPTX_OPT_TOOL_FUZZ_HARNESS_REFERENCE_H
#define NVPTX_OPT_TOOL_FUZZ_HARNESS_REFERENCE_H

#include "tool/fuzz/harness/Properties.h"
#include "tool/fuzz/oracle/Program.h"

namespace nvptxopt::fuzz {

/// The input of a case, as the measure of all that the tool makes of it. It is
/// compiled for the host once, when it is first needed.
class Reference {
public:
  Reference(const std::string &IR, const Checks &Which)
      : IR(IR), Which(Which) {}

  oracle::Comparison compareWithIr(const std::string &After);
  /// The modules are linked in both orders, since a linker may keep either
  /// copy of an inline function.
  oracle::Comparison compareWithPtx(std::vector<std::string> Modules);

private:
  oracle::Launch launchOf(const oracle::Kernel *Entry) const;
  oracle::Comparison compareKernels(oracle::Runner After);
  oracle::Comparison checkMain(oracle::Runner After);
  oracle::Comparison judge(oracle::Runner After);

  const std::string &IR;
  const Checks &Which;
  std::optional<oracle::Program> Loaded;
};

} // namespace nvptxopt::fuzz

#endif
