// A thread can move 16 bytes with one instruction, but the back end lowers a
// long memcpy, memmove or memset to a loop over bytes, and a short one to eight
// bytes at most. It also deletes a memmove between two address spaces, and
// turns a large load and its store into a copy at the store, whatever was
// written in between. This pass lowers them all before the back end can.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/lower/CopyAlignment.h"
#include "passes/lower/CopyEmitter.h"
#include "passes/support/PassContext.h"
#include "passes/workarounds/LargeValues.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

/// The back end lowers a copy up to this long without a loop, in accesses up
/// to this wide.
static constexpr uint64_t LongestInlineCopy = 64, WidestInlineAccess = 8;
/// How many instructions are searched for a write between a load and its store.
static constexpr unsigned MaxDistance = 64;

static uint64_t storedBytes(const StoreInst &Store) {
  return Store.getDataLayout().getTypeStoreSize(Store.getAccessType());
}

static bool isLargeStore(const StoreInst &Store) {
  return !Store.isAtomic() &&
         isCopiedByLoop(Store.getAccessType(), Store.getDataLayout());
}

/// Whether the store moves a loaded value that goes nowhere else.
static bool isCopyInDisguise(const StoreInst &Store) {
  const auto *Load = dyn_cast<LoadInst>(Store.getValueOperand());
  return Load && Load->hasOneUse() && !Load->isAtomic();
}

/// The byte that a constant repeats, if the store writes one.
static Value *repeatedByte(StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  if (!isa<Constant>(Stored))
    return nullptr;
  return dyn_cast_or_null<ConstantInt>(
      isBytewiseValue(Stored, Store.getDataLayout()));
}

static bool canReadAtStore(LoadInst &Load, StoreInst &Store,
                           AAResults &Aliases) {
  if (Load.isVolatile() || Store.isVolatile())
    return false;
  MemoryLocation Source = MemoryLocation::get(&Load);
  Instruction *Between = Load.getNextNode();
  for (unsigned Distance = 0; Between && Distance < MaxDistance;
       ++Distance, Between = Between->getNextNode()) {
    if (Between == &Store)
      return true;
    // A call may be a barrier, behind which other threads write.
    if (Between->mayWriteToMemory() &&
        (!isa<StoreInst>(Between) ||
         isModSet(Aliases.getModRefInfo(Between, Source))))
      return false;
  }
  return false;
}

/// Turns the pair into a memmove, or into two copies through the stack, which
/// becomes registers again if the value is small enough.
static void rewriteAsCopies(StoreInst &Store, AAResults &Aliases) {
  auto &Load = *cast<LoadInst>(Store.getValueOperand());
  uint64_t Bytes = storedBytes(Store);
  IRBuilder<> AtStore(&Store);
  if (canReadAtStore(Load, Store, Aliases)) {
    AtStore.CreateMemMove(Store.getPointerOperand(), Store.getAlign(),
                          Load.getPointerOperand(), Load.getAlign(), Bytes);
  } else {
    BasicBlock &Entry = Store.getFunction()->getEntryBlock();
    AllocaInst *Held =
        IRBuilder<>(&Entry, Entry.begin())
            .CreateAlloca(ArrayType::get(AtStore.getInt8Ty(), Bytes));
    IRBuilder<>(&Load).CreateMemCpy(Held, Held->getAlign(),
                                    Load.getPointerOperand(), Load.getAlign(),
                                    Bytes, Load.isVolatile());
    AtStore.CreateMemCpy(Store.getPointerOperand(), Store.getAlign(), Held,
                         Held->getAlign(), Bytes, Store.isVolatile());
  }
  Store.eraseFromParent();
  Load.eraseFromParent();
}

static AAResults &aliasesIn(Function &F, PassContext &Context) {
  return Context.analyses().getResult<AAManager>(F);
}

static bool rewriteLargeStores(Function &F, PassContext &Context) {
  SmallVector<StoreInst *> Stores;
  for (Instruction &I : instructions(F))
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && isLargeStore(*Store) &&
        (repeatedByte(*Store) ||
         (isCopyInDisguise(*Store) && !Context.hasParameter("early"))))
      Stores.push_back(Store);
  for (StoreInst *Store : Stores) {
    if (Value *Byte = repeatedByte(*Store)) {
      IRBuilder<>(Store).CreateMemSet(Store->getPointerOperand(), Byte,
                                      storedBytes(*Store), Store->getAlign(),
                                      Store->isVolatile());
      Store->eraseFromParent();
    } else {
      rewriteAsCopies(*Store, aliasesIn(F, Context));
    }
  }
  return !Stores.empty();
}

