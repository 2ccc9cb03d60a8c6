#include "passes/utils/Byval.h"
#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace nvptxopt {

Align alignmentOf(const Argument &Param) {
  assert(Param.hasByValAttr() && "only a byval parameter implies an alignment");
  return Param.getParamAlign().value_or(
      Param.getParent()->getDataLayout().getABITypeAlign(
          Param.getParamByValType()));
}

void allowReading(Argument &Param) {
  for (auto Kind :
       {Attribute::ReadNone, Attribute::WriteOnly, Attribute::Initializes})
    Param.removeAttr(Kind);
  Function &F = *Param.getParent();
  if (F.hasFnAttribute(Attribute::Memory))
    F.setMemoryEffects(F.getMemoryEffects() |
                       MemoryEffects::argMemOnly(ModRefInfo::Ref));
}

static void dropStaleMarks(Instruction &I) {
  // PTX has no tail calls, so even musttail promises nothing to keep.
  if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isTailCall())
    Call->setTailCall(false);
  I.setMetadata(LLVMContext::MD_invariant_load, nullptr);
  if (MDNode *Tag = I.getMetadata(LLVMContext::MD_tbaa))
    I.setMetadata(LLVMContext::MD_tbaa,
                  MDBuilder(I.getContext()).createMutableTBAAAccessTag(Tag));
}

void dropStaleMarks(Function &F) {
  for (Instruction &I : instructions(F))
    dropStaleMarks(I);
}

/// Whether the address can get no further through `Operand`.
static bool endsAt(const Use &Operand) {
  if (isModOrRefSet(accessThrough(Operand)) || isa<ICmpInst>(Operand.getUser()))
    return true;
  const auto *Call = dyn_cast<CallBase>(Operand.getUser());
  return Call && Call->isDataOperand(&Operand) &&
         Call->doesNotCapture(Operand.getOperandNo());
}

void dropStaleMarks(Argument &Param) {
  UseWalk Walk = walkUses(&Param);
  if (!all_of(make_pointee_range(Walk.Uses), endsAt))
    return dropStaleMarks(*Param.getParent());
  for (Use *Operand : Walk.Uses)
    dropStaleMarks(*cast<Instruction>(Operand->getUser()));
}

AllocaInst &copyByvalToStack(Argument &Param, Align AtLeast) {
  assert(Param.hasByValAttr() && "only a byval parameter has bytes to copy");
  Function &F = *Param.getParent();
  dropStaleMarks(Param);
  IRBuilder<> Builder(&F.front(), F.front().begin());
  Builder.SetCurrentDebugLocation({});
  Type *Copied = Param.getParamByValType();
  AllocaInst *Slot = Builder.CreateAlloca(Copied, nullptr, Param.getName());
  Slot->setAlignment(std::max({AtLeast, alignmentOf(Param), Slot->getAlign()}));
  Param.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Slot, Param.getType()));
  // The copy is made by bytes, because padding may hold a union's data.
  Builder.CreateMemCpy(
      Slot, Slot->getAlign(), &Param, alignmentOf(Param),
      Builder.CreateTypeSize(Builder.getInt64Ty(),
                             F.getDataLayout().getTypeAllocSize(Copied)));
  // The parameter is now read, even if the body only looked at its address.
  allowReading(Param);
  return *Slot;
}

} // namespace nvptxopt
