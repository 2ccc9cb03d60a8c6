// Says which bytes of a stack slot are a copy of immutable memory at a given
// point. The slot is cut into segments at the edges of its writes. For each
// segment that a read covers, a backward search of the CFG finds the writes
// that reach the read. The segment is a copy if they all have the same source,
// and is "edited" otherwise.

#ifndef NVPTX_OPT_PASSES_MEMORY_COPYCONTENTS_H
#define NVPTX_OPT_PASSES_MEMORY_COPYCONTENTS_H

#include "passes/memory/Origins.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace nvptxopt {

/// Bytes of a slot that can be read from `Source` instead, but for `Edited`.
struct CopyView {
  Origin Source;
  /// In ascending order; no single write ends inside one.
  llvm::SmallVector<ByteRange> Edited;
};

class CopyContents {
public:
  CopyContents(llvm::AllocaInst &Slot, const PointerUses &Uses,
               Origins &Sources);

  /// Whether anything is copied into the slot from immutable memory.
  bool holdsCopy() const { return HoldsCopy; }
  /// Whether every other write has a fixed place, so that registers can hold
  /// it, or is a callee's, which may come to return it.
  bool hasOnlyFixedEdits() const { return HasOnlyFixedEdits; }
  bool escapes() const { return !FirstEscape.empty(); }
  ByteRange bytes() const { return Whole; }

  /// What `At` finds in `Bytes`, unless none of them is a copy.
  std::optional<CopyView> view(ByteRange Bytes, llvm::Instruction &At);

private:
  struct Write {
    llvm::Instruction *At;
    std::optional<Origin> Source;
    bool Exact;
  };
  /// Bytes that the same writes may touch.
  struct Segment {
    /// For each block, in program order.
    llvm::SmallDenseMap<llvm::BasicBlock *, llvm::SmallVector<Write, 1>, 1>
        Writes;
    /// The origin of all the writes, if they have the same.
    std::optional<Origin> Common;
    bool HoldsCopy = false;
  };
  /// What the last writes before some point have in common.
  struct State {
    std::optional<Origin> Source;
    bool Edited = false;
    bool MayBeUnwritten = false;
  };

  void addWrite(ByteRange Bytes, const Write &Added);
  void addEscape(llvm::Instruction &At);
  bool hasEscaped(llvm::Instruction &At) const;
  State stateAt(const Segment &Part, ByteRange Bytes, llvm::Instruction &At);
  bool meetWrites(const Segment &Part, llvm::BasicBlock &Block,
                  llvm::Instruction *Limit, State &Found);

  const llvm::DataLayout &Layout;
  InstructionOrder &Order;
  ByteRange Whole;
  /// What all searches together may still visit.
  size_t BlocksLeft;
  bool HoldsCopy = false, HasOnlyFixedEdits = true;
  /// By first byte; each ends where the next begins, and the last is empty.
  std::map<int64_t, Segment> Segments;
  llvm::DenseMap<llvm::BasicBlock *, llvm::Instruction *> FirstEscape;
  llvm::DenseSet<llvm::BasicBlock *> AfterEscape;
};

/// The parts of `Bytes` that `Holes`, in ascending order, leave.
llvm::SmallVector<ByteRange> without(ByteRange Bytes,
                                     llvm::ArrayRef<ByteRange> Holes);

} // namespace nvptxopt

#endif