/// Whether the back end, unless it is told not to optimise, will break up the
/// stack slot together with its short copies.
static bool isSplittable(const AllocaInst &Slot) {
  UseWalk Walk = walkUses(&Slot, [](const Use &Operand) {
    const auto *Step = dyn_cast<GetElementPtrInst>(Operand.getUser());
    return Step ? Step->hasAllConstantIndices()
                : isUsedBy<AddrSpaceCastInst>(Operand);
  });
  return Slot.isStaticAlloca() && all_of(Walk.Uses, [](const Use *Operand) {
           if (const auto *Copy = dyn_cast<MemIntrinsic>(Operand->getUser()))
             return isa<ConstantInt>(Copy->getLength());
           return isUsedBy<LifetimeIntrinsic>(*Operand) ||
                  (isUsedBy<LoadInst, StoreInst>(*Operand) &&
                   isModOrRefSet(accessThrough(*Operand)));
         });
}

static bool areSeparateSpaces(unsigned A, unsigned B) {
  auto Memory = [](unsigned Space) -> unsigned {
    return Space == ADDRESS_SPACE_SHARED_CLUSTER ? ADDRESS_SPACE_SHARED : Space;
  };
  return A != ADDRESS_SPACE_GENERIC && B != ADDRESS_SPACE_GENERIC &&
         Memory(A) != Memory(B);
}

static CopyOrder orderFor(MemIntrinsic &Copy, PassContext &Context) {
  auto *Move = dyn_cast<MemMoveInst>(&Copy);
  if (!Move)
    return CopyOrder::Ascending;
  unsigned From = Move->getSourceAddressSpace();
  // Nothing overwrites a source in the constant bank.
  if (From == ADDRESS_SPACE_CONST ||
      areSeparateSpaces(From, Move->getDestAddressSpace()))
    return CopyOrder::Ascending;
  if (From == Move->getDestAddressSpace())
    if (std::optional<int64_t> Ahead = Move->getRawDest()->getPointerOffsetFrom(
            Move->getRawSource(), Move->getDataLayout()))
      return *Ahead > 0 ? CopyOrder::Descending : CopyOrder::Ascending;
  return aliasesIn(*Move->getFunction(), Context)
                 .isNoAlias(MemoryLocation::getForSource(Move),
                            MemoryLocation::getForDest(Move))
             ? CopyOrder::Ascending
             : CopyOrder::DecidedAtRunTime;
}

namespace {

/// Expands the copies of one function.
class Expander {
public:
  Expander(Function &F, const VariableSet &Pinned, PassContext &Context)
      : F(F), Pinned(Pinned), Context(Context) {}

  bool expandLongCopies() { return expand(/*Short=*/false); }
  bool expandShortCopies() { return expand(/*Short=*/true); }

private:
  bool expand(bool Short);
  std::optional<CopyPlan> plan(MemIntrinsic &Copy);
  bool willBeSplit(Value *Pointer);

  Function &F;
  const VariableSet &Pinned;
  PassContext &Context;
  SmallDenseMap<const AllocaInst *, bool> Splittable;
};

} // namespace

static uint64_t lengthOrMax(const MemIntrinsic &Copy) {
  auto *Length = dyn_cast<ConstantInt>(Copy.getLength());
  return Length ? Length->getLimitedValue() : UINT64_MAX;
}

static bool isShort(const MemIntrinsic &Copy) {
  return lengthOrMax(Copy) <= LongestInlineCopy;
}

bool Expander::willBeSplit(Value *Pointer) {
  const auto *Slot = dyn_cast<AllocaInst>(getUnderlyingObject(Pointer));
  if (!Slot || F.hasOptNone() || Context.hasParameter("O0"))
    return false;
  auto [Entry, IsNew] = Splittable.try_emplace(Slot);
  if (IsNew)
    Entry->second = isSplittable(*Slot);
  return Entry->second;
}

