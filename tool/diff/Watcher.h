#ifndef NVPTX_OPT_TOOL_DIFF_WATCHER_H
#define NVPTX_OPT_TOOL_DIFF_WATCHER_H

#include "tool/diff/DiffConfig.h"
#include "tool/diff/Outcome.h"
#include "tool/diff/Sources.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace llvm {
class DiagnosticInfoOptimizationBase;
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace nvptxopt {

/// Shows what each pass did, as the --diff options ask. It only reads modules.
class Watcher {
public:
  /// The steps are by default `TopLevelPasses`, which run on the whole module,
  /// and the passes that `Pipeline`, the text of -passes=, names.
  Watcher(const DiffConfig &Config, diff::SourceFolders Sources,
          llvm::raw_ostream &Log,
          llvm::ArrayRef<llvm::StringRef> TopLevelPasses,
          llvm::StringRef Pipeline);
  ~Watcher();

  /// The passes that call back must run one at a time.
  void attach(llvm::PassInstrumentationCallbacks &Callbacks);
  /// The same for the optimiser's passes, which are about to run on a piece of
  /// the module or on all of it.
  void attachToPiece(llvm::PassInstrumentationCallbacks &Callbacks);
  /// Records the input.
  void start(const llvm::Module &M);
  /// Records the module that code generation is about to get.
  void end(const llvm::Module &M);

  /// Whether a step may lie inside a top-level pass.
  bool watchesInside() const;
  /// Whether this pass is the running step, whose remarks are wanted.
  bool watches(llvm::StringRef PassName) const;
  void remark(const llvm::DiagnosticInfoOptimizationBase &Info);
  void error(const llvm::Twine &Text);

  /// Writes the page, and reports any file that could not be written.
  llvm::Error finish(const diff::Outcome &Result);

private:
  class Implementation;
  std::unique_ptr<Implementation> Self;
};

} // namespace nvptxopt

#endif
