#include "tool/fuzz/harness/Tool.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace nvptxopt::fuzz {

StringRef ToolRun::problem() const {
  size_t Error = Log.find("error");
  return StringRef(Log).substr(Error == std::string::npos ? 0 : Error);
}

ToolRun runTool(Config Settings, ArrayRef<std::string> Modules, OutputKind Emit,
                unsigned Jobs) {
  ToolRun Run;
  raw_string_ostream Log(Run.Log);
  Settings.Emit = Emit;
  Settings.Jobs = Jobs;
  if (Jobs == 1)
    Settings.OnPassChange = [&](auto &Pass) { Run.Changes.push_back(Pass); };
  SmallVector<MemoryBufferRef> Inputs;
  for (const std::string &Text : Modules)
    Inputs.emplace_back(Text, Inputs.empty() ? "case.ll" : "second.ll");

  size_t AtOnce = Settings.Relocatable ? 1 : Inputs.size();
  for (size_t I = 0; I < Inputs.size() && !Run.failed(); I += AtOnce) {
    Compilation Done =
        compile(Settings, ArrayRef(Inputs).slice(I, AtOnce), Log);
    Run.Outcome = Done.Outcome;
    Run.Outputs.push_back(std::move(Done.Output));
  }
  return Run;
}

} // namespace nvptxopt::fuzz
