// Everything that depends on the name of one of LLVM's options or passes. Each
// hook is a fatal error if that name is gone, so none can stop working unseen.

#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_HOOKS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_HOOKS_H

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/PassManager.h"

#include <functional>
#include <vector>

namespace llvm {
class ModuleInlinerWrapperPass;
} // namespace llvm

namespace nvptxopt {

enum class LlvmFlag {
  /// The back end reads its pointer widths from this when a machine is made.
  ShortPointers,
  /// Keeps the readers from verifying, and aborting on, a module with debug
  /// info.
  KeepDebugInfoAsRead,
  /// Lets dead-store elimination merge a constant into an earlier, wider store.
  MergePartialStores,
};

/// Sets one of LLVM's process-wide options, and restores it afterwards. Threads
/// that want the same value share it, and the others wait.
class ScopedLlvmFlag {
public:
  ScopedLlvmFlag(LlvmFlag Flag, bool Value);
  ScopedLlvmFlag(const ScopedLlvmFlag &) = delete;
  ~ScopedLlvmFlag();

private:
  LlvmFlag Flag;
};

/// The inliner of one of LLVM's default pipelines, which has no extension point
/// after its last inference of attributes.
llvm::ModuleInlinerWrapperPass &inlinerOf(llvm::ModulePassManager &Passes);

/// The back end's passes that something of ours refers to.
namespace backend {
inline constexpr llvm::StringLiteral InferAddressSpaces =
    "infer-address-spaces";
inline constexpr llvm::StringLiteral SeparateConstOffset =
    "separate-const-offset-from-gep";
inline constexpr llvm::StringLiteral StrengthReduction = "slsr";
inline constexpr llvm::StringLiteral NaryReassociate = "nary-reassociate";
inline constexpr llvm::StringLiteral LoadStoreVectorizer =
    "load-store-vectorizer";
inline constexpr llvm::StringLiteral LoopStrengthReduction = "loop-reduce";
inline constexpr llvm::StringLiteral MachineSinking = "machine-sink";
inline constexpr llvm::StringLiteral MergeComparisons = "mergeicmps";
inline constexpr llvm::StringLiteral MachineCse = "machine-cse";
inline constexpr llvm::StringLiteral MachineHoisting = "early-machinelicm";
inline constexpr llvm::StringLiteral AllocaHoisting = "alloca-hoisting";
} // namespace backend

/// Takes the back end's passes, and puts ours between them. Hooks are set
/// first, then the target machine adds its passes, and then `runChecked` runs
/// them.
class HookedPassManager : public llvm::legacy::PassManager {
public:
  /// Runs `Edit` on each function ahead of the first pass of that name. It
  /// returns whether it changed anything, and must keep the control flow.
  void insertBefore(llvm::StringRef Pass, llvm::StringRef Name,
                    std::function<bool(llvm::Function &)> Edit);
  void insertAfter(llvm::StringRef Pass, llvm::StringRef Name,
                   std::function<bool(llvm::Function &)> Edit);
  /// States that the back end runs these passes, in this order.
  void expectInOrder(llvm::StringRef First, llvm::StringRef Second);

  void add(llvm::Pass *Next) override;
  void runChecked(llvm::Module &M);

private:
  struct Insertion {
    llvm::StringRef Beside, Name;
    bool IsAfter;
    std::function<bool(llvm::Function &)> Edit;
  };

  std::vector<Insertion> Pending;
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Orders;
  std::vector<llvm::StringRef> Added;
};

} // namespace nvptxopt

#endif
