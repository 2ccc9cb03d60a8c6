#include "passes/optimizer/TinyArrays.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

/// ptxas was seen to keep nine words in registers, and not fifteen.
constexpr uint64_t MostBytes = 48, WordBytes = 4;

static uint64_t bytesOf(const Instruction &Access) {
  return getLoadStoreType(&Access)
             ->getPrimitiveSizeInBits()
             .getKnownMinValue() /
         8;
}

static void split(Instruction &Access) {
  if (bytesOf(Access) == WordBytes) {
    setLoadStoreAlignment(&Access, Align(WordBytes));
    return;
  }
  IRBuilder<> Builder(&Access);
  Type *Accessed = getLoadStoreType(&Access), *Word = Builder.getInt32Ty();
  uint64_t Count = bytesOf(Access) / WordBytes;
  auto *Words = FixedVectorType::get(Word, Count);
  auto *Store = dyn_cast<StoreInst>(&Access);
  Value *Whole = Store ? Builder.CreateBitCast(Store->getValueOperand(), Words)
                       : PoisonValue::get(Words);
  for (uint64_t Index = 0; Index < Count; ++Index) {
    Value *Place = Builder.CreateConstGEP1_64(
        Word, getLoadStorePointerOperand(&Access), Index);
    if (Store)
      Builder.CreateAlignedStore(Builder.CreateExtractElement(Whole, Index),
                                 Place, Align(WordBytes));
    else
      Whole = Builder.CreateInsertElement(
          Whole, Builder.CreateAlignedLoad(Word, Place, Align(WordBytes)),
          Index);
  }
  if (!Store)
    Access.replaceAllUsesWith(Builder.CreateBitCast(Whole, Accessed));
  Access.eraseFromParent();
}

/// Empty unless loads and stores are all that is done with the array.
static SmallVector<Instruction *> accessesTo(AllocaInst &Array) {
  SmallVector<Instruction *> Accesses;
  SmallSetVector<Value *, 16> Pointers;
  Pointers.insert(&Array);
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    for (Use &Address : Pointers[Next]->uses()) {
      auto &I = *cast<Instruction>(Address.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode>(I))
        Pointers.insert(&I);
      else if (isa<LoadInst>(I) ||
               (isa<StoreInst>(I) && Address.getOperandNo() == 1))
        Accesses.push_back(&I);
      else if (!I.isLifetimeStartOrEnd())
        return {};
    }
  return Accesses;
}

static bool makeWordsOf(AllocaInst &Array) {
  const DataLayout &Layout = Array.getDataLayout();
  std::optional<TypeSize> Bytes = Array.getAllocationSize(Layout);
  if (!Bytes || Bytes->getKnownMinValue() > MostBytes ||
      Array.getAlign() <= WordBytes)
    return false;
  auto IsIndexed = [&](Instruction *I) {
    Value *Address = getLoadStorePointerOperand(I);
    APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
    return Address->stripAndAccumulateConstantOffsets(
               Layout, Offset, /*AllowNonInbounds=*/true) != &Array;
  };
  auto IsOfWords = [&](Instruction *I) {
    return !I->isVolatile() && !I->isAtomic() &&
           getLoadStoreAlignment(I) >= WordBytes &&
           is_contained({8U, 16U, 32U, 64U},
                        getLoadStoreType(I)->getScalarSizeInBits()) &&
           (bytesOf(*I) == WordBytes ||
            (!IsIndexed(I) && (bytesOf(*I) == 8 || bytesOf(*I) == 16)));
  };
  SmallVector<Instruction *> Accesses = accessesTo(Array);
  if (none_of(Accesses, IsIndexed) || !all_of(Accesses, IsOfWords))
    return false;
  // The padding of a more aligned frame counts against ptxas's limit.
  Array.setAlignment(Align(WordBytes));
  for (Instruction *Access : Accesses)
    split(*Access);
  return true;
}

bool splitAccessesToTinyArrays(Function &F) {
  bool Changed = false;
  for (Instruction &I : F.front())
    if (auto *Array = dyn_cast<AllocaInst>(&I); Array && !F.hasOptNone())
      Changed |= makeWordsOf(*Array);
  return Changed;
}

} // namespace nvptxopt