/// Returns nothing for a copy that the back end does as well.
std::optional<CopyPlan> Expander::plan(MemIntrinsic &Copy) {
  auto *Transfer = dyn_cast<MemTransferInst>(&Copy);
  Value *From = Transfer ? Transfer->getRawSource() : Copy.getRawDest();
  MaybeAlign Promised =
      Transfer ? Transfer->getSourceAlign() : Copy.getDestAlign();
  PointerAlignment Source(*From, Promised, F.getDataLayout(), Pinned);
  PointerAlignment Dest(*Copy.getRawDest(), Copy.getDestAlign(),
                        F.getDataLayout(), Pinned);
  Align Width = std::min(std::max(Source.achievable(), Dest.achievable()),
                         Align(bit_floor(std::clamp<uint64_t>(
                             lengthOrMax(Copy), 1, WidestAccess.value()))));

  if (isShort(Copy) && !(Copy.isVolatile() && readsParameter(Copy))) {
    Align Stock =
        std::min(Copy.getDestAlign().valueOrOne(), Align(WidestInlineAccess));
    bool Gains = Width > Stock ||
                 std::min(Width, Source.achievable()) > Promised.valueOrOne();
    if (!Gains || willBeSplit(From) || willBeSplit(Copy.getRawDest()))
      return std::nullopt;
  }
  return CopyPlan{Dest.raiseTo(Width), Source.raiseTo(Width), Width,
                  orderFor(Copy, Context)};
}

/// A stack slot is static only while it is in the entry block, which is about
/// to be split.
static void hoistSlotsAbove(Instruction &Split) {
  if (!Split.getParent()->isEntryBlock())
    return;
  for (Instruction &I : make_early_inc_range(
           make_range(Split.getIterator(), Split.getParent()->end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Split.getIterator());
}

static void explain(MemIntrinsic &Copy, const CopyPlan &Plan,
                    PassContext &Context) {
  uint64_t Narrow = std::min({Plan.Dest, Plan.Source, Plan.Width}).value();
  if (Narrow < 4 && !isShort(Copy))
    Context.missed(Copy,
                   Twine("the ") +
                       (Plan.Dest <= Plan.Source ? "destination" : "source") +
                       " of this copy is only known to be aligned to " +
                       Twine(Narrow) + ", so its accesses are no wider");
  else
    Context.remark(Copy, "expanded a copy into accesses of up to " +
                             Twine(Plan.Width.value()) + " bytes");
}

bool Expander::expand(bool Short) {
  SmallVector<std::pair<MemIntrinsic *, CopyPlan>> Plans;
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I);
        Copy && isShort(*Copy) == Short)
      if (std::optional<CopyPlan> Plan = plan(*Copy)) {
        explain(*Copy, *Plan, Context);
        Plans.emplace_back(Copy, *Plan);
      }
  if (Plans.empty())
    return false;
  hoistSlotsAbove(*Plans.front().first);
  // Backwards, each split of a block moves only the code up to the last split.
  for (auto &[Copy, Plan] : reverse(Plans))
    emitCopy(*Copy, Plan);
  Context.invalidate(F);
  return true;
}

/// The optimiser turns a short copy into a load and a store that are no more
/// aligned than the variable, and the back end would split those again.
static bool alignWideAccesses(Function &F, const VariableSet &Pinned,
                              PassContext &Context) {
  const DataLayout &Layout = F.getDataLayout();
  bool Changed = false;
  for (Instruction &I : instructions(F)) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || I.isAtomic())
      continue;
    uint64_t Bytes =
        Layout.getTypeStoreSize(I.getAccessType()).getKnownMinValue();
    Align Wanted = commonAlignment(WidestAccess, Bytes);
    Align Stated = getLoadStoreAlignment(&I);
    Changed |= alignSharedAsPromised(*Pointer, Stated, Pinned);
    if (Stated >= Wanted || !isa<GlobalVariable>(getUnderlyingObject(Pointer)))
      continue;
    Align Raised =
        PointerAlignment(*Pointer, Stated, Layout, Pinned).raiseTo(Wanted);
    if (Raised == Stated)
      continue;
    setLoadStoreAlignment(&I, Raised);
    Context.remark(I, "the access is now aligned to " + Twine(Raised.value()));
    Changed = true;
  }
  return Changed;
}

bool expandMemoryCopies(Module &M, PassContext &Context) {
  VariableSet Pinned = variablesWithoutRoom(M);
  bool Changed = false;
  for (Function &F : M) {
    Changed |= rewriteLargeStores(F, Context);
    if (Context.hasParameter("early"))
      continue;
    Changed |= alignWideAccesses(F, Pinned, Context);
    // A loop keeps a stack slot in memory, which decides about short copies.
    Expander Copies(F, Pinned, Context);
    Changed |= Copies.expandLongCopies();
    Changed |= Copies.expandShortCopies();
  }
  return Changed;
}

} // namespace nvptxopt
