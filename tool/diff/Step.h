#ifndef NVPTX_OPT_TOOL_DIFF_STEP_H
#define NVPTX_OPT_TOOL_DIFF_STEP_H

#include "tool/diff/Comparison.h"
#include "tool/diff/Remark.h"

namespace nvptxopt::diff {

/// One run of a watched pass.
struct Step {
  unsigned Number;
  llvm::StringRef Pass;
  /// What it ran on, if not the whole module.
  llvm::StringRef Scope;
  /// The names of the two snapshots, as files of --diff-dir.
  llvm::StringRef OldName, NewName;
  const Comparison &Changes;
  llvm::ArrayRef<Remark> Remarks;
  /// The ledger's positions when it began and when it ended.
  unsigned Began = 0, Ended = 0;
};

} // namespace nvptxopt::diff

#endif
