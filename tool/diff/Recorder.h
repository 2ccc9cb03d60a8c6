#ifndef NVPTX_OPT_TOOL_DIFF_RECORDER_H
#define NVPTX_OPT_TOOL_DIFF_RECORDER_H

#include "tool/diff/DiffConfig.h"
#include "tool/diff/FunctionFilter.h"
#include "tool/diff/Page.h"

#include "llvm/ADT/StringSet.h"

namespace nvptxopt::diff {

/// A finished run of a watched pass.
struct PassRun {
  std::string Pass, Scope;
  std::shared_ptr<const Snapshot> Before, After;
  std::vector<Remark> Remarks;
  /// Whether it is a step even if it changed nothing.
  bool AlwaysListed = false;
  /// The ledger's position when it began.
  unsigned Began = 0;
};

/// Numbers the steps, and hands them to the outputs that were asked for.
class Recorder {
public:
  /// `Html` is null unless a page is wanted.
  Recorder(const DiffConfig &Config, FunctionFilter &Filter, Page *Html,
           llvm::raw_ostream &Log);

  void recordInput(std::shared_ptr<const Snapshot> Input);
  void record(PassRun &Run);
  llvm::Error finish(const Outcome &Result);

private:
  /// Gives a snapshot the next number, and its file if there is a directory.
  void save(std::shared_ptr<const Snapshot> Shot, const llvm::Twine &Label);
  void writeFile(const std::string &Path,
                 llvm::function_ref<void(llvm::raw_ostream &)> Content);
  void warnOfStaleFiles();

  const DiffConfig &Config;
  FunctionFilter &Filter;
  llvm::raw_ostream &Log;
  Page *Html;

  unsigned Saved = 0;
  std::shared_ptr<const Snapshot> Last;
  std::string LastName;
  llvm::StringSet<> Files;
  /// The first file that could not be written, and why.
  std::string FailedPath;
  std::error_code Failure;
};

} // namespace nvptxopt::diff

#endif
