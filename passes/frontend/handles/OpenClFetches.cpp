// The back end replaces a fetch's handle by the name of its source, which is a
// variable or a kernel's parameter. It crashes on anything between the two,
// even on a copy of the register.

#include "passes/frontend/handles/Handles.h"
#include "passes/frontend/handles/OpenClHandles.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Mirror.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Instrumentation.h"

using namespace llvm;

namespace nvptxopt {

static Value *sourceOf(Value &Handle) {
  if (isa<Argument>(Handle))
    return &Handle;
  return dyn_cast_or_null<GlobalVariable>(addressInHandleCall(Handle));
}

static Value *handleOf(IRBuilderBase &Builder, Value &Source) {
  if (auto *Variable = dyn_cast<GlobalVariable>(&Source))
    return createHandle(Builder, *Variable);
  return &Source;
}

/// Empty if the handle may come from anywhere else. Otherwise the stack slots
/// that it passes through are promoted.
static SmallVector<Value *> exposeSources(Use &Handle,
                                          const Annotations &Known) {
  Function &F = *cast<Instruction>(Handle.getUser())->getFunction();
  SmallPtrSet<Value *, 8> Seen;
  SmallSetVector<Value *, 4> Sources;
  for (Value *Origin : originsOf(*Handle, Seen)) {
    if (auto *Param = dyn_cast<Argument>(Origin);
        Param &&
        (Param->getParent() != &F || !isKernel(F) || !Known.isHandle(*Param) ||
         Param->getType() != Handle->getType()))
      return {};
    if (Value *Source = sourceOf(*Origin))
      Sources.insert(Source);
    else if (!isa<UndefValue>(Origin))
      return {};
  }
  if (Sources.empty() || none_of(Seen, IsaPred<LoadInst>))
    return to_vector(Sources);
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && Seen.contains(&I))
      Slots.push_back(cast<AllocaInst>(getLoadStorePointerOperand(&I)));
  promoteSlots(Slots);
  return to_vector(Sources);
}

/// Gives the case that `Handle` is `Source` its own copy of the fetch.
static void splitOffFetch(Use &Handle, Value &Source, Value *Matches) {
  auto *Fetch = cast<Instruction>(Handle.getUser());
  Instruction *Then = nullptr, *Else = nullptr;
  SplitBlockAndInsertIfThenElse(Matches, Fetch->getIterator(), &Then, &Else);

  IRBuilder<> Builder(Then);
  Value *Named = handleOf(Builder, Source);
  Instruction *Copy = Builder.Insert(Fetch->clone());
  Copy->setOperand(Handle.getOperandNo(), Named);
  if (!Fetch->getType()->isVoidTy()) {
    Builder.SetInsertPoint(Fetch);
    PHINode *Result = Builder.CreatePHI(Fetch->getType(), 2);
    Fetch->replaceAllUsesWith(Result);
    Result->addIncoming(Copy, Then->getParent());
    Result->addIncoming(Fetch, Else->getParent());
  }
  Fetch->moveBefore(Else->getIterator());
}

/// Branches on the source's position in the list. Comparing the handles
/// themselves can make the back end copy them, and then it crashes as well.
static void branchOnSource(Use &Handle, ArrayRef<Value *> Sources) {
  auto *Fetch = cast<Instruction>(Handle.getUser());
  Mirror Positions(Type::getInt32Ty(Fetch->getContext()),
                   [&](IRBuilderBase &Builder, Value *V) -> Value * {
                     if (!isa<Constant>(V) && !sourceOf(*V))
                       return nullptr;
                     return Builder.getInt32(find(Sources, sourceOf(*V)) -
                                             Sources.begin());
                   });
  Value *Position =
      Sources.size() > 1 ? Positions.valueFor(Handle, Fetch) : nullptr;
  for (auto [Index, Source] : enumerate(Sources.drop_back())) {
    IRBuilder<> Builder(Fetch);
    splitOffFetch(Handle, *Source,
                  Builder.CreateICmpEQ(Position, Builder.getInt32(Index)));
  }
  IRBuilder<> Builder(Fetch);
  Handle.set(handleOf(Builder, *Sources.back()));
}

static bool nameSources(Module &M, PassContext &Context) {
  Annotations Known(M);
  bool Changed = false;
  // The copies made for a texture may each still have a choice of samplers.
  for (Role R : {Role::Texture, Role::Surface, Role::Sampler})
    for (auto [Handle, Kind] : handleOperands(M)) {
      if (Kind != R || sourceOf(**Handle))
        continue;
      SmallVector<Value *> Sources = exposeSources(*Handle, Known);
      if (Sources.empty())
        continue;
      Context.remark(*Handle->getUser(),
                     "the " + keyOf(Kind) + " is named " +
                         (Sources.size() > 1 ? "in each branch" : "directly") +
                         ", as OpenCL's driver interface needs");
      branchOnSource(*Handle, Sources);
      Changed = true;
    }
  return Changed;
}

/// The back end would merge the calls for one variable itself, with a copy or a
/// phi.
static bool takeEachHandleOnce(Module &M, PassContext &Context) {
  MapVector<std::pair<Function *, Value *>, SmallVector<CallInst *, 2>> Groups;
  for (CallInst *Call : handleCalls(M))
    Groups[{Call->getFunction(), sourceOf(*Call)}].push_back(Call);
  bool Changed = false;
  for (auto &[Key, Calls] : Groups) {
    auto [F, Variable] = Key;
    if (!Variable || Calls.size() == 1)
      continue;
    IRBuilder<> Builder(F->getContext());
    Builder.SetInsertPointPastAllocas(F);
    Value *Handle = handleOf(Builder, *Variable);
    for (CallInst *Call : Calls) {
      Call->replaceAllUsesWith(Handle);
      Call->eraseFromParent();
    }
    Context.remark(*F, "takes the handle of " + describe(*Variable) + " once");
    Changed = true;
  }
  return Changed;
}

/// If both a handle and a cast of it leave their block, the back end makes the
/// handle a copy of the cast.
static bool partHandlesFromCasts(Module &M, PassContext &Context) {
  bool Changed = false;
  for (CallInst *Call : handleCalls(M)) {
    BasicBlock *Block = Call->getParent();
    auto IsCastHere = [&](User *U) {
      return isa<CastInst, FreezeInst>(U) &&
             cast<Instruction>(U)->getParent() == Block;
    };
    if (!Call->isUsedOutsideOfBlock(Block) ||
        none_of(Call->users(), IsCastHere))
      continue;
    BasicBlock::iterator Rest = std::next(Call->getIterator());
    Block->splitBasicBlock(
        Block->isEntryBlock() ? PrepareToSplitEntryBlock(*Block, Rest) : Rest);
    Context.remark(*Call, "the handle is taken in a block before its casts");
    Changed = true;
  }
  return Changed;
}

bool nameSourceInEachFetch(Module &M, PassContext &Context) {
  bool Changed = nameSources(M, Context);
  if (Changed)
    removeDeadHandleCopies(M);
  Changed |= takeEachHandleOnce(M, Context);
  Changed |= partHandlesFromCasts(M, Context);
  return Changed;
}

} // namespace nvptxopt
