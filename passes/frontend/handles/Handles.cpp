#include "passes/frontend/handles/Handles.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {

static bool takesHandle(Intrinsic::ID Id) {
  return Id == Intrinsic::nvvm_texsurf_handle ||
         Id == Intrinsic::nvvm_texsurf_handle_internal;
}

Value *addressInHandleCall(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  if (!Call || !takesHandle(Call->getIntrinsicID()))
    return nullptr;
  return Call->getArgOperand(Call->arg_size() - 1);
}

SmallVector<CallInst *> handleCalls(Module &M) {
  SmallVector<CallInst *> Calls;
  for (Function &F : M)
    if (takesHandle(F.getIntrinsicID()))
      for (User *Call : F.users())
        if (addressInHandleCall(*Call))
          Calls.push_back(cast<CallInst>(Call));
  return Calls;
}

Value *createHandle(IRBuilderBase &Builder, GlobalVariable &Variable) {
  return Builder.CreateIntrinsic(Intrinsic::nvvm_texsurf_handle_internal,
                                 {Variable.getType()}, {&Variable});
}

SmallVector<HandleOperand> handleOperands(Module &M) {
  SmallVector<HandleOperand> Operands;
  for (Function &F : M)
    for (auto [Index, Kind] : enumerate(handleParameters(F)))
      for (CallBase *Call : directCallsTo(F))
        Operands.push_back({&Call->getArgOperandUse(Index), Kind});
  return Operands;
}

bool copiesOperand(const Value &V) {
  return isa<SelectInst, PHINode, FreezeInst, AddrSpaceCastOperator,
             BitCastInst, PtrToIntInst, IntToPtrInst>(V);
}

/// Appends what `V` copies. Returns false if it makes a value of its own.
static bool appendCopied(Value &V, SmallVectorImpl<Value *> &Copied) {
  if (auto *Select = dyn_cast<SelectInst>(&V)) {
    Copied.append({Select->getTrueValue(), Select->getFalseValue()});
    return true;
  }
  if (copiesOperand(V)) {
    append_range(Copied, cast<User>(V).operand_values());
    return true;
  }
  if (auto *Load = dyn_cast<LoadInst>(&V)) {
    auto *Slot = dyn_cast<AllocaInst>(Load->getPointerOperand());
    if (!Slot || !Slot->isStaticAlloca() || !isAllocaPromotable(Slot))
      return false;
    for (User *Access : Slot->users())
      if (auto *Store = dyn_cast<StoreInst>(Access))
        Copied.push_back(Store->getValueOperand());
    return true;
  }
  // A parameter may also come from a caller that we cannot see.
  if (auto *Param = dyn_cast<Argument>(&V))
    for (CallBase *Call : directCallsTo(*Param->getParent()))
      if (Param->getArgNo() < Call->arg_size())
        Copied.push_back(Call->getArgOperand(Param->getArgNo()));
  return false;
}

SmallVector<Value *> originsOf(Value &V, SmallPtrSetImpl<Value *> &Seen) {
  SmallVector<Value *> Origins, Pending{&V};
  while (!Pending.empty()) {
    Value *Next = Pending.pop_back_val();
    if (Seen.insert(Next).second && !appendCopied(*Next, Pending))
      Origins.push_back(Next);
  }
  return Origins;
}

void promoteSlots(ArrayRef<AllocaInst *> Slots) {
  MapVector<Function *, SmallSetVector<AllocaInst *, 4>> ByFunction;
  for (AllocaInst *Slot : Slots)
    ByFunction[Slot->getFunction()].insert(Slot);
  for (auto &[F, Own] : ByFunction) {
    DominatorTree Dominators(*F);
    PromoteMemToReg(Own.getArrayRef(), Dominators);
  }
}

} // namespace nvptxopt
