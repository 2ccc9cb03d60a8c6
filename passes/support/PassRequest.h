#ifndef NVPTX_OPT_PASSES_SUPPORT_PASSREQUEST_H
#define NVPTX_OPT_PASSES_SUPPORT_PASSREQUEST_H

#include "passes/support/PassContext.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace nvptxopt {

/// One element of a pipeline's text, for the passes that are classes of the new
/// pass manager and add themselves to it.
struct PassRequest {
  PassParameters Parameters;
  /// Both outlive the pass manager's run.
  const PassOptions &Options;
  llvm::PassBuilder &Builder;
};

} // namespace nvptxopt

#endif
