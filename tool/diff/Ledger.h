#ifndef NVPTX_OPT_TOOL_DIFF_LEDGER_H
#define NVPTX_OPT_TOOL_DIFF_LEDGER_H

#include "tool/diff/Metrics.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/IR/ValueMap.h"

#include <string>
#include <vector>

namespace nvptxopt::diff {

/// The history of each symbol's figures and references, whichever pass changed
/// them. A step names two positions in it, so the page can add up any set of
/// functions just before the step and just after it.
class Ledger {
public:
  /// A function or variable. It keeps its index when it is renamed.
  struct Symbol {
    std::vector<std::string> Names;
    bool IsFunction = false, IsKernel = false;
  };

  /// All is empty for a symbol that is deleted or only declared.
  struct Facts {
    Metrics Figures;
    /// The symbols that its body or initial value names.
    std::vector<unsigned> Uses;
    bool operator==(const Facts &) const = default;
  };

  /// Takes `M` for the whole program: what it lacks is deleted.
  void readProgram(const llvm::Module &M);
  /// Takes `M` for a piece of the program that has not been read before.
  void readNewPiece(const llvm::Module &M);
  /// Reads the last program or piece again.
  void readAgain(const llvm::Module &M);
  /// Reads one of its functions again, which may be gone.
  void readAgain(const llvm::Module &M, llvm::StringRef Function);

  /// Enters what has changed, and returns the length of the history.
  unsigned position();
  /// Symbols without a name share one index.
  unsigned indexOf(llvm::StringRef Name);

  llvm::ArrayRef<Symbol> symbols() const { return Symbols; }
  llvm::ArrayRef<std::pair<unsigned, Facts>> history() const { return History; }

private:
  struct KeepOnReplacement : llvm::ValueMapConfig<const llvm::Value *> {
    static constexpr bool FollowRAUW = false;
  };

  unsigned indexOf(const llvm::GlobalValue &Value);
  void add(const llvm::GlobalValue &Value);
  void erase(unsigned Index);

  std::vector<Symbol> Symbols;
  llvm::StringMap<unsigned> ByName;
  llvm::ValueMap<const llvm::Value *, unsigned, KeepOnReplacement> ByAddress;
  /// By index: as last read, and as the history has it.
  std::vector<Facts> Now, Entered;
  llvm::SetVector<unsigned> Touched;
  /// What the last program or piece defines.
  llvm::SetVector<unsigned> Defined;
  std::vector<std::pair<unsigned, Facts>> History;
};

} // namespace nvptxopt::diff

#endif
