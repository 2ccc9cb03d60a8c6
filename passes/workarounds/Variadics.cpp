// The back end packs variadic arguments into a buffer, each at the alignment of
// its type and taking its whole size, and a va_list is a generic pointer into
// that. Its own va_arg reads another layout from the local space, so the
// instruction is expanded here. clang does the same for C's va_arg.

#include "passes/abi/Jobs.h"
#include "passes/workarounds/LoneBits.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace nvptxopt {

static Value *alignUp(IRBuilderBase &Builder, Value *Pointer, Align Alignment,
                      const DataLayout &Layout) {
  if (Alignment == 1)
    return Pointer;
  Type *Index = Layout.getIndexType(Pointer->getType());
  auto Bytes = static_cast<int64_t>(Alignment.value());
  return Builder.CreateIntrinsic(
      Pointer->getType(), Intrinsic::ptrmask,
      {Builder.CreatePtrAdd(Pointer, ConstantInt::get(Index, Bytes - 1)),
       ConstantInt::getSigned(Index, -Bytes)});
}

static void expand(VAArgInst &Read) {
  const DataLayout &Layout = Read.getDataLayout();
  Type *Ty = Read.getType();
  Align Alignment = Layout.getABITypeAlign(Ty);
  IRBuilder<> Builder(&Read);
  Value *List = Read.getPointerOperand();
  Value *Address = alignUp(
      Builder, Builder.CreateLoad(Builder.getPtrTy(), List), Alignment, Layout);
  Builder.CreateStore(Builder.CreateConstGEP1_32(Ty, Address, 1), List);
  Value *Result = Builder.CreateAlignedLoad(Ty, Address, Alignment);
  Result->takeName(&Read);
  Read.replaceAllUsesWith(Result);
  Read.eraseFromParent();
}

/// The back end overlooks these intrinsics on a list in a specific space.
static bool makeListsGeneric(CallInst &Call, PassContext &Context) {
  IRBuilder<> Builder(&Call);
  Type *Generic = Builder.getPtrTy();
  if (Call.getArgOperand(0)->getType() == Generic)
    return false;
  Context.remark(Call, "the va_list is reached through a generic pointer");
  for (Use &List : Call.args())
    List.set(Builder.CreateAddrSpaceCast(List, Generic));
  Call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call.getModule(), Call.getIntrinsicID(), Generic));
  return true;
}

bool lowerVaLists(Function &F, PassContext &Context) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Read = dyn_cast<VAArgInst>(&I)) {
      Context.remark(I,
                     "va_arg is expanded to a load from the caller's buffer");
      expand(*Read);
      Changed = true;
    } else if (isa<VAStartInst, VACopyInst, VAEndInst>(I)) {
      Changed |= makeListsGeneric(cast<CallInst>(I), Context);
    }
  return Changed;
}

/// The back end would store such a value itself, after the last chance to
/// repair the store. It gives a byval argument the same place in the buffer.
bool spillWideVariadics(CallBase &Call, PassContext &Context) {
  bool Changed = false;
  for (Use &Operand :
       drop_begin(Call.args(), Call.getFunctionType()->getNumParams())) {
    Type *Ty = Operand->getType();
    if (!holdsLoneBit(Ty))
      continue;
    unsigned Index = Operand.getOperandNo();
    Context.remark(Call, "argument " + Twine(Index + 1) +
                             " has an odd width, and is passed from memory");
    auto *Slot = new AllocaInst(Ty, 0, "", Call.getFunction()->front().begin());
    IRBuilder<>(&Call).CreateAlignedStore(Operand, Slot, Slot->getAlign());
    Operand.set(Slot);
    LLVMContext &Types = Call.getContext();
    Call.setAttributes(
        Call.getAttributes().removeParamAttributes(Types, Index));
    Call.addParamAttr(Index, Attribute::getWithByValType(Types, Ty));
    Changed = true;
  }
  return Changed;
}

void checkForwardedVariadics(const CallBase &Call, PassContext &Context) {
  if (Call.isMustTailCall() && Call.getFunctionType()->isVarArg())
    Context.error(Call, "a musttail call cannot forward variadic arguments in "
                        "PTX; pass a va_list instead");
}

} // namespace nvptxopt
