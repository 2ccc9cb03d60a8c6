#ifndef NVPTX_OPT_TOOL_DRIVER_JOB_H
#define NVPTX_OPT_TOOL_DRIVER_JOB_H

#include "tool/driver/Config.h"
#include "tool/parallel/SplitOptions.h"

#include <memory>

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
class TargetMachine;
} // namespace llvm

namespace nvptxopt {

class DiagnosticLog;

/// What the stages of one compilation share.
struct Job {
  /// With the target filled in.
  Config Settings;
  DiagnosticLog *Diagnostics = nullptr;
  /// The linked module and its machine, once the target is known.
  const llvm::Module *Program = nullptr;
  std::shared_ptr<llvm::TargetMachine> Machine;
  /// Set if something watches the passes inside the optimiser.
  std::function<void(llvm::PassInstrumentationCallbacks &)> WatchInside;

  SplitOptions splitOptions() const {
    return {Settings.Jobs, Settings.SplitCost,
            WatchInside || Settings.TimePasses ||
                !Settings.LlvmArguments.empty()};
  }
};

} // namespace nvptxopt

#endif
