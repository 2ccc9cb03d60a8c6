#ifndef NVPTX_OPT_TOOL_DRIVER_INLINEDLINES_H
#define NVPTX_OPT_TOOL_DRIVER_INLINEDLINES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <string>

namespace llvm {
class DILocation;
class Module;
} // namespace llvm

namespace nvptxopt {

/// Adds `inlined_at` to the `.loc` directives of a line table, so that a
/// profiler can charge an inlined function to its caller. LLVM 22's back end
/// prints only the innermost position.
class InlinedLines {
public:
  /// The first PTX version that has `inlined_at`.
  static constexpr unsigned FirstPtx = 72;

  /// Call this just before code generation. It gives each inlined position a
  /// made-up column, by which `restoreIn` knows it again.
  void mark(llvm::Module &M);
  bool empty() const { return Marked.empty(); }
  /// The module's context must still be alive.
  void restoreIn(std::string &Ptx) const;

private:
  /// For each line number, the positions that its made-up columns stand for.
  llvm::DenseMap<uint64_t, llvm::SmallVector<const llvm::DILocation *>> Marked;
};

} // namespace nvptxopt

#endif
