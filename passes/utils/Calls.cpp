#include "passes/utils/Calls.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

StringRef nameOfStaticFunction(const Function &F) {
  StringRef Rest = F.getName();
  unsigned Length = 0;
  return Rest.consume_front("_ZL") && !Rest.consumeInteger(10, Length)
             ? Rest.take_front(Length)
             : F.getName();
}

static bool isPairOf(const Type &Pair, const Type *Element) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(&Pair))
    return Vector->getNumElements() == 2 && Vector->getElementType() == Element;
  if (Pair.isArrayTy())
    return Pair.getArrayNumElements() == 2 &&
           Pair.getArrayElementType() == Element;
  return Pair.isStructTy() && Pair.getStructNumElements() == 2 &&
         count(Pair.subtypes(), Element) == 2;
}

static bool hasShape(const Type &T, char Code, const Type *Real) {
  switch (Code) {
  case 'r':
    return &T == Real;
  case 'c':
    return isPairOf(T, Real);
  case 'i':
  case 'z':
    return T.isIntegerTy();
  case 'v':
    return T.isVoidTy();
  default:
    return T.isPointerTy();
  }
}

bool hasSignature(const FunctionType &Type, StringRef Signature,
                  const llvm::Type *Real) {
  return equal(Type.subtypes(), Signature, [&](const llvm::Type *T, char Code) {
    return hasShape(*T, Code, Real);
  });
}

/// Leaves only direct calls of `Callee`, unless `Accepts` refuses its type.
static void wrapAddressUses(Function &Callee,
                            function_ref<bool(const CallBase &)> Accepts) {
  Callee.removeDeadConstantUsers();
  if (Callee.isVarArg() || all_of(Callee.uses(), isCalleeOfCall))
    return;
  Function *Wrapper = Function::Create(
      Callee.getFunctionType(), GlobalValue::InternalLinkage,
      Callee.getAddressSpace(), Callee.getName() + "_body", Callee.getParent());
  Wrapper->setCallingConv(Callee.getCallingConv());
  IRBuilder<> Builder(BasicBlock::Create(Callee.getContext(), "", Wrapper));
  CallInst *Call = Builder.CreateCall(
      &Callee, SmallVector<Value *>(make_pointer_range(Wrapper->args())));
  Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  if (Accepts(*Call))
    Callee.replaceUsesWithIf(Wrapper,
                             [](Use &U) { return !isCalleeOfCall(U); });
  else
    Wrapper->eraseFromParent();
}

bool replaceCalls(Function &Callee,
                  function_ref<bool(const CallBase &)> Accepts,
                  CallLowering Lower) {
  wrapAddressUses(Callee, Accepts);
  SmallVector<CallBase *> Calls = directCallsTo(Callee);
  erase_if(Calls, [&](CallBase *Call) { return !Accepts(*Call); });
  for (CallBase *Site : Calls) {
    // None of these functions throws.
    auto *Invoke = dyn_cast<InvokeInst>(Site);
    CallInst *Call = Invoke ? changeToCall(Invoke) : cast<CallInst>(Site);
    IRBuilder<> Builder(Call);
    replaceWith(Builder, *Call, Lower(Builder, *Call));
  }
  if (!Calls.empty() && Callee.use_empty())
    Callee.eraseFromParent();
  return !Calls.empty();
}

void replaceWith(IRBuilderBase &Builder, Instruction &Old, Value *New) {
  if (!Old.getType()->isVoidTy()) {
    New = coerce(Builder, New, Old.getType());
    if (isa<Instruction>(New) && !New->hasName())
      New->takeName(&Old);
    Old.replaceAllUsesWith(New);
  }
  Old.eraseFromParent();
}

Value *coerce(IRBuilderBase &Builder, Value *V, Type *To, bool IsSigned) {
  if (V->getType() == To)
    return V;
  if (To->isIntOrIntVectorTy())
    return Builder.CreateIntCast(V, To, IsSigned);
  if (To->isPointerTy())
    return Builder.CreateAddrSpaceCast(V, To);
  Value *Pair = PoisonValue::get(To);
  for (unsigned Index : {0, 1}) {
    Value *Part = Builder.CreateExtractValue(V, Index);
    Pair = To->isVectorTy() ? Builder.CreateInsertElement(Pair, Part, Index)
                            : Builder.CreateInsertValue(Pair, Part, Index);
  }
  return Pair;
}

CallInst *callLibrary(IRBuilderBase &Builder, const Twine &Name, Type *Result,
                      ArrayRef<Value *> Arguments) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  std::string Symbol = Name.str();
  // The optimiser may have specialised an internal copy for its own callers.
  if (GlobalValue *Old = M.getNamedValue(Symbol); Old && Old->hasLocalLinkage())
    Old->setName(Symbol + "_local");
  auto Parameters =
      map_to_vector(Arguments, [](Value *V) { return V->getType(); });
  FunctionCallee Callee = M.getOrInsertFunction(
      Symbol, FunctionType::get(Result, Parameters, /*isVarArg=*/false));
  CallInst *Call = Builder.CreateCall(Callee, Arguments);
  if (const auto *Declared = dyn_cast<Function>(Callee.getCallee()))
    Call->setCallingConv(Declared->getCallingConv());
  return Call;
}

Value *createStackSlot(IRBuilderBase &Builder, Type *Content) {
  BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
  auto *Slot =
      new AllocaInst(Content, Entry.getDataLayout().getAllocaAddrSpace(), "",
                     Entry.getFirstInsertionPt());
  return coerce(Builder, Slot, Builder.getPtrTy());
}

} // namespace nvptxopt
