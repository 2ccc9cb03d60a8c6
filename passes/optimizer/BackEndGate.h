#ifndef NVPTX_OPT_PASSES_OPTIMIZER_BACKENDGATE_H
#define NVPTX_OPT_PASSES_OPTIMIZER_BACKENDGATE_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/OptBisect.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace nvptxopt {

class HookedPassManager;

/// While it lives, the back end skips its straight-line strength reduction on
/// long functions that have no run-time stride to reduce. There it takes a
/// third of the back end's time, and ptxas does the rest of its work as well.
/// It also skips the passes that would undo a placement of ours.
class BackEndGate : public llvm::OptPassGate {
public:
  BackEndGate(llvm::Module &M, HookedPassManager &Passes);
  BackEndGate(const BackEndGate &) = delete;
  ~BackEndGate() override;

  /// `Pass` is one of the three that move or merge machine instructions.
  void skip(llvm::StringRef Pass, const llvm::Function &F) {
    Skipped.insert({Pass, &F});
  }

  bool isEnabled() const override { return true; }
  bool shouldRunPass(llvm::StringRef Pass, llvm::StringRef Unit) const override;

private:
  llvm::Module &M;
  llvm::OptPassGate &Usual;
  llvm::DenseSet<std::pair<llvm::StringRef, const llvm::Function *>> Skipped;
  mutable bool Skipping = false;
};

} // namespace nvptxopt

#endif
