#include "passes/memory/CopiedParams.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/DebugUnits.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

/// Up to this size, a value with fixed accesses travels in registers.
static constexpr uint64_t MaxBytesInRegisters = 64;

bool isBuiltForDebugging(const Function &F) {
  return F.hasOptNone() && hasFullDebugInfo(F);
}

static bool isLocal(const Value *Pointer) {
  return isa<AllocaInst>(getUnderlyingObject(Pointer));
}

bool CopiedParams::isCopiedByCallee(const Use &Operand) const {
  auto *Call = dyn_cast<CallInst>(Operand.getUser());
  return Call && contains(Call->getCalledFunction(), Operand.getOperandNo());
}

bool CopiedParams::isSpilled(Value &V) const {
  SmallVector<Value *> Pending = {&V};
  SmallPtrSet<Value *, 16> Seen;
  while (!Pending.empty())
    for (Use &Operand : Pending.pop_back_val()->uses()) {
      User *I = Operand.getUser();
      auto *Store = dyn_cast<StoreInst>(I);
      if (Store ? Operand.getOperandNo() == 0 &&
                      isLocal(Store->getPointerOperand())
                : Operand->getType()->isAggregateType() &&
                      isCopiedByCallee(Operand))
        return true;
      bool KeepsBytes =
          isa<ExtractValueInst, InsertValueInst, ExtractElementInst,
              BitCastInst, TruncInst, IntToPtrInst, LShrOperator>(I);
      if (KeepsBytes && Seen.insert(I).second)
        Pending.push_back(I);
    }
  return false;
}

bool CopiedParams::isCopiedThrough(const PointerUses &Uses,
                                   bool IsByval) const {
  return any_of(Uses.Accesses, [&](const Access &Each) {
    Instruction &I = Each.instruction();
    if (IsByval && !Each.Exact)
      return true;
    if (Each.Kind != Access::Read)
      return false;
    if (auto *Transfer = dyn_cast<MemTransferInst>(&I))
      return isLocal(Transfer->getRawDest());
    return isa<LoadInst>(I) ? isSpilled(I) : isCopiedByCallee(*Each.Operand);
  });
}

int64_t CopiedParams::narrowestIndexedLoad(const PointerUses &Uses) const {
  int64_t Narrowest = PassedWord::MaxSize;
  for (const Access &Each : Uses.Accesses) {
    Instruction &I = Each.instruction();
    if ((Each.mayWrite() && !Each.Exact && !Each.InCallee) ||
        Each.Pointer.Mixed || I.isVolatile() || I.isAtomic())
      return 0;
    if (Each.Kind != Access::Read ||
        (Each.Exact && isa<LoadInst, MemCpyInst>(I)))
      continue;
    int64_t Size = 0;
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Each.Pointer.Offsets.size() == 1)
      Size = NarrowestIndexedLoad.lookup(
          {redirectableCallee(*Call), Each.Operand->getOperandNo()});
    else if (isa<LoadInst>(I) &&
             Each.Alignment.value() == I.getDataLayout()
                                           .getTypeStoreSize(I.getType())
                                           .getKnownMinValue())
      Size = Each.Alignment.value();
    Narrowest = std::min(Narrowest, Size);
  }
  return Narrowest;
}

bool CopiedParams::toleratesEdits(const Argument &Param,
                                  ArrayRef<PassedWord> Edited) const {
  int64_t Size =
      NarrowestIndexedLoad.lookup({Param.getParent(), Param.getArgNo()});
  if (!Size)
    return false;
  size_t Patches = 0;
  for (const PassedWord &Word : Edited)
    Patches += divideCeil(Word.Bytes.size(), Size);
  return Patches <= MaxPatches;
}

void CopiedParams::examine(Function &F) {
  if (isBuiltForDebugging(F))
    return;
  for (Argument &Param : F.args()) {
    Type *T = Param.getType();
    bool IsCopied = false;
    if (T->isAggregateType() && !T->isScalableTy()) {
      uint64_t Size = F.getDataLayout().getTypeStoreSize(T);
      IsCopied = Size && ((!isKernel(F) && Size > MaxBytesInRegisters) ||
                          isSpilled(Param));
    } else if (T == PointerType::get(F.getContext(), 0) && !isKernel(F)) {
      PointerUses Uses = Walker.usesOf(Param);
      int64_t Narrowest = narrowestIndexedLoad(Uses);
      NarrowestIndexedLoad[{&F, Param.getArgNo()}] = Narrowest;
      IsCopied =
          uint64_t(sizeOfObject(Param).value_or(0)) > MaxBytesInRegisters ||
          isCopiedThrough(Uses, Param.hasByValAttr());
    }
    if (IsCopied)
      Found.insert({&F, Param.getArgNo()});
  }
}

} // namespace nvptxopt
