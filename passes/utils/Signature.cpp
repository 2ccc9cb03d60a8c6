#include "passes/utils/Signature.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

Signature::Signature(const FunctionType &Present)
    : Result(Present.getReturnType()), Params(Present.params()) {}

static FunctionType *typeFor(const Signature &New, const FunctionType &Old) {
  SmallVector<Type *> Kept(New.Params);
  erase(Kept, nullptr);
  return FunctionType::get(New.Result, Kept, Old.isVarArg());
}

static AttributeSet attributesFor(Type *New, Type *Old, AttributeSet Present) {
  if (New == Old)
    return Present;
  if (New->isVoidTy())
    return {};
  // Null is another address in each address space.
  AttributeMask Unfit = AttributeFuncs::typeIncompatible(New, Present);
  Unfit.addAttribute(Attribute::NonNull)
      .addAttribute(Attribute::DereferenceableOrNull);
  return Present.removeAttributes(New->getContext(), Unfit);
}

/// `Count` exceeds the number of parameters in a variadic call.
static AttributeList attributesFor(const Signature &New,
                                   const FunctionType &Old,
                                   AttributeList Present, unsigned Count) {
  LLVMContext &Context = Old.getContext();
  SmallVector<AttributeSet> Params;
  for (unsigned I = 0; I != Count; ++I) {
    AttributeSet Set = Present.getParamAttrs(I);
    if (I < New.Params.size()) {
      if (!New.Params[I])
        continue;
      Set = attributesFor(New.Params[I], Old.getParamType(I), Set);
      if (New.Params[I] != New.Result)
        Set = Set.removeAttribute(Context, Attribute::Returned);
    }
    Params.push_back(Set);
  }
  AttributeSet Whole = Present.getFnAttrs();
  // This attribute names parameters by position.
  if (Params.size() != Count)
    Whole = Whole.removeAttribute(Context, Attribute::AllocSize);
  return AttributeList::get(
      Context, Whole,
      attributesFor(New.Result, Old.getReturnType(), Present.getRetAttrs()),
      Params);
}

static Value *convertIfNeeded(IRBuilderBase &Builder, Value *V, Type *To,
                              Conversion Convert) {
  return V->getType() == To ? V : Convert(Builder, V, To);
}

static void moveParameters(Function &From, Function &To, const Signature &New,
                           Conversion Convert) {
  IRBuilder<> Builder(To.getContext());
  // Ahead of the allocas too, because debug records may stand among them.
  if (!To.empty())
    Builder.SetInsertPoint(&To.front(), To.front().begin());
  Argument *Next = To.arg_begin();
  for (auto [Old, NewType] : zip(From.args(), New.Params)) {
    if (NewType)
      Next->takeName(&Old);
    if (!Old.use_empty() || Old.isUsedByMetadata())
      Old.replaceAllUsesWith(
          NewType ? convertIfNeeded(Builder, Next, Old.getType(), Convert)
                  : Constant::getNullValue(Old.getType()));
    Next += NewType != nullptr;
  }
}

static void rewriteReturns(Function &F, Conversion Convert) {
  Type *Result = F.getReturnType();
  for (BasicBlock &Block : F) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    Value *Returned = Return ? Return->getReturnValue() : nullptr;
    if (!Returned || Returned->getType() == Result)
      continue;
    IRBuilder<> Builder(Return);
    if (Result->isVoidTy())
      Builder.CreateRetVoid();
    else
      Builder.CreateRet(Convert(Builder, Returned, Result));
    Return->eraseFromParent();
  }
}

