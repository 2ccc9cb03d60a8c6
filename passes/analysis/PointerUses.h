// What a function, and those that it calls, do with a pointer. Uses are
// classified by allow-list: anything unfamiliar is an escape.

#ifndef NVPTX_OPT_PASSES_ANALYSIS_POINTERUSES_H
#define NVPTX_OPT_PASSES_ANALYSIS_POINTERUSES_H

#include "passes/analysis/ByteRange.h"
#include "passes/analysis/IdentityMap.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

namespace nvptxopt {

/// A pointer computed from the object's address.
struct DerivedPointer {
  ByteRange Offsets = ByteRange::all();
  /// It may also point to something else: it comes from a phi or select with
  /// another input, or from a callee.
  bool Mixed = false;
};

struct Access {
  enum Effect {
    Read,
    Write,
    /// Anything may happen: the address is kept, or seen.
    Escape,
    /// With null or another pointer into the object, or subtracted from one.
    Compare,
    /// Lifetime markers and assumptions.
    Hint,
  };

  Effect Kind;
  llvm::Use *Operand;
  DerivedPointer Pointer;
  /// The bytes that it may touch, counted from the object's start.
  ByteRange Bytes = ByteRange::all();
  /// It touches just those, and all of them.
  bool Exact = false;
  /// What its attributes promise to be there, touched or not.
  ByteRange Extent;
  /// The greatest alignment that it relies on.
  llvm::Align Alignment;
  /// The values that it writes begin and end at multiples of this.
  llvm::Align Granularity;
  /// A callee is given the address, and not a copy of the bytes.
  bool InCallee = false;
  /// That callee could not do with the same bytes in read-only memory: it
  /// writes others, makes a volatile or atomic access, or relies on the address
  /// space.
  bool NeedsOriginal = false;

  llvm::Instruction &instruction() const {
    return *llvm::cast<llvm::Instruction>(Operand->getUser());
  }
  bool mayWrite() const { return Kind == Write || Kind == Escape; }
};

struct PointerUses {
  /// The object first; each step follows the pointer that it starts from.
  llvm::MapVector<llvm::Value *, DerivedPointer> Pointers;
  llvm::SmallVector<Access, 4> Accesses;
  /// A conversion to a specific address space other than the parameters'.
  llvm::Instruction *Conversion = nullptr;

  /// Whether `Pointer` can only point into the object.
  bool isOwn(llvm::Value &Pointer) const;
  /// The first access that may write, or null.
  const Access *firstWrite() const;
  /// Why the pointer could not point to read-only memory elsewhere, or null.
  llvm::Instruction *obstacleToMoving() const;
};

/// Follows pointers, and remembers what it learnt about callees.
class PointerWalker {
public:
  /// Without `Analyses`, a run-time index may reach any byte.
  explicit PointerWalker(PassContext::FunctionAnalyses *Analyses = nullptr)
      : Analyses(Analyses) {}

  /// The module's walker, which knows the ranges of indices. It is cached until
  /// a pass changes the module or calls PassContext::invalidateModule.
  static PointerWalker &of(const PassContext &Context);

  /// `Object` is an instruction or a parameter.
  PointerUses usesOf(llvm::Value &Object);

  /// The callees whose bodies `Read` was judged by, less those whose parameters
  /// an earlier call has reported.
  llvm::SmallVector<llvm::Function *> takeTrustedCallees(const Access &Read);

private:
  struct Summary {
    bool Finished = false, Taken = false;
    bool Escapes = false, Returns = false, NeedsOriginal = false;
    ByteRange Read, Written, Extent;
    llvm::Align Alignment, Granularity;
  };
  class Walk;

  static Summary summarize(const PointerUses &Uses, llvm::Argument &Param);

  PassContext::FunctionAnalyses *Analyses;
  IdentityMap<Summary> Summaries;
};

/// The size of an alloca or a byval parameter, if it is fixed.
std::optional<int64_t> sizeOfObject(const llvm::Value &Object);

} // namespace nvptxopt

#endif
