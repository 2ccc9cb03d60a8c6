#include "passes/optimizer/Accumulators.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/optimizer/FastLoop.h"
#include "passes/optimizer/LoopFacts.h"
#include "passes/optimizer/LoopGuard.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

/// Each test is about ten instructions.
constexpr unsigned MostTests = 8;

std::optional<Accumulators::Cell>
Accumulators::cellOf(StoreInst &Store, ArrayRef<Instruction *> Accesses,
                     const LoopCourse &Course, AAResults &Aliases) {
  Value *Place = Store.getPointerOperand();
  SmallVector<Instruction *, 2> Own;
  SmallVector<Instruction *> Others;
  for (Instruction *I : Accesses)
    if (getLoadStorePointerOperand(I) != Place)
      Others.push_back(I);
    else if (getLoadStoreType(I) == getLoadStoreType(&Store))
      Own.push_back(I);
    else
      return std::nullopt;
  Cell Found{&Store, Own, {}};
  for (Instruction *Other : Others) {
    if (all_of(Own, [&](Instruction *I) {
          return Aliases.isNoAlias(MemoryLocation::get(I),
                                   MemoryLocation::get(Other));
        }))
      continue;
    Value *Address = getLoadStorePointerOperand(Other);
    std::optional<Walk> Path = walkOf(*Address, Course);
    if (!Path || Address->getType() != Place->getType())
      return std::nullopt;
    Found.Rivals.emplace_back(Other, *Path);
  }
  return Found;
}

Accumulators::Accumulators(Loop &L, const LoopCourse &Course,
                           AAResults &Aliases,
                           const DominatorTree &Dominators) {
  SmallVector<Instruction *, 32> Accesses = instructionsOf(L);
  erase_if(Accesses, [](Instruction *I) { return !I->mayReadOrWriteMemory(); });
  // A fence or an atomic may publish the place, and the declaration of a scope
  // limits what alias analysis says to one turn.
  if (!Course.isCounted() || !all_of(Accesses, isPlainAccess))
    return;
  SmallPtrSet<Value *, 4> Tried;
  unsigned Tests = 0;
  for (Instruction *I : Accesses) {
    auto *Store = dyn_cast<StoreInst>(I);
    Value *Place = getLoadStorePointerOperand(I);
    if (!Store || !L.isLoopInvariant(Place) ||
        likelySpaceOf(*Place) != NVPTXAS::ADDRESS_SPACE_GLOBAL ||
        !I->getDataLayout().getIndexType(Place->getType())->isIntegerTy(64) ||
        !Dominators.dominates(I->getParent(), L.getLoopLatch()) ||
        !Tried.insert(Place).second)
      continue;
    std::optional<Cell> Found = cellOf(*Store, Accesses, Course, Aliases);
    if (Found && Tests + Found->Rivals.size() <= MostTests) {
      Tests += Found->Rivals.size();
      Cells.push_back(std::move(*Found));
    }
  }
}

void Accumulators::requireNoOverlap(LoopGuard &Guard,
                                    const LoopCourse &Course) const {
  if (empty())
    return;
  Value *LastTurn = Guard.shortLastTurn(Course);
  auto Number = [&](Value *Pointer) {
    return Guard.CreatePtrToInt(Pointer, Guard.getInt64Ty());
  };
  for (const Cell &Place : Cells)
    for (const auto &[Rival, Path] : Place.Rivals) {
      Guard.requireNoWrap(Path, Course);
      // The span is below 2^62, so it has not wrapped.
      Value *Step = Guard.expand(Path.Step);
      Value *Backwards = Guard.CreateIsNeg(Step);
      Value *Pace = Guard.CreateSelect(Backwards, Guard.CreateNeg(Step), Step);
      Guard.requireFits(Pace, 30);
      Value *Span = Guard.CreateMul(Pace, LastTurn);
      Value *Lowest = Guard.CreateSub(
          Number(Guard.expand(Path.Start)),
          Guard.CreateSelect(Backwards, Span, Guard.getInt64(0)));
      // From there to the place's last byte; below it, the distance is huge.
      uint64_t Overhang = bytesOf(*Place.Store) - 1;
      Value *Distance = Guard.CreateAdd(
          Guard.CreateSub(Number(Place.Store->getPointerOperand()), Lowest),
          Guard.getInt64(Overhang));
      Guard.require(Guard.CreateICmpUGE(
          Distance,
          Guard.CreateAdd(Span, Guard.getInt64(bytesOf(*Rival) + Overhang))));
    }
}

void Accumulators::moveToSlots(FastLoop &Fast,
                               SmallVectorImpl<AllocaInst *> &Slots) const {
  for (const Cell &Place : Cells) {
    StoreInst &Store = *Place.Store;
    Type *Held = getLoadStoreType(&Store);
    IRBuilder<> Builder(&Store.getFunction()->front().front());
    AllocaInst *Slot = Slots.emplace_back(Builder.CreateAlloca(Held));
    // The first turn is sure to write the place, so it may be read.
    Builder.SetInsertPoint(Fast.preheader()->getTerminator());
    Builder.CreateStore(Builder.CreateAlignedLoad(
                            Held, Store.getPointerOperand(), Store.getAlign()),
                        Slot);
    Builder.SetInsertPoint(Fast.exit()->getTerminator());
    Builder.CreateAlignedStore(Builder.CreateLoad(Held, Slot),
                               Store.getPointerOperand(), Store.getAlign());
    for (unsigned Turn = 0; Turn < Fast.turns(); ++Turn)
      for (Instruction *Access : Place.Accesses)
        setAddress(*Fast.copyOf(Turn, Access), *Slot);
  }
}

} // namespace nvptxopt
