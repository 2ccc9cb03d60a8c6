#include "passes/frontend/dialect/NumbaAtomics.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// `Name` is like `float_nanmax` or `u64_inc`.
static AtomicRMWInst::BinOp operationOf(StringRef Name, const Type &Operand) {
  auto [TypeName, Operation] = Name.split('_');
  if (TypeName == "u64" && Operand.isIntegerTy(64))
    return StringSwitch<AtomicRMWInst::BinOp>(Operation)
        .Case("inc", AtomicRMWInst::UIncWrap)
        .Case("dec", AtomicRMWInst::UDecWrap)
        .Default(AtomicRMWInst::BAD_BINOP);
  if (!(TypeName == "float" && Operand.isFloatTy()) &&
      !(TypeName == "double" && Operand.isDoubleTy()))
    return AtomicRMWInst::BAD_BINOP;
  return StringSwitch<AtomicRMWInst::BinOp>(Operation)
      .Case("add", AtomicRMWInst::FAdd)
      .Case("sub", AtomicRMWInst::FSub)
      .Case("max", AtomicRMWInst::FMaximum)
      .Case("min", AtomicRMWInst::FMinimum)
      .Case("nanmax", AtomicRMWInst::FMax)
      .Case("nanmin", AtomicRMWInst::FMin)
      .Default(AtomicRMWInst::BAD_BINOP);
}

static void replaceCall(CallInst &Call, AtomicRMWInst::BinOp Operation) {
  IRBuilder<> Builder(&Call);
  Value *Operand = Call.getArgOperand(1);
  // Numba's max and min keep a NaN that is there, but never store one.
  if (bool IsMax = Operation == AtomicRMWInst::FMaximum;
      IsMax || Operation == AtomicRMWInst::FMinimum)
    Operand = Builder.CreateSelect(
        Builder.CreateFCmpUNO(Operand, Operand),
        ConstantFP::getInfinity(Call.getType(), /*Negative=*/IsMax), Operand);
  Value *Old = Builder.CreateAtomicRMW(
      Operation, Call.getArgOperand(0), Operand, {}, AtomicOrdering::Monotonic,
      Call.getContext().getOrInsertSyncScopeID("device"));
  Old->takeName(&Call);
  Call.replaceAllUsesWith(Old);
  Call.eraseFromParent();
}

bool lowerNumbaAtomics(Module &M, PassContext &Context) {
  bool Changed = false;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (!Name.consume_front("___numba_atomic_") || !F.isDeclaration())
      continue;
    Type *Result = F.getReturnType();
    AtomicRMWInst::BinOp Operation = operationOf(Name, *Result);
    for (CallBase *Call : directCallsTo(F))
      if (Operation != AtomicRMWInst::BAD_BINOP && isa<CallInst>(Call) &&
          Call->getType() == Result && Call->arg_size() == 2 &&
          Call->getArgOperand(0)->getType()->isPointerTy() &&
          Call->getArgOperand(1)->getType() == Result) {
        Context.remark(*Call, "Numba's atomic becomes an instruction");
        replaceCall(cast<CallInst>(*Call), Operation);
        Changed = true;
      }
  }
  return Changed;
}

} // namespace nvptxopt
