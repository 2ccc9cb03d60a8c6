#include "passes/analysis/RegisterPressure.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace nvptxopt {

unsigned registersFor(const Value &V, const DataLayout &Layout) {
  Type *Held = V.getType();
  if (!Held->isSized() || Held->isIntegerTy(1))
    return 0;
  return divideCeil(Layout.getTypeStoreSize(Held).getKnownMinValue(), 4);
}

unsigned occupancyLimitFor(unsigned Registers) {
  // A quarter of a multiprocessor has 512 registers for each lane, hands them
  // out in eights, and holds at most 16 warps.
  constexpr unsigned PerLane = 512, Unit = 8, MostWarps = 16;
  unsigned Warps = std::clamp<unsigned>(
      PerLane / alignTo(std::max(Registers, 1U), Unit), 2, MostWarps);
  return alignDown(PerLane / Warps, Unit);
}

/// Whether the machine gets `I` from its first operand for nothing, as it does
/// a constant offset or an extended index.
static bool isFolded(const Instruction &I) {
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return Address->hasAllConstantIndices();
  return isa<SExtInst, ZExtInst, BitCastInst, AddrSpaceCastInst, FreezeInst>(I);
}

/// The instruction whose register holds `V`. Parameters and constants need
/// none.
static const Instruction *holderOf(const Value *V) {
  // Unreachable code may hold a cycle.
  constexpr unsigned MostSteps = 6;
  const auto *I = dyn_cast<Instruction>(V);
  for (unsigned Step = 0; Step < MostSteps && I && isFolded(*I); ++Step)
    I = dyn_cast<Instruction>(I->getOperand(0));
  return isa_and_nonnull<AllocaInst>(I) ? nullptr : I;
}

using ValueSet = SmallPtrSet<const Instruction *, 16>;

static DenseMap<const BasicBlock *, ValueSet> liveAtEnds(const Function &F) {
  DenseMap<const BasicBlock *, ValueSet> Live;
  SmallVector<const BasicBlock *> Pending;
  // Past this, the pressure is known to be high, and may be underestimated.
  constexpr uint64_t StepsPerInstruction = 32;
  uint64_t Budget = StepsPerInstruction * F.getInstructionCount();
  for (const Instruction &User : instructions(F))
    for (const Use &Operand : User.operands()) {
      const Instruction *Holder = holderOf(Operand);
      if (!Holder)
        continue;
      if (const auto *Phi = dyn_cast<PHINode>(&User))
        Pending.push_back(Phi->getIncomingBlock(Operand));
      else if (User.getParent() != Holder->getParent())
        append_range(Pending, predecessors(User.getParent()));
      while (!Pending.empty()) {
        if (!Budget--)
          return Live;
        const BasicBlock *Block = Pending.pop_back_val();
        if (Live[Block].insert(Holder).second && Block != Holder->getParent())
          append_range(Pending, predecessors(Block));
      }
    }
  return Live;
}

static unsigned peakOf(const BasicBlock &Block, ValueSet Live) {
  const DataLayout &Layout = Block.getDataLayout();
  unsigned Now = 0;
  for (const Instruction *I : Live)
    Now += registersFor(*I, Layout);
  unsigned Most = Now;
  for (const Instruction &I : reverse(Block)) {
    if (isa<PHINode>(I))
      break;
    if (Live.erase(&I))
      Now -= registersFor(I, Layout);
    for (const Value *Operand : I.operands())
      if (const Instruction *Holder = holderOf(Operand);
          Holder && Live.insert(Holder).second)
        Now += registersFor(*Holder, Layout);
    Most = std::max(Most, Now);
  }
  return Most;
}

RegisterPressure::RegisterPressure(const Function &F)
    : LiveAtEnd(liveAtEnds(F)) {
  for (const BasicBlock &Block : F) {
    PeakOfBlock[&Block] = peakOf(Block, LiveAtEnd[&Block]);
    Peak = std::max(Peak, PeakOfBlock[&Block]);
  }
}

unsigned RegisterPressure::peakIn(const Loop &L) const {
  unsigned Most = 0;
  for (const BasicBlock *Block : L.blocks())
    Most = std::max(Most, PeakOfBlock.lookup(Block));
  return Most;
}

bool RegisterPressure::isLiveAtEnd(const Instruction &I,
                                   const BasicBlock &Block) const {
  return LiveAtEnd.at(&Block).contains(&I);
}

ValueSet RegisterPressure::liveNearPeak() const {
  constexpr unsigned Near = 8;
  ValueSet All;
  for (const auto &[Block, Live] : LiveAtEnd)
    if (PeakOfBlock.lookup(Block) + Near >= Peak)
      All.insert_range(Live);
  return All;
}

} // namespace nvptxopt
