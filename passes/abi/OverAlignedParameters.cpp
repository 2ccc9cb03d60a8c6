// ptxas lets a device function's parameters and result be aligned to at most
// 128 bytes. A kernel's parameters have no such limit, and keep their layout.

#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Byval.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

static constexpr Align Limit = MaxParameterAlignment;

/// `Passed` is the type of the value, and `Index` its place in the attributes.
static AttributeList limitAlignment(AttributeList Attributes, unsigned Index,
                                    Type *Passed, bool IsIndirect,
                                    const DataLayout &Layout) {
  LLVMContext &Types = Passed->getContext();
  AttributeSet Present = Attributes.getAttributes(Index);
  auto Natural = [&](Type *Ty) {
    return Ty->isSized() ? Layout.getABITypeAlign(Ty) : Align();
  };
  Type *InMemory = Present.getByValType();
  if (InMemory && Present.getAlignment().value_or(Natural(InMemory)) > Limit)
    Attributes = Attributes.addAttributeAtIndex(
        Types, Index, Attribute::getWithAlignment(Types, Limit));
  // The back end limits a type's own alignment only where it knows the callee.
  if (Present.getStackAlignment().value_or(IsIndirect ? Natural(Passed)
                                                      : Align()) > Limit)
    Attributes = Attributes.addAttributeAtIndex(
        Types, Index, Attribute::getWithStackAlignment(Types, Limit));
  return Attributes;
}

static AttributeList limitAlignment(AttributeList Attributes,
                                    const FunctionType &Ty, bool IsIndirect,
                                    const DataLayout &Layout) {
  // The result is the first of the subtypes, as it is of the attributes.
  for (auto [Index, Passed] : enumerate(Ty.subtypes()))
    Attributes = limitAlignment(Attributes, Index, Passed, IsIndirect, Layout);
  return Attributes;
}

/// The loads and copies that read a parameter, if nothing else sees its
/// address.
static std::optional<SmallVector<Instruction *>> plainReadsOf(Argument &Param) {
  SmallVector<Instruction *> Reads;
  SmallVector<Value *> Pointers{&Param};
  while (!Pointers.empty())
    for (Use &Address : Pointers.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(Address.getUser());
      auto *Copy = dyn_cast<MemTransferInst>(I);
      if (isa<GetElementPtrInst>(I))
        Pointers.push_back(I);
      else if (isa<LoadInst>(I) ||
               (Copy && &Address == &Copy->getRawSourceUse()))
        Reads.push_back(I);
      else
        return std::nullopt;
    }
  return Reads;
}

static void limitAccess(Instruction &Read) {
  if (auto *Load = dyn_cast<LoadInst>(&Read))
    return Load->setAlignment(std::min(Load->getAlign(), Limit));
  auto &Copy = cast<MemTransferInst>(Read);
  if (Copy.getSourceAlign().valueOrOne() > Limit)
    Copy.setSourceAlignment(Limit);
}

/// Returns the copy's address, in the address space of `Source`.
static Value *copyToStack(IRBuilderBase &Builder, Value &Source, Type *Ty,
                          Align From, Align To) {
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
  auto *Slot = new AllocaInst(Ty, 0, nullptr, To, "aligned", Entry.begin());
  Builder.CreateMemCpy(
      Slot, To, &Source, From,
      Builder.CreateTypeSize(Builder.getInt64Ty(),
                             Entry.getDataLayout().getTypeAllocSize(Ty)));
  return Builder.CreateAddrSpaceCast(Slot, Source.getType());
}

static void copyToAlignedSlot(Argument &Param, Align Promised) {
  BasicBlock &Entry = Param.getParent()->getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.begin());
  Value *Copy =
      copyToStack(Builder, Param, Param.getParamByValType(), Limit, Promised);
  Use &Source =
      cast<MemCpyInst>(Entry.front().getNextNode())->getRawSourceUse();
  Param.replaceAllUsesWith(Copy);
  Source.set(&Param);
  // The parameter is now read, even if the body only looked at its address.
  allowReading(Param);
}

static void keepPromise(Argument &Param, Align Promised, PassContext &Context) {
  auto Reads = plainReadsOf(Param);
  Context.remark(Param, describe(Param) + " is passed with alignment " +
                            Twine(Limit.value()) + " instead of " +
                            Twine(Promised.value()) +
                            (Reads ? ""
                                   : ", and copied to keep its address "
                                     "aligned"));
  if (!Reads)
    return copyToAlignedSlot(Param, Promised);
  for (Instruction *Read : *Reads)
    limitAccess(*Read);
}

static bool limitParameters(Function &F, PassContext &Context) {
  if (F.hasKernelCallingConv())
    return false;
  const DataLayout &Layout = F.getDataLayout();
  AttributeList Before = F.getAttributes();
  F.setAttributes(limitAlignment(Before, *F.getFunctionType(),
                                 /*IsIndirect=*/false, Layout));
  if (F.getAttributes() == Before)
    return false;
  for (Argument &Param : F.args()) {
    MaybeAlign Stated = Before.getParamAlignment(Param.getArgNo());
    if (Param.hasByValAttr() && Param.getParamAlign() != Stated)
      keepPromise(
          Param,
          Stated.value_or(Layout.getABITypeAlign(Param.getParamByValType())),
          Context);
  }
  return true;
}

/// ptxas also wants an argument to be aligned exactly as its parameter is.
static void matchCallee(CallBase &Call, const Argument &Param) {
  unsigned Index = Param.getArgNo();
  Type *Ty = Param.getParamByValType();
  Align Natural = std::min(Call.getDataLayout().getABITypeAlign(Ty), Limit);
  Align Wanted = std::clamp(Param.getParamAlign().valueOrOne(), Natural, Limit);
  Align Present = Call.getParamAlign(Index).value_or(Natural);
  if (std::max(Present, Natural) == Wanted)
    return;
  if (Present < Wanted) {
    IRBuilder<> Builder(&Call);
    Call.setArgOperand(Index, copyToStack(Builder, *Call.getArgOperand(Index),
                                          Ty, Present, Wanted));
  }
  relaxMustTail(Call);
  Call.addParamAttr(Index,
                    Attribute::getWithAlignment(Ty->getContext(), Wanted));
}

static bool limitArguments(CallBase &Call) {
  AttributeList Before = Call.getAttributes();
  Call.setAttributes(limitAlignment(Before, *Call.getFunctionType(),
                                    !isa<Function>(Call.getCalledOperand()),
                                    Call.getDataLayout()));
  if (const Function *Callee = Call.getCalledFunction())
    for (const Argument &Param : Callee->args())
      if (Param.hasByValAttr())
        matchCallee(Call, Param);
  return Call.getAttributes() != Before;
}

bool limitParameterAlignment(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M)
    Changed |= isPrinted(F) && limitParameters(F, Context);
  // Arguments follow their parameters, so those are settled first.
  for (CallBase *Call : realCalls(M))
    Changed |= limitArguments(*Call);
  return Changed;
}

} // namespace nvptxopt
