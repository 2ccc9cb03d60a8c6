#ifndef NVPTX_OPT_TOOL_DRIVER_COMPILE_H
#define NVPTX_OPT_TOOL_DRIVER_COMPILE_H

#include "tool/driver/Config.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace nvptxopt {

/// The values are the executable's exit statuses.
enum class Status { Done = 0, Rejected = 1, Usage = 2, InternalError = 70 };

enum class Stage { Reading, RunningPasses, GeneratingCode, Assembling };

struct OutputFile {
  std::string Path, Content;
};

struct Compilation {
  Status Outcome = Status::Done;
  /// IR, PTX, a cubin or a fatbin; empty unless the outcome is Done.
  std::string Output;
  /// For a cubin, the PTX that it was made from.
  std::string AssembledPtx;
  /// Other files that the settings ask for, such as the report.
  std::vector<OutputFile> SideFiles;
};

/// The library's entry point: all that the executable does between reading its
/// inputs and writing its output. Messages go to `Log`. Each buffer ends in a
/// NUL, as those of llvm::MemoryBuffer and std::string do.
Compilation compile(
    const Config &Settings, llvm::ArrayRef<llvm::MemoryBufferRef> Inputs,
    llvm::raw_ostream &Log,
    const std::function<void(Stage)> &OnStage = [](Stage) {});

} // namespace nvptxopt

#endif
