#include "passes/link/reader/Repair.h"
#include "passes/nvvm/CudaAtomics.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static SmallVector<CallInst *> callsOf(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U) &&
        Call->getFunctionType() == F.getFunctionType())
      Calls.push_back(Call);
  return Calls;
}

static void replaceCall(CallInst &Call, Value *Result) {
  Result->takeName(&Call);
  Call.replaceAllUsesWith(Result);
  Call.eraseFromParent();
}

void hideAtomicIntrinsics(Module &Lazy) {
  // The reader has noted the declaration itself, and will erase it.
  for (Function &F : Lazy)
    if (StringRef Rest = F.getName(); Rest.consume_front(AtomicsPrefix))
      F.replaceAllUsesWith(Function::Create(F.getFunctionType(), F.getLinkage(),
                                            F.getAddressSpace(),
                                            HiddenAtomicsPrefix + Rest, &Lazy));
}

static std::optional<AtomicRMWInst::BinOp> operationOf(StringRef Name,
                                                       FunctionType &Type) {
  llvm::Type *Result = Type.getReturnType();
  if (Type.getNumParams() != 2 || !Type.getParamType(0)->isPointerTy() ||
      Type.getParamType(1) != Result)
    return std::nullopt;
  if (Name.starts_with("add.f") && Result->isFloatingPointTy())
    return AtomicRMWInst::FAdd;
  if (Name.starts_with("inc.") && Result->isIntegerTy())
    return AtomicRMWInst::UIncWrap;
  if (Name.starts_with("dec.") && Result->isIntegerTy())
    return AtomicRMWInst::UDecWrap;
  return std::nullopt;
}

static void upgradeAtomic(Function &Hidden) {
  std::string Rest = Hidden.getName().substr(HiddenAtomicsPrefix.size()).str();
  if (auto Operation = operationOf(Rest, *Hidden.getFunctionType()))
    for (CallInst *Call : callsOf(Hidden)) {
      AtomicRMWInst *Atomic = IRBuilder<>(Call).CreateAtomicRMW(
          *Operation, Call->getArgOperand(0), Call->getArgOperand(1), {},
          AtomicOrdering::Monotonic);
      makeRelaxed(*Atomic);
      replaceCall(*Call, Atomic);
    }
  if (Hidden.use_empty())
    Hidden.eraseFromParent();
  else
    Hidden.setName(AtomicsPrefix + Rest);
}

/// Up to LLVM 14, the 64-bit matches returned their lane mask as an i64.
static void narrowMatchResult(Function &Old) {
  LLVMContext &Context = Old.getContext();
  Intrinsic::ID ID = Old.getIntrinsicID();
  Type *Wide = Type::getInt64Ty(Context);
  bool IsPair = ID == Intrinsic::nvvm_match_all_sync_i64p;
  Type *Result =
      IsPair ? StructType::get(Wide, Type::getInt1Ty(Context)) : Wide;
  if (Old.getFunctionType() !=
      FunctionType::get(Result, Intrinsic::getType(Context, ID)->params(),
                        false))
    return;
  Old.setName(Old.getName() + ".old");
  for (CallInst *Call : callsOf(Old)) {
    IRBuilder<> B(Call);
    Value *New =
        B.CreateIntrinsic(ID, {Call->getArgOperand(0), Call->getArgOperand(1)});
    Value *Mask =
        B.CreateZExt(IsPair ? B.CreateExtractValue(New, 0) : New, Wide);
    if (IsPair) {
      Value *Pair = B.CreateInsertValue(PoisonValue::get(Result), Mask, 0);
      Mask = B.CreateInsertValue(Pair, B.CreateExtractValue(New, 1), 1);
    }
    replaceCall(*Call, Mask);
  }
  if (Old.use_empty())
    Old.eraseFromParent();
}

/// OpenCL lets kernels call each other, and clang did so as spir_kernel.
static void makeCallsLegal(Function &F) {
  for (CallInst *Call : callsOf(F))
    if (!isCallableCC(Call->getCallingConv()))
      Call->setCallingConv(CallingConv::PTX_Kernel);
}

void repairOldIR(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getName().starts_with(HiddenAtomicsPrefix))
      upgradeAtomic(F);
    else if (F.getIntrinsicID() == Intrinsic::nvvm_match_any_sync_i64 ||
             F.getIntrinsicID() == Intrinsic::nvvm_match_all_sync_i64p)
      narrowMatchResult(F);
    else if (F.getCallingConv() != CallingConv::C)
      makeCallsLegal(F);
  }
}

} // namespace nvptxopt
