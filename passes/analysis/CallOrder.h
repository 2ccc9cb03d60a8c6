#ifndef NVPTX_OPT_PASSES_ANALYSIS_CALLORDER_H
#define NVPTX_OPT_PASSES_ANALYSIS_CALLORDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace nvptxopt {

/// A bottom-up order of the call graph, as a list that survives inlining and
/// cloning. Only direct calls count as edges.
class CallOrder {
public:
  explicit CallOrder(llvm::Module &M);

  /// The definitions that can run, each after the functions that it calls
  /// unless they are in a cycle with it.
  llvm::ArrayRef<llvm::Function *> calleesFirst() const { return Order; }

  /// Whether `F` calls itself, directly or through other functions.
  bool isRecursive(const llvm::Function &F) const {
    return Recursive.contains(&F);
  }
  /// Whether `F` is in a cycle of calls with another function.
  bool isMutuallyRecursive(const llvm::Function &F) const {
    return MutuallyRecursive.contains(&F);
  }

private:
  llvm::SmallVector<llvm::Function *, 0> Order;
  llvm::DenseSet<const llvm::Function *> Recursive, MutuallyRecursive;
};

} // namespace nvptxopt

#endif
