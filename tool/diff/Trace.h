#ifndef NVPTX_OPT_TOOL_DIFF_TRACE_H
#define NVPTX_OPT_TOOL_DIFF_TRACE_H

#include "tool/diff/Snapshot.h"
#include "tool/diff/Sources.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt::diff {

/// Ties the lines of the final IR to those of the source and of the PTX. All
/// lines count from 1.
class Trace {
public:
  /// An index into `Files`, and a line.
  using Place = std::pair<unsigned, unsigned>;
  using Generator = llvm::function_ref<std::string(llvm::Module &)>;

  explicit Trace(const llvm::Module &Final);

  /// `Generate` must do to a module what made `Ptx` of the final one.
  void link(llvm::StringRef Ptx, Generator Generate);

  std::unique_ptr<Snapshot> Ir;
  std::vector<SourceFile> Files;
  /// By IR line: its place, and then each call that it was inlined through.
  std::map<unsigned, std::vector<Place>> Places;
  /// By PTX line: the IR line that it was made from.
  std::map<unsigned, unsigned> Origins;

private:
  void labelWithIrLines(llvm::Module &Copy) const;

  llvm::SmallVector<char, 0> Bitcode;
  /// For each function: the IR line of its head, then of each instruction.
  std::vector<std::vector<unsigned>> IrLines;
};

} // namespace nvptxopt::diff

#endif
