// The steps that remove a stack slot which holds a copy of immutable memory.

#ifndef NVPTX_OPT_PASSES_MEMORY_LOCALCOPIES_H
#define NVPTX_OPT_PASSES_MEMORY_LOCALCOPIES_H

#include "passes/memory/CopyContents.h"

namespace nvptxopt {

/// The most edited words that a load at a run-time index is made to choose
/// from.
inline constexpr size_t MaxPatches = 8;

/// A stack slot and what is known about it, until the slot is next changed.
struct LocalCopy {
  LocalCopy(llvm::AllocaInst &Slot, PointerWalker &Walker, Origins &Sources)
      : Slot(Slot), Uses(Walker.usesOf(Slot)), Contents(Slot, Uses, Sources) {}

  llvm::AllocaInst &Slot;
  PointerUses Uses;
  CopyContents Contents;
};

/// Sends reads of copied bytes to their source, and returns how many.
unsigned forwardReads(LocalCopy &Copy, Origins &Sources, PointerWalker &Walker);

/// Does the same for a slot that is a copy of one thing or another, depending
/// on the path taken, by keeping the address of the last source instead.
unsigned forwardThroughLastSource(LocalCopy &Copy, Origins &Sources);

/// Replaces the slot by one for each partition of bytes that is still read, if
/// that is less or other than the whole. Returns whether it did.
bool splitSlot(LocalCopy &Copy);

} // namespace nvptxopt

#endif
