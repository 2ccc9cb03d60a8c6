#include "tool/driver/BuildPipeline.h"
#include "passes/Pipeline.h"
#include "tool/diff/GroupOptimizers.h"

#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace nvptxopt {

std::string pipelineText(const Config &Settings) {
  return Settings.Pipeline
             ? *Settings.Pipeline
             : defaultPipeline(Settings.Level, Settings.KeepFullDebugInfo,
                               Settings.Passes);
}

/// Splits at the commas between passes, and not at those inside one.
static SmallVector<StringRef> topLevelElements(StringRef Text) {
  SmallVector<StringRef> Elements;
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, Letter] : enumerate(Text)) {
    Depth += (Letter == '(') - (Letter == ')');
    if (Letter == ',' && Depth == 0)
      Elements.push_back(Text.slice(std::exchange(Start, Index + 1), Index));
  }
  Elements.push_back(Text.substr(Start));
  return Elements;
}

Expected<ModulePassManager> buildPipeline(const Job &Work,
                                          PassBuilder &Builder) {
  ModulePassManager Passes;
  std::string Text = pipelineText(Work.Settings);
  if (Text.empty())
    return Passes;
  if (Work.Settings.Diff.enabled())
    Text = groupOptimizers(Builder, Text);
  Error Problem = Builder.parsePassPipeline(Passes, Text);
  if (!Problem)
    return Passes;

  // LLVM takes a list that starts with a function pass to hold nothing else,
  // which would refuse `instcombine,copy-byval-params`.
  consumeError(std::move(Problem));
  ModulePassManager Mixed;
  for (StringRef Element : topLevelElements(Text))
    if (Error Refused = Builder.parsePassPipeline(Mixed, Element))
      return createStringError("-passes: " + toString(std::move(Refused)) +
                               "; see --list-passes");
  return Mixed;
}

} // namespace nvptxopt
