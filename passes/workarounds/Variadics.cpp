// The back end packs variadic arguments into a buffer, each at the alignment of
// its type and taking its whole size, and a va_list is a generic pointer into
// that. Its own va_arg reads another layout from the local space, so the
// instruction is expanded here. clang does the same for C's va_arg.

#include "passes/support/PassContext.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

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

bool lowerVaLists(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "va-arg"))
    return false;
  bool Changed = false;
  for (Function &F : M)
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

} // namespace nvptxopt
