#ifndef NVPTX_OPT_TOOL_DRIVER_CONFIG_H
#define NVPTX_OPT_TOOL_DRIVER_CONFIG_H

#include "passes/support/OptLevel.h"
#include "passes/support/PassOptions.h"
#include "tool/diff/DiffConfig.h"

namespace nvptxopt {

enum class OutputKind { None, Bitcode, Text, Ptx, Cubin, Fatbin };

/// What becomes of a warning: the default, -w and -Werror.
enum class WarningPolicy { Print, Hide, Fail };

/// Regular expressions over pass names, and a YAML file, as in opt.
struct RemarkConfig {
  std::string Passed, Missed, Analysis;
  std::string File, FileFilter, FileFormat = "yaml";
};

/// One run of the tool.
struct Config {
  std::vector<std::string> Inputs = {"-"};
  std::string Output = "-";
  OutputKind Emit = OutputKind::Bitcode;

  /// Empty strings leave the choice to the module.
  std::string Triple, Cpu, Features;
  /// -march: replaces the first part of the module's triple.
  std::string Arch;
  /// The GPUs after the first, which only a fatbin can hold.
  std::vector<std::string> MoreCpus;
  OptLevel Level = OptLevel::Default;
  /// -passes=; without it, the default pipeline runs.
  std::optional<std::string> Pipeline;
  /// -g: keep variables and types when optimising.
  bool KeepFullDebugInfo = false;
  /// The driver fills in the target, and what follows from the fields here.
  PassOptions Passes;
  bool Relocatable = false;
  /// 0 means one for each core.
  unsigned Jobs = 0;
  /// The least work, in instructions, that is worth a piece of its own when a
  /// module is split; 0 means the tuned default.
  unsigned SplitCost = 0;
  std::vector<std::string> PtxasArguments;
  WarningPolicy Warnings = WarningPolicy::Print;

  bool VerifyEach = false;
  bool PrintPipeline = false;
  bool TimePasses = false;
  /// Arguments for LLVM's own options, which last as long as the process.
  std::vector<std::string> LlvmArguments;
  RemarkConfig Remarks;
  DiffConfig Diff;
  /// --report: an empty name asks for the table.
  std::optional<std::string> Report;
  /// -ftime-trace: an empty name derives one from the output's.
  std::optional<std::string> TimeTrace;
  std::string Depfile;
  /// The files that the settings came from, which the depfile lists too.
  std::vector<std::string> ResponseFiles;
  /// Told each pass that reports a change, on the thread that ran it.
  std::function<void(const std::string &)> OnPassChange;
  /// Given the linked inputs, before any pass.
  std::function<void(llvm::Module &)> OnLoaded;
  bool AbortOnCrash = false;
  /// Leave the module to the end of the process, which frees it faster.
  bool SkipTeardown = false;

  /// Where the time trace goes; empty if none is wanted.
  std::string timeTraceFile() const {
    if (TimeTrace && TimeTrace->empty())
      return (Output == "-" ? "nvptx-opt" : Output) + ".json";
    return TimeTrace.value_or("");
  }

  /// An empty -passes= gives llc's output byte for byte, with its faults.
  bool imitatesLlc() const { return Pipeline && Pipeline->empty(); }
};

} // namespace nvptxopt

#endif
