// Shared memory is laid out anew for each kernel, so PTX has no initial value
// for the address of a shared variable. Frontends and LLVM's switch-to-lookup
// make tables of them all the same. This pass computes the entries where they
// are read: a load becomes selects, and any other reader gets a copy on the
// stack. A table that cannot go is an error.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/nvvm/Variables.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Byval.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

#include <numeric>

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

/// Beyond this many entries, a load from the stack beats a chain of selects.
static constexpr uint64_t MaxSelects = 64;

namespace {

/// Where the code reaches a table through offsets and casts alone.
struct Reader {
  Use *Pointer;
  /// The offsets, from the table outwards.
  SmallVector<GEPOperator *, 2> Steps;
};

} // namespace

static GlobalVariable *sharedVariableIn(GlobalVariable &Table) {
  if (!Table.hasInitializer() || isCompilerMetadata(Table))
    return nullptr;
  for (GlobalVariable *Entry : variablesIn(*Table.getInitializer()))
    if (Entry->getAddressSpace() == ADDRESS_SPACE_SHARED)
      return Entry;
  return nullptr;
}

/// PTX has no initial value for an address that is cut to 32 bits either, yet
/// switch-to-lookup makes arrays of them.
static bool isArrayOfShortPointers(const GlobalVariable &Table) {
  const DataLayout &Layout = Table.getDataLayout();
  auto *Array = dyn_cast<ArrayType>(Table.getValueType());
  return Array && Array->getElementType()->isPointerTy() &&
         Layout.getPointerTypeSize(Array->getElementType()) <
             Layout.getPointerSize() &&
         Table.hasInitializer() && !isCompilerMetadata(Table) &&
         Table.getInitializer()->needsRelocation();
}

static bool isOffsetOrCast(const Use &Pointer) {
  return isUsedBy<GEPOperator, AddrSpaceCastOperator>(Pointer) &&
         derivesPointer(Pointer);
}

static bool onlyReads(const Use &Pointer) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(Pointer.getUser()))
    return &Pointer == &Copy->getRawSourceUse();
  if (const auto *Call = dyn_cast<CallBase>(Pointer.getUser()))
    return Call->isArgOperand(&Pointer) && !Call->isMustTailCall() &&
           Call->doesNotCapture(Pointer.getOperandNo()) &&
           Call->onlyReadsMemory(Pointer.getOperandNo());
  const auto *Load = dyn_cast<LoadInst>(Pointer.getUser());
  return Load && !Load->isAtomic();
}

/// Whether all that comes of the use is reads, in the function that has it.
/// Only a generic pointer can be swapped for one to the stack.
static bool staysInFunction(const Use &Pointer) {
  if (isa<LoadInst, MemTransferInst>(Pointer.getUser()))
    return onlyReads(Pointer);
  if (Pointer->getType()->getPointerAddressSpace() != ADDRESS_SPACE_GENERIC)
    return false;
  auto IsStep = isUsedBy<GetElementPtrInst, PHINode, SelectInst>;
  auto IsHarmless = [](const Use *Each) {
    return isUsedBy<ICmpInst>(*Each) || onlyReads(*Each);
  };
  return IsStep(Pointer)
             ? all_of(walkUses(Pointer.getUser(), IsStep).Uses, IsHarmless)
             : IsHarmless(&Pointer);
}

/// Returns nothing if anything may write the table or keep its address.
static std::optional<SmallVector<Reader>> findReaders(GlobalVariable &Table) {
  if (!Table.isDiscardableIfUnused() || !Table.hasDefinitiveInitializer() ||
      (!Table.hasLocalLinkage() && !Table.isConstant()))
    return std::nullopt;
  UseWalk Walk = walkUses(&Table, isOffsetOrCast);
  SmallVector<Reader> Readers;
  for (Use *Pointer : Walk.Uses) {
    if (!staysInFunction(*Pointer))
      return std::nullopt;
    Reader &From = Readers.emplace_back(Pointer);
    for (Value *At = *Pointer; At; At = Walk.Pointers.lookup(At))
      if (auto *Step = dyn_cast<GEPOperator>(At))
        From.Steps.insert(From.Steps.begin(), Step);
  }
  return Readers;
}

static Value *emitOffset(IRBuilder<> &Builder, const Reader &From,
                         const DataLayout &Layout) {
  Value *Offset = Builder.getInt64(0);
  for (GEPOperator *Step : From.Steps) {
    Value *Part = Builder.CreateSExtOrTrunc(
        emitGEPOffset(&Builder, Layout, Step), Offset->getType());
    Offset =
        Step == From.Steps.front() ? Part : Builder.CreateAdd(Offset, Part);
  }
  return Offset;
}

