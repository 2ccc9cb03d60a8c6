#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_OPERATIONS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_OPERATIONS_H

// Single instructions that instruction selection gets wrong or aborts on.

#include <optional>

namespace llvm {
class Instruction;
class IntrinsicInst;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

struct Repair {
  /// Its row in Workarounds.def.
  const char *Id;
  /// Builds the replacement in front of the instruction. The result of a void
  /// instruction is ignored.
  llvm::Value *(*Build)(llvm::IRBuilderBase &, llvm::Instruction &);
  const char *Remark;

  /// Erases the instruction, and repairs in turn what has replaced it.
  void applyTo(llvm::Instruction &I, const PassOptions &Options) const;
};

/// Nothing if the instruction is sound, or its work-around is switched off.
std::optional<Repair> repairFor(const llvm::Instruction &I,
                                const PassOptions &Options);

// PackedBits.cpp
std::optional<Repair> repairForPackedBits(const llvm::Instruction &I,
                                          const PassOptions &Options);
/// The back end forgets where a load of an i1 stands among other accesses, and
/// merges or drops volatile ones. This repair is not part of repairFor, as it
/// must wait until stack slots have become registers.
std::optional<Repair> repairForBitLoad(const llvm::Instruction &I);

// VectorIntrinsics.cpp
std::optional<Repair> repairForVectors(const llvm::IntrinsicInst &Call,
                                       const PassOptions &Options);

// ArithmeticIntrinsics.cpp
std::optional<Repair> repairForArithmetic(const llvm::IntrinsicInst &Call,
                                          const PassOptions &Options);

// BfloatFma.cpp
std::optional<Repair> repairForBfloatFma(const llvm::IntrinsicInst &Call,
                                         const PassOptions &Options);

// WideShifts.cpp
std::optional<Repair> repairForWideShift(const llvm::Instruction &I);

} // namespace nvptxopt

#endif
