// PTX has no parameter of size zero. Device functions lose theirs. A kernel's
// becomes one byte, like an empty struct in C++, so that the launcher's list of
// arguments still lines up.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/utils/Signature.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

/// Type::isEmptyTy visits a field once for each path to it, while the layout
/// remembers each struct.
static bool isEmpty(Type *Ty, const DataLayout &Layout) {
  return Ty && Ty->isAggregateType() && Ty->isSized() &&
         Layout.getTypeAllocSize(Ty).isZero();
}

/// Empty parameters become `Replacement`, where null drops them.
static Signature withoutEmpties(const FunctionType &Present,
                                const AttributeList &Attributes,
                                Type *Replacement, const DataLayout &Layout) {
  Signature New(Present);
  if (isEmpty(New.Result, Layout))
    New.Result = Type::getVoidTy(Present.getContext());
  for (auto [Index, Param] : enumerate(New.Params))
    if (isEmpty(Param, Layout) ||
        (!Replacement && isEmpty(Attributes.getParamByValType(Index), Layout)))
      Param = Replacement;
  return New;
}

static Type *paddingFor(bool InKernel, LLVMContext &Types) {
  return InKernel ? ArrayType::get(Type::getInt8Ty(Types), 1) : nullptr;
}

static Value *makeNothing(IRBuilderBase &, Value *, Type *To) {
  return Constant::getNullValue(To);
}

/// Code may still compare or pass on the address of an empty byval parameter.
static void giveOwnAddress(Argument &Param) {
  if (Param.use_empty() && !Param.isUsedByMetadata())
    return;
  BasicBlock &Entry = Param.getParent()->getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.begin());
  AllocaInst *Slot = Builder.CreateAlloca(Builder.getInt8Ty());
  Slot->setAlignment(Param.getParamAlign().valueOrOne());
  Param.replaceAllUsesWith(Builder.CreateAddrSpaceCast(Slot, Param.getType()));
}

static bool legalizeParameters(Function &F, PassContext &Context) {
  LLVMContext &Types = F.getContext();
  const DataLayout &Layout = F.getDataLayout();
  Type *Padding = paddingFor(F.hasKernelCallingConv(), Types);
  bool Changed = false;
  for (Argument &Param : F.args()) {
    bool InMemory = Param.hasByValAttr();
    if (!isEmpty(InMemory ? Param.getParamByValType() : Param.getType(),
                 Layout))
      continue;
    Changed = true;
    Context.remark(Param,
                   describe(Param) + " is empty, and " +
                       (Padding ? "is padded to one byte" : "is removed"));
    if (InMemory && Padding)
      Param.addAttr(Attribute::getWithByValType(Types, Padding));
    else if (InMemory)
      giveOwnAddress(Param);
  }
  if (isEmpty(F.getReturnType(), Layout))
    Context.remark(F, "the result is empty, and is removed");

  FunctionType &Present = *F.getFunctionType();
  Signature New = withoutEmpties(Present, F.getAttributes(), Padding, Layout);
  if (New == Signature(Present))
    return Changed;
  changeSignature(F, New, makeNothing);
  return true;
}

static bool legalizeArguments(CallBase &Call) {
  // A direct call may leave `byval` to its callee's declaration.
  const Function *Callee = Call.getCalledFunction();
  FunctionType &Present = *Call.getFunctionType();
  Signature New = withoutEmpties(
      Present, Callee ? Callee->getAttributes() : Call.getAttributes(),
      paddingFor(callsKernel(Call), Call.getContext()), Call.getDataLayout());
  if (New == Signature(Present))
    return false;
  changeCall(Call, New, makeNothing);
  return true;
}

bool legalizeEmptyParameters(Module &M, PassContext &Context) {
  return rewriteInterfaces(M, legalizeArguments, [&](Function &F) {
    return legalizeParameters(F, Context);
  });
}

} // namespace nvptxopt