/// What the load gives at each offset that it can have; empty if unknown.
static SmallVector<std::pair<uint64_t, Constant *>>
possibleValues(GlobalVariable &Table, const Reader &From, Type *Ty) {
  const DataLayout &Layout = Table.getDataLayout();
  uint64_t Size = Layout.getTypeAllocSize(Table.getValueType());
  int64_t First = 0, Stride = 0;
  for (GEPOperator *Step : From.Steps) {
    unsigned Bits = Layout.getIndexTypeSizeInBits(Step->getType());
    SmallMapVector<Value *, APInt, 4> Scales;
    APInt Fixed(Bits, 0);
    if (!Step->collectOffset(Layout, Bits, Scales, Fixed) ||
        !Fixed.isSignedIntN(32))
      return {};
    First += Fixed.getSExtValue();
    for (const APInt &Scale : make_second_range(Scales)) {
      // An index that wraps around keeps only its powers of two.
      if (!Scale.isSignedIntN(32) ||
          !(Step->hasNoUnsignedSignedWrap() || Scale.isPowerOf2()))
        return {};
      Stride = std::gcd(Stride, Scale.getSExtValue());
    }
  }
  if (Stride != 0)
    First = mod(First, Stride);
  uint64_t Step = Stride != 0 ? Stride : Size;
  if (First < 0 || Size > MaxSelects * Step)
    return {};

  SmallVector<std::pair<uint64_t, Constant *>> Values;
  for (uint64_t At = First; At + Layout.getTypeStoreSize(Ty) <= Size;
       At += Step) {
    Values.emplace_back(At,
                        ConstantFoldLoadFromConst(Table.getInitializer(), Ty,
                                                  APInt(64, At), Layout));
    if (!Values.back().second)
      return {};
  }
  return Values;
}

static bool replaceBySelects(GlobalVariable &Table, const Reader &From) {
  auto *Load = dyn_cast<LoadInst>(From.Pointer->getUser());
  if (!Load || Load->getType()->isScalableTy())
    return false;
  auto Values = possibleValues(Table, From, Load->getType());
  if (Values.empty())
    return false;
  IRBuilder<> Builder(Load);
  Value *Offset = emitOffset(Builder, From, Table.getDataLayout());
  Value *Chosen = Values.front().second;
  for (auto [At, Entry] : drop_begin(Values))
    Chosen = Builder.CreateSelect(
        Builder.CreateICmpEQ(Offset, Builder.getInt64(At)), Entry, Chosen);
  Load->replaceAllUsesWith(Chosen);
  Load->eraseFromParent();
  return true;
}

static AllocaInst *copyToStack(GlobalVariable &Table, Function &F) {
  IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst *Copy = Builder.CreateAlloca(Table.getValueType());
  Copy->setAlignment(Table.getDataLayout().getPreferredAlign(&Table));
  Builder.CreateAlignedStore(Table.getInitializer(), Copy, Copy->getAlign());
  return Copy;
}

static void redirect(const Reader &From, AllocaInst &Copy) {
  auto *Consumer = cast<Instruction>(From.Pointer->getUser());
  auto *Phi = dyn_cast<PHINode>(Consumer);
  BasicBlock *Incoming = Phi ? Phi->getIncomingBlock(*From.Pointer) : nullptr;
  IRBuilder<> Builder(Phi ? Incoming->getTerminator() : Consumer);
  Value *Pointer = Builder.CreateAddrSpaceCast(
      Builder.CreatePtrAdd(&Copy,
                           emitOffset(Builder, From, Copy.getDataLayout())),
      Builder.getPtrTy());
  if (Phi)
    return Phi->setIncomingValueForBlock(Incoming, Pointer);
  if (isa<MemTransferInst>(Consumer))
    setAddress(*From.Pointer, *Pointer);
  else
    From.Pointer->set(Pointer);
}

/// Erases the offsets and casts that no reader is left to use.
static void eraseTable(GlobalVariable &Table) {
  UseWalk Walk = walkUses(&Table, isOffsetOrCast);
  assert(Walk.Uses.empty() && "the table still has a reader");
  for (Value *Pointer : reverse(make_first_range(Walk.Pointers)))
    if (auto *Step = dyn_cast<Instruction>(Pointer))
      Step->eraseFromParent();
  Table.removeDeadConstantUsers();
  Table.eraseFromParent();
}

static bool expand(GlobalVariable &Table, PassContext &Context) {
  Table.removeDeadConstantUsers();
  std::optional<SmallVector<Reader>> Readers = findReaders(Table);
  if (!Readers)
    return false;
  Context.remark(Table, "computed the addresses in " + describe(Table) +
                            " where they are read");
  SmallDenseMap<Function *, AllocaInst *> Copies;
  for (const Reader &From : *Readers) {
    Function *F = cast<Instruction>(From.Pointer->getUser())->getFunction();
    if (replaceBySelects(Table, From))
      continue;
    AllocaInst *&Copy = Copies[F];
    if (!Copy) {
      Copy = copyToStack(Table, *F);
      dropStaleMarks(*F);
    }
    redirect(From, *Copy);
  }
  eraseTable(Table);
  return true;
}

bool expandSharedTables(Module &M, PassContext &Context) {
  bool Changed = false;
  for (GlobalVariable &Table : make_early_inc_range(M.globals())) {
    GlobalVariable *Shared = sharedVariableIn(Table);
    if (!Shared && !isArrayOfShortPointers(Table))
      continue;
    if (expand(Table, Context))
      Changed = true;
    else if (Shared)
      Context.error(Table,
                    "the initial value of " + describe(Table) +
                        " holds the address of shared variable " +
                        describe(*Shared) +
                        ", which is not known until a kernel runs; take the "
                        "address in the kernel instead");
  }
  return Changed;
}

} // namespace nvptxopt