Function &changeSignature(Function &F, const Signature &New,
                          Conversion Convert) {
  FunctionType &Old = *F.getFunctionType();
  Function *Changed =
      Function::Create(typeFor(New, Old), F.getLinkage(), F.getAddressSpace());
  F.getParent()->getFunctionList().insert(F.getIterator(), Changed);
  Changed->copyAttributesFrom(&F);
  Changed->setAttributes(
      attributesFor(New, Old, F.getAttributes(), F.arg_size()));
  Changed->setComdat(F.getComdat());
  Changed->copyMetadata(&F, 0);
  Changed->takeName(&F);
  Changed->splice(Changed->end(), &F);

  moveParameters(F, *Changed, New, Convert);
  relaxMustTailCallsIn(*Changed);
  rewriteReturns(*Changed, Convert);
  // Metadata follows too, and with it the annotations.
  F.replaceAllUsesWith(Changed);
  F.eraseFromParent();
  return *Changed;
}

/// Gives an invoke's result a block of its own to be converted in.
static Instruction *splitNormalEdge(InvokeInst &Invoke) {
  BasicBlock *Next = Invoke.getNormalDest();
  BasicBlock *Between =
      BasicBlock::Create(Invoke.getContext(), "", Next->getParent(), Next);
  Next->replacePhiUsesWith(Invoke.getParent(), Between);
  Invoke.setNormalDest(Between);
  return BranchInst::Create(Next, Between);
}

CallBase *recreateCall(CallBase &Call, FunctionType *Type,
                       ArrayRef<Value *> Arguments, AttributeList Attributes) {
  assert(!isa<CallBrInst>(Call) && "only calls and invokes can be recreated");
  SmallVector<OperandBundleDef> Bundles;
  Call.getOperandBundlesAsDefs(Bundles);
  CallBase *Created = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Created = InvokeInst::Create(
        Type, Call.getCalledOperand(), Invoke->getNormalDest(),
        Invoke->getUnwindDest(), Arguments, Bundles, "", Call.getIterator());
  } else {
    Created = CallInst::Create(Type, Call.getCalledOperand(), Arguments,
                               Bundles, "", Call.getIterator());
    cast<CallInst>(Created)->setTailCall(Call.isTailCall());
  }
  Created->setCallingConv(Call.getCallingConv());
  Created->setAttributes(Attributes);
  Created->setDebugLoc(Call.getDebugLoc());
  return Created;
}

CallBase &changeCall(CallBase &Call, const Signature &New, Conversion Convert) {
  IRBuilder<> Builder(&Call);
  SmallVector<Value *> Arguments;
  for (auto [Argument, NewType] : zip(Call.args(), New.Params))
    if (NewType)
      Arguments.push_back(convertIfNeeded(Builder, Argument, NewType, Convert));
  append_range(Arguments, drop_begin(Call.args(), New.Params.size()));

  FunctionType &Old = *Call.getFunctionType();
  CallBase *Changed = recreateCall(
      Call, typeFor(New, Old), Arguments,
      attributesFor(New, Old, Call.getAttributes(), Call.arg_size()));

  Value *Result = Changed;
  if (New.Result == Call.getType()) {
    Changed->copyMetadata(Call);
    Changed->copyIRFlags(&Call);
  } else if (New.Result->isVoidTy()) {
    Result = Constant::getNullValue(Call.getType());
  } else {
    if (auto *Invoke = dyn_cast<InvokeInst>(Changed))
      Builder.SetInsertPoint(splitNormalEdge(*Invoke));
    Result = Convert(Builder, Changed, Call.getType());
  }
  if (isa<Instruction>(Result))
    Result->takeName(&Call);
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
  return *Changed;
}

void relaxMustTail(CallBase &Call) {
  if (Call.isMustTailCall())
    cast<CallInst>(Call).setTailCallKind(CallInst::TCK_Tail);
}

void relaxMustTailCallsIn(Function &F) {
  for (BasicBlock &Block : F)
    if (CallInst *Tail = Block.getTerminatingMustTailCall())
      relaxMustTail(*Tail);
}

bool isCalleeOfCall(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  return Call && Call->isCallee(&U);
}

SmallVector<CallBase *> directCallsTo(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (isCalleeOfCall(U))
      Calls.push_back(cast<CallBase>(U.getUser()));
  return Calls;
}

} // namespace nvptxopt
