#include "passes/frontend/handles/HandleReads.h"
#include "passes/frontend/handles/Handles.h"
#include "passes/utils/Mirror.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

/// The pointers that may also hold the address of ordinary memory.
static SmallPtrSet<Value *, 4> mixedPointers(const HandleAddresses &Addresses) {
  auto IsMemory = [&](Value *V) {
    return V->getType()->isPointerTy() && !isa<UndefValue>(V) &&
           !isa<ConstantPointerNull>(V) && !Addresses.Pointers.contains(V);
  };
  SmallVector<Value *> Pending;
  for (Value *Pointer : make_first_range(Addresses.Pointers))
    if (isa<SelectInst, PHINode>(Pointer) &&
        any_of(cast<User>(Pointer)->operand_values(), IsMemory))
      Pending.push_back(Pointer);

  SmallPtrSet<Value *, 4> Mixed;
  while (!Pending.empty())
    if (Value *Next = Pending.pop_back_val();
        Addresses.Pointers.contains(Next) && Mixed.insert(Next).second)
      append_range(Pending, Next->users());
  return Mixed;
}

static Value *spill(IRBuilderBase &Builder, Value *Handle, Align Alignment) {
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
  auto *Slot = new AllocaInst(Handle->getType(), 0, nullptr,
                              std::max(Alignment, Align(8)), "handle.slot",
                              Entry.begin());
  Builder.CreateStore(Handle, Slot);
  return Slot;
}

/// Makes the user of `Address` take `Handle` instead of reading it.
static void deliver(Use &Address, Value *Handle) {
  auto *Reader = cast<Instruction>(Address.getUser());
  IRBuilder<> Builder(Reader);
  Type *Ty = Reader->getType();
  if (auto *Copy = dyn_cast<MemTransferInst>(Reader)) {
    Builder.CreateAlignedStore(Handle, Copy->getRawDest(),
                               Copy->getDestAlign().valueOrOne(),
                               Copy->isVolatile());
  } else if (isa<CallBase>(Reader) && !addressInHandleCall(*Reader)) {
    MaybeAlign Alignment =
        cast<CallBase>(Reader)->getParamAlign(Address.getOperandNo());
    return Address.set(spill(Builder, Handle, Alignment.valueOrOne()));
  } else if (CastInst::isBitOrNoopPointerCastable(Handle->getType(), Ty,
                                                  Reader->getDataLayout())) {
    Reader->replaceAllUsesWith(Builder.CreateBitOrPointerCast(Handle, Ty));
  } else {
    Reader->replaceAllUsesWith(
        Builder.CreateAlignedLoad(Ty, spill(Builder, Handle, {}), Align(8)));
  }
  Reader->eraseFromParent();
}

/// Reads memory only where the address turns out not to be a variable's.
static Value *handleOrLoad(Use &Address, Value *Handle, Value *IsMemory) {
  auto *Reader = cast<Instruction>(Address.getUser());
  BasicBlock *Head = Reader->getParent();
  Instruction *Then =
      SplitBlockAndInsertIfThen(IsMemory, Reader->getIterator(), false);
  IRBuilder<> Builder(Then);
  LoadInst *Loaded = Builder.CreateAlignedLoad(Handle->getType(), Address,
                                               Align(1), Reader->isVolatile());
  if (const auto *Original = dyn_cast<LoadInst>(Reader)) {
    Loaded->setAlignment(Original->getAlign());
    Loaded->setAtomic(Original->getOrdering(), Original->getSyncScopeID());
  }
  Builder.SetInsertPoint(Reader);
  PHINode *Either = Builder.CreatePHI(Handle->getType(), 2);
  Either->addIncoming(Handle, Head);
  Either->addIncoming(Loaded, Then->getParent());
  return Either;
}

/// Returns whether any instruction still computed an address.
static bool removeAddresses(const HandleAddresses &Addresses,
                            const SmallPtrSetImpl<Value *> &Mixed) {
  SmallVector<WeakTrackingVH> Computed;
  for (Value *Pointer : make_first_range(Addresses.Pointers)) {
    if (isa<Instruction>(Pointer))
      Computed.push_back(Pointer);
    if (!Mixed.contains(Pointer))
      Pointer->replaceUsesWithIf(PoisonValue::get(Pointer->getType()),
                                 [&](Use &U) {
                                   return isa<Instruction>(U.getUser()) &&
                                          !addressInHandleCall(*U.getUser());
                                 });
  }
  bool Found = !Computed.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Computed);
  return Found;
}

static bool isSelectable(const Use &Address) {
  const auto *Call = dyn_cast<IntrinsicInst>(Address.getUser());
  return Call && isa<GlobalVariable>(Address) &&
         Call->getIntrinsicID() == Intrinsic::nvvm_texsurf_handle_internal;
}

bool replaceReads(const HandleAddresses &Addresses, PassContext &Context) {
  LLVMContext &Types = Addresses.Pointers.front().first->getContext();
  Mirror Handles(Type::getInt64Ty(Types),
                 [&](IRBuilderBase &Builder, Value *Address) -> Value * {
                   if (!Addresses.Pointers.contains(Address))
                     return Builder.getInt64(0);
                   auto *Variable = dyn_cast<GlobalVariable>(Address);
                   return Variable ? createHandle(Builder, *Variable) : nullptr;
                 });
  Mirror IsMemory(
      Type::getInt1Ty(Types), [&](IRBuilderBase &Builder, Value *Address) {
        if (!Addresses.Pointers.contains(Address))
          return Builder.getTrue();
        return isa<GlobalVariable>(Address) ? Builder.getFalse() : nullptr;
      });
  SmallPtrSet<Value *, 4> Mixed = mixedPointers(Addresses);

  bool Changed = false;
  for (Use *Address : make_filter_range(
           Addresses.Reads, [](Use *U) { return !isSelectable(*U); })) {
    auto *Reader = cast<Instruction>(Address->getUser());
    Context.remark(*Reader, "a read of " +
                                describe(*Addresses.Pointers.lookup(*Address)) +
                                " becomes its handle");
    Value *Handle = Handles.valueFor(*Address, Reader);
    if (Mixed.contains(*Address))
      Handle =
          handleOrLoad(*Address, Handle, IsMemory.valueFor(*Address, Reader));
    deliver(*Address, Handle);
    Changed = true;
  }
  return removeAddresses(Addresses, Mixed) || Changed;
}

} // namespace nvptxopt
