// The part of the translator for what the host would lay out differently:
// variadic arguments, and 32-bit pointers. A short pointer keeps its type, so
// it is 64 bits wide in a register of the host.

#include "tool/fuzz/oracle/Translator.h"

#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt::oracle {

bool Translator::isShortPointer(Type *T) const {
  return T->isPointerTy() && Gpu.getPointerTypeSizeInBits(T) == 32;
}

bool Translator::holdsShortPointers(Type *T) const {
  return isShortPointer(T) || any_of(T->subtypes(), [&](Type *Part) {
           return holdsShortPointers(Part);
         });
}

bool Translator::translateShortPointers(Instruction &I) {
  if (auto *Offset = dyn_cast<GetElementPtrInst>(&I)) {
    bool IsShort = isShortPointer(I.getType());
    if (!IsShort && !holdsShortPointers(Offset->getSourceElementType()))
      return false;
    Value *Base = B.CreatePtrToInt(I.getOperand(0), B.getInt64Ty());
    Value *Sum = B.CreateAdd(
        Base, widen(emitGEPOffset(&B, Gpu, Offset, /*NoAssumptions=*/true)));
    // The high word may hold the mark of a wrong cast.
    if (IsShort)
      Sum = B.CreateOr(B.CreateAnd(Sum, UINT32_MAX),
                       B.CreateAnd(Base, ~uint64_t(UINT32_MAX)));
    replace(I, B.CreateIntToPtr(Sum, I.getType()));
    return true;
  }
  if (isa<IntToPtrInst>(I) && isShortPointer(I.getType()))
    I.setOperand(0, B.CreateZExtOrTrunc(I.getOperand(0), B.getInt32Ty()));
  if (isa<StoreInst, PtrToIntInst>(I) &&
      isShortPointer(I.getOperand(0)->getType())) {
    Value *Bits = B.CreatePtrToInt(I.getOperand(0), B.getInt32Ty());
    if (isa<PtrToIntInst>(I)) {
      replace(I, B.CreateZExtOrTrunc(Bits, I.getType()));
      return true;
    }
    I.setOperand(0, Bits);
  }
  auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load || !isShortPointer(I.getType()))
    return false;
  Value *From =
      locate(I.getOperand(0), I.getType(), Load->getAlign(), Use::Read);
  replace(I,
          B.CreateIntToPtr(B.CreateAlignedLoad(B.getInt32Ty(), From, Align(1)),
                           I.getType()));
  return true;
}

/// As clang's `va_arg` expects them: each at the next multiple of its
/// alignment.
CallInst &Translator::packVariadicArguments(CallInst &Call) {
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  SmallVector<uint64_t> Offsets, Sizes;
  uint64_t End = 0;
  Align Greatest;
  for (unsigned I : seq(Fixed, Call.arg_size())) {
    bool ByValue = Call.isByValArgument(I);
    Type *T =
        ByValue ? Call.getParamByValType(I) : Call.getArgOperand(I)->getType();
    Align Alignment =
        std::max(Gpu.getABITypeAlign(T),
                 ByValue ? Call.getParamAlign(I).valueOrOne() : Align());
    Greatest = std::max(Greatest, Alignment);
    End = Offsets.emplace_back(alignTo(End, Alignment)) +
          Sizes.emplace_back(Gpu.getTypeAllocSize(T));
  }

  Value *List = allocate(number(End), Greatest, B.getPtrTy());
  for (auto [I, Offset, Size] :
       zip(seq(Fixed, Call.arg_size()), Offsets, Sizes)) {
    Value *Argument = Call.getArgOperand(I);
    Value *Slot = B.CreatePtrAdd(List, number(Offset));
    if (Call.isByValArgument(I))
      call(runtime::copy,
           {Slot, access(Slot, 0, Align(), Use::Write), Argument,
            access(Argument, 0, Call.getParamAlign(I), Use::Read), number(Size),
            number(false)});
    else
      B.CreateAlignedStore(
          Argument, locate(Slot, Argument->getType(), Align(), Use::Write),
          Align());
  }
  call(runtime::passList, {List});

  CallInst *Shorter =
      B.CreateCall(Call.getFunctionType(), Call.getCalledOperand(),
                   to_vector_of<Value *>(drop_end(Call.args(), Sizes.size())));
  Shorter->setAttributes(Call.getAttributes());
  replace(Call, Shorter);
  B.SetInsertPoint(Shorter);
  return *Shorter;
}

bool Translator::translateVariadicAccess(Instruction &I) {
  auto Cursor = [&](unsigned Position, Use Kind) {
    return locate(I.getOperand(Position), B.getPtrTy(), Align(8), Kind);
  };
  Value *Result = nullptr;
  if (isa<VAStartInst>(I)) {
    Value *List = call(runtime::receivedList, B.getPtrTy(), {});
    B.CreateStore(List, Cursor(0, Use::Write));
  } else if (isa<VACopyInst>(I)) {
    Value *List = B.CreateLoad(B.getPtrTy(), Cursor(1, Use::Read));
    B.CreateStore(List, Cursor(0, Use::Write));
  } else if (isa<VAArgInst>(I)) {
    Type *T = I.getType();
    uint64_t Slack = Gpu.getABITypeAlign(T).value() - 1;
    Value *Slot = Cursor(0, Use::Write);
    Value *At = B.CreateAnd(
        B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Slot), number(Slack)), ~Slack);
    B.CreateStore(B.CreateAdd(At, number(Gpu.getTypeAllocSize(T))), Slot);
    Result = B.CreateAlignedLoad(
        T, locate(B.CreateIntToPtr(At, B.getPtrTy()), T, Align(), Use::Read),
        Align());
  } else if (!isa<VAEndInst>(I)) {
    return false;
  }
  replace(I, Result);
  return true;
}

} // namespace nvptxopt::oracle
