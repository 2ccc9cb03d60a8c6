// Instruction selection miscompiles or aborts on some loads, stores, casts and
// intrinsics. This pass finds them all in one walk, and replaces each by
// simpler instructions.

#include "passes/support/PassContext.h"
#include "passes/workarounds/Operations.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

void Repair::applyTo(Instruction &I, const PassOptions &Options) const {
  SmallVector<Instruction *> Built;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> Builder(
      I.getContext(), ConstantFolder(),
      IRBuilderCallbackInserter(
          [&](Instruction *Part) { Built.push_back(Part); }));
  Builder.SetInsertPoint(&I);
  Value *New = Build(Builder, I);
  if (!I.getType()->isVoidTy()) {
    if (isa<Instruction>(New) && !New->hasName())
      New->takeName(&I);
    // Unreachable code can be its own operand.
    I.replaceAllUsesWith(New == &I ? PoisonValue::get(I.getType()) : New);
  }
  I.eraseFromParent();
  for (Instruction *Part : Built)
    if (std::optional<Repair> Next = repairFor(*Part, Options))
      Next->applyTo(*Part, Options);
}

static Value *nothing(IRBuilderBase &, Instruction &) { return nullptr; }

static Value *operand(IRBuilderBase &, Instruction &I) {
  return I.getOperand(0);
}

static const InlineAsm *assemblyOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
}

static Value *withoutDialect(IRBuilderBase &Builder, Instruction &I) {
  const InlineAsm &Old = *assemblyOf(I);
  auto *Call = cast<CallInst>(Builder.Insert(I.clone()));
  Call->setCalledOperand(
      InlineAsm::get(Old.getFunctionType(), Old.getAsmString(),
                     Old.getConstraintString(), Old.hasSideEffects(),
                     Old.isAlignStack(), InlineAsm::AD_ATT, Old.canThrow()));
  return Call;
}

static std::optional<Repair> findRepair(const Instruction &I,
                                        const PassOptions &Options) {
  if (isa<FreezeInst>(I) && isa<Function>(I.getOperand(0)))
    return Repair{"frozen-callee", operand,
                  "dropped the freeze of a function's address"};
  if (const InlineAsm *Assembly = assemblyOf(I);
      Assembly && Assembly->getDialect() == InlineAsm::AD_Intel)
    return Repair{"intel-dialect", withoutDialect,
                  "dropped the dialect, since PTX has only one"};
  if (I.isShift())
    return repairForWideShift(I);
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return repairForPackedBits(I, Options);
  if (Call->getIntrinsicID() == Intrinsic::reloc_none)
    return Repair{"reloc-none", nothing,
                  "dropped a relocation, which PTX cannot spell"};
  if (std::optional<Repair> Found = repairForVectors(*Call, Options))
    return Found;
  if (std::optional<Repair> Found = repairForBfloatFma(*Call, Options))
    return Found;
  return repairForArithmetic(*Call, Options);
}

std::optional<Repair> repairFor(const Instruction &I,
                                const PassOptions &Options) {
  std::optional<Repair> Found = findRepair(I, Options);
  return Found && isWorkaroundOn(Options, Found->Id) ? Found : std::nullopt;
}

bool legalizeOperations(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (std::optional<Repair> Found = repairFor(I, Context.options())) {
        Context.remark(I, Found->Remark);
        Found->applyTo(I, Context.options());
        Changed = true;
      }
  return Changed;
}

} // namespace nvptxopt
