// Where the GPU has no bfloat instruction, the back end computes in floats. In
// a function that flushes only the denormals of floats, those of bfloats are
// then lost too. So such an operation moves into a function that keeps
// denormals, which ptxas inlines again.

#include "passes/nvvm/Flushing.h"
#include "passes/nvvm/GpuTarget.h"
#include "passes/utils/Lanes.h"
#include "passes/workarounds/Denormals.h"
#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool isNativeFromSm90(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::minnum,
                         Intrinsic::maxnum, Intrinsic::minimum,
                         Intrinsic::maximum},
                        Call->getIntrinsicID());
  return is_contained<unsigned>({Instruction::FAdd, Instruction::FSub,
                                 Instruction::FMul, Instruction::FCmp},
                                I.getOpcode());
}

static bool goesThroughFloats(const Instruction &I, const GpuTarget &Target) {
  if (!computesWithOperands(I))
    return false;
  Type *From = I.getOperand(0)->getType()->getScalarType(),
       *To = I.getType()->getScalarType();
  // In a conversion from or to a float, the flush is that float's own.
  return (From->isBFloatTy() || To->isBFloatTy()) && !From->isFloatTy() &&
         !To->isFloatTy() && !(Target.sm() >= 90 && isNativeFromSm90(I));
}

static User::op_range inputsOf(Instruction &I) {
  return isa<CallBase>(I) ? cast<CallBase>(I).args() : I.operands();
}

static Instruction *scalarCopyOf(Instruction &I, ArrayRef<Value *> Inputs,
                                 IRBuilderBase &Builder) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Builder.CreateIntrinsic(I.getType()->getScalarType(),
                                   Call->getIntrinsicID(), Inputs);
  Instruction *Copy = Builder.Insert(I.clone());
  Copy->mutateType(I.getType()->getScalarType());
  Copy->setDebugLoc({});
  Copy->copyFastMathFlags(FastMathFlags());
  for (auto [Operand, Input] : zip(Copy->operands(), Inputs))
    Operand.set(Input);
  return Copy;
}

/// The function that does what `I` does for one lane. Its name says what that
/// is, so each is made once.
static Function &helperFor(Instruction &I) {
  std::string Name = std::string("__bfloat$") + I.getOpcodeName();
  if (auto *Comparison = dyn_cast<FCmpInst>(&I))
    Name += CmpInst::getPredicateName(Comparison->getPredicate());
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    Name += utostr(Call->getIntrinsicID());
  SmallVector<Type *> Types;
  for (Value *Input : inputsOf(I))
    Name += "$" + utostr(Types.emplace_back(Input->getType()->getScalarType())
                             ->getScalarSizeInBits());
  Name += "$" + utostr(I.getType()->getScalarSizeInBits());
  if (Function *Made = I.getModule()->getFunction(Name))
    return *Made;
  Function *Helper =
      Function::Create(FunctionType::get(I.getType()->getScalarType(), Types,
                                         /*isVarArg=*/false),
                       GlobalValue::InternalLinkage, Name, I.getModule());
  IRBuilder<> Builder(BasicBlock::Create(I.getContext(), "", Helper));
  Builder.CreateRet(scalarCopyOf(
      I, SmallVector<Value *>(make_pointer_range(Helper->args())), Builder));
  return *Helper;
}

static void callHelper(Instruction &I) {
  IRBuilder<> Builder(&I);
  I.replaceAllUsesWith(
      buildByLanes(Builder, I.getType(), SmallVector<Value *>(inputsOf(I)),
                   [&](ArrayRef<Value *> Inputs) {
                     return Builder.CreateCall(&helperFor(I), Inputs);
                   }));
  I.eraseFromParent();
}

/// Whether the back end expands `I` into operations that go through floats.
static bool hidesBfloatOperations(const Instruction &I,
                                  const GpuTarget &Target) {
  if (!I.getType()->getScalarType()->isBFloatTy())
    return false;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Target.sm() < 90 && Update->isFloatingPointOperation();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         (Call->getIntrinsicID() == Intrinsic::powi ||
          (Target.sm() < 90 && Call->getCalledFunction()->getName().starts_with(
                                   "llvm.vector.reduce.")));
}

/// Moves `I`, as it is, into a function of its own.
static void outline(Instruction &I) {
  SmallVector<Value *, 2> Inputs(inputsOf(I));
  SmallVector<Type *, 2> Types(map_range(Inputs, std::mem_fn(&Value::getType)));
  Function *Helper = Function::Create(
      FunctionType::get(I.getType(), Types, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, "__bfloat$", I.getModule());
  IRBuilder<> Builder(&I);
  I.replaceAllUsesWith(Builder.CreateCall(Helper, Inputs));
  for (auto [Input, Param] : zip_equal(inputsOf(I), Helper->args()))
    // The back end expands a power only if it sees the exponent.
    if (!isa<ConstantInt>(Input))
      Input.set(&Param);
  Builder.SetInsertPoint(BasicBlock::Create(I.getContext(), "", Helper));
  Builder.SetCurrentDebugLocation({});
  I.removeFromParent();
  I.setDebugLoc({});
  // Its alias scopes mean nothing there.
  I.dropUnknownNonDebugMetadata(LLVMContext::MD_noalias_addrspace);
  Builder.CreateRet(Builder.Insert(&I));
}

void isolateBfloatOperations(Module &M, const GpuTarget &Target) {
  for (Function &F : M)
    if (flushesResults(F))
      for (Instruction &I : make_early_inc_range(instructions(F))) {
        if (hidesBfloatOperations(I, Target))
          outline(I);
        else if (goesThroughFloats(I, Target))
          callHelper(I);
      }
}

} // namespace nvptxopt
