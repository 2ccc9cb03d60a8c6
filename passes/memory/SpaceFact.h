// The lattice of address spaces, in which facts only move up:
//
//                        Overdefined
//         +--------------+----+-------+---------+-------+
//      FromHost   shared::cluster     |         |       |
//         |              |         constant   local   param
//       global         shared         |         |       |
//         +--------------+----+-------+---------+-------+
//                          Unknown
//
// Null is Unknown, since no access goes through it. So a fact holds only for
// accesses: a pointer that is tested or kept must stay generic, because a cast
// of null to another space and back is not null.

#ifndef NVPTX_OPT_PASSES_MEMORY_SPACEFACT_H
#define NVPTX_OPT_PASSES_MEMORY_SPACEFACT_H

#include "passes/analysis/ByteRange.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace nvptxopt {

/// Where a pointer, or an integer that may hold an address, points.
struct SpaceFact {
  /// Beside these, `Space` may be the number of a specific address space.
  enum : unsigned {
    /// Null, undefined, or not known yet.
    Unknown = ~0U,
    /// An integer that the host passed: global if it is used as it is.
    FromHost = ~1U,
    Overdefined = 0,
  };

  unsigned Space = Unknown;
  /// It also points wherever these inputs of the function do, one bit each.
  uint64_t Inputs = 0;
  /// LLVM's InferAddressSpaces would not find this fact, so we must apply it.
  bool IsOpaque = false;
  /// The value that made it `Overdefined`.
  const llvm::Value *Cause = nullptr;

  bool isSpecific() const {
    return Space != Unknown && Space != FromHost && Space != Overdefined;
  }
};

/// The least upper bound of two spaces.
unsigned joinSpaces(unsigned A, unsigned B);

/// A pointer-sized word that a function gets from its caller.
struct SpaceInput {
  unsigned Position;
  /// The word is in the memory that the argument points to, and not in the
  /// argument itself.
  bool InMemory;
  /// The word lies somewhere within these bytes.
  ByteRange Bytes;
  bool IsAligned;
  bool IsPointer;

  auto operator<=>(const SpaceInput &) const = default;
};

/// What is known in one function, in terms of its inputs.
struct FunctionSpaces {
  llvm::SmallVector<SpaceInput> Inputs;
  /// The generic addresses of accesses.
  llvm::SmallVector<std::pair<llvm::Use *, SpaceFact>> Accesses;
  /// For calls of other functions, a fact for each of the callee's inputs.
  llvm::SmallVector<std::pair<llvm::CallInst *, llvm::SmallVector<SpaceFact>>>
      Calls;
  /// The words of the result, by offset.
  llvm::SmallMapVector<int64_t, SpaceFact, 1> Results;
};

} // namespace nvptxopt

#endif
