// ptxas lets a device function's parameters and result be aligned to at most
// 128 bytes. A kernel's parameters have no such limit, and keep their layout.

#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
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

static void keepPromise(Argument &Param, Align Promised, PassContext &Context) {
  UseWalk Walk = walkUses(&Param, isUsedBy<GetElementPtrInst>);
  bool IsOnlyRead = all_of(make_pointee_range(Walk.Uses), isLoadOrCopySource);
  Context.remark(Param, describe(Param) + " is passed with alignment " +
                            Twine(Limit.value()) + " instead of " +
                            Twine(Promised.value()) +
                            (IsOnlyRead ? ""
                                        : ", and copied to keep its address "
                                          "aligned"));
  if (!IsOnlyRead) {
    copyByvalToStack(Param, Promised);
    return;
  }
  for (Use *Read : Walk.Uses)
    limitAccess(*cast<Instruction>(Read->getUser()));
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
static void matchCallee(CallBase &Call, unsigned Index, Type *Ty,
                        MaybeAlign Stated) {
  Align Natural = std::min(Call.getDataLayout().getABITypeAlign(Ty), Limit);
  Align Wanted = std::clamp(Stated.valueOrOne(), Natural, Limit);
  Align Present = Call.getParamAlign(Index).value_or(Natural);
  // The back end raises it to the type's own only where it knows the callee.
  if ((Call.getCalledFunction() ? std::max(Present, Natural) : Present) ==
      Wanted)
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
  const Function *Callee = Call.getCalledFunction();
  AttributeList Declared =
      Callee ? Callee->getAttributes() : Call.getAttributes();
  for (unsigned Index : seq(Call.getFunctionType()->getNumParams()))
    if (Type *Ty = Declared.getParamByValType(Index))
      matchCallee(Call, Index, Ty, Declared.getParamAlignment(Index));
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
