#ifndef NVPTX_OPT_PASSES_ANALYSIS_REGISTERPRESSURE_H
#define NVPTX_OPT_PASSES_ANALYSIS_REGISTERPRESSURE_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class DataLayout;
class Function;
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace nvptxopt {

/// How many 32-bit registers `V` fills. Predicates have registers of their own.
unsigned registersFor(const llvm::Value &V, const llvm::DataLayout &Layout);

/// The most registers that a thread may use while a multiprocessor holds as
/// many warps as it does with `Registers`.
unsigned occupancyLimitFor(unsigned Registers);

/// An estimate of the registers that a function needs: the sizes of the values
/// that are live together, in the order of the IR. ptxas schedules anew, so
/// this is a guide for heuristics and no bound. It describes the function as it
/// was.
class RegisterPressure {
public:
  explicit RegisterPressure(const llvm::Function &F);

  unsigned peak() const { return Peak; }
  unsigned peakIn(const llvm::Loop &L) const;
  /// The values that are live at the end of a block whose peak is near the
  /// function's, so that it would set the peak next.
  llvm::SmallPtrSet<const llvm::Instruction *, 16> liveNearPeak() const;
  bool isLiveAtEnd(const llvm::Instruction &I,
                   const llvm::BasicBlock &Block) const;

private:
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> PeakOfBlock;
  llvm::DenseMap<const llvm::BasicBlock *,
                 llvm::SmallPtrSet<const llvm::Instruction *, 16>>
      LiveAtEnd;
  unsigned Peak = 0;
};

} // namespace nvptxopt

#endif
