#include "passes/lower/PrivatePointers.h"
#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/DriverSymbols.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace nvptxopt {
namespace {

using FunctionSet = SmallSetVector<const Function *, 8>;

/// Follows private addresses through instructions, calls and returns. Once one
/// gets out of sight, it may come back as any pointer of unknown origin.
class Flow {
public:
  DenseSet<const Value *> run(Module &M, bool IsRelocatable) &&;

private:
  void reach(const Value &V) {
    if (Reached.insert(&V).second)
      Worklist.push_back(&V);
  }
  void drain();
  /// Each returns whether the address stays in sight.
  bool follow(const Use &U);
  bool followArgument(const CallBase &Call, const Use &U);
  bool followResult(const Function &F);

  bool hasUnknownOrigin(const Instruction &I) const;

  /// Stack slots that are only loaded and stored, as -O0 makes for each local.
  DenseSet<const Value *> Variables;
  DenseSet<const Value *> Reached;
  /// Variables and functions whose loads or calls have been reached.
  DenseSet<const Value *> Carriers;
  SmallVector<const Value *> Worklist;
  /// The functions in which an address gets out of sight.
  FunctionSet Escapes;
};

} // namespace

static bool isPrivateObject(const Value *V) {
  const auto *Param = dyn_cast<Argument>(V);
  return isa<AllocaInst>(V) || (Param && Param->hasByValAttr()) ||
         (V->getType()->isPointerTy() &&
          addressSpaceOf(*V) == NVPTXAS::ADDRESS_SPACE_LOCAL);
}

bool isPrivate(const Value &Pointer) {
  if (isPrivateObject(&Pointer))
    return true;
  SmallVector<const Value *> Objects;
  // Not without a limit: unreachable code may be its own operand.
  getUnderlyingObjects(&Pointer, Objects, nullptr, /*MaxLookup=*/32);
  return !Objects.empty() && all_of(Objects, isPrivateObject);
}

bool Flow::followArgument(const CallBase &Call, const Use &U) {
  if (!Call.isArgOperand(&U))
    return true;
  const Function *Callee = Call.getCalledFunction();
  unsigned Index = Call.getArgOperandNo(&U);
  if (!Callee || Index >= Callee->arg_size())
    return false;
  if (Callee->isDeclaration())
    return Call.doesNotCapture(Index) || Callee->getName() == "vprintf";
  reach(*Callee->getArg(Index));
  // The linker may choose another body for a weak function.
  return !Callee->isInterposable();
}

bool Flow::followResult(const Function &F) {
  if (!Carriers.insert(&F).second)
    return true;
  for (const User *Caller : F.users())
    if (isa<CallBase>(Caller))
      reach(*Caller);
  return !F.hasAddressTaken();
}

bool Flow::follow(const Use &U) {
  auto &I = *cast<Instruction>(U.getUser());
  if (isModOrRefSet(accessThrough(U)) || isa<ICmpInst>(I))
    return true;
  if (derivesPointer(U)) {
    reach(I);
    return true;
  }
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return followArgument(*Call, U);
  if (isa<ReturnInst>(I))
    return followResult(*I.getFunction());
  const Value *Slot =
      isa<StoreInst>(I) ? getLoadStorePointerOperand(&I) : nullptr;
  if (!Variables.contains(Slot))
    return false;
  if (Carriers.insert(Slot).second)
    for (const User *Reader : Slot->users())
      if (isa<LoadInst>(Reader))
        reach(*Reader);
  return true;
}

void Flow::drain() {
  while (!Worklist.empty())
    for (const Use &U : Worklist.pop_back_val()->uses())
      if (!follow(U))
        Escapes.insert(cast<Instruction>(U.getUser())->getFunction());
}

bool Flow::hasUnknownOrigin(const Instruction &I) const {
  if (!I.getType()->isPointerTy() || any_of(I.operands(), derivesPointer))
    return false;
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !Call->getCalledFunction() ||
           Call->getCalledFunction()->isDeclaration() ||
           Call->getCalledFunction()->isInterposable();
  const auto *Load = dyn_cast<LoadInst>(&I);
  if (!Load)
    return true;
  // The host, which fills the parameter space, has no private address.
  const Value *From = Load->getPointerOperand();
  return !Variables.contains(From) &&
         addressSpaceOf(*From) != NVPTXAS::ADDRESS_SPACE_PARAM;
}

/// A private address means nothing to another launch. So it can come back only
/// in the callers of the functions that lost it, and in all that those or
/// `Entries` call.
static FunctionSet functionsRunningWith(FunctionSet Found,
                                        const FunctionSet &Entries,
                                        const Module &M) {
  auto Everything = [&] {
    Found.insert_range(make_pointer_range(M));
    return std::move(Found);
  };
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const Function &F = *Found[Next];
    if (!isKernel(F) && F.hasAddressTaken())
      return Everything();
    for (const User *U : F.users())
      if (const auto *Call = dyn_cast<CallBase>(U))
        Found.insert(Call->getFunction());
  }
  Found.insert_range(Entries);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const Instruction &I : instructions(*Found[Next])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm() || isa<IntrinsicInst>(Call))
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee ||
          (Callee->isDeclaration() && !isSuppliedByDriver(Callee->getName())))
        return Everything();
      Found.insert(Callee);
    }
  return Found;
}

DenseSet<const Value *> Flow::run(Module &M, bool IsRelocatable) && {
  for (const Function &F : M) {
    for (const Argument &Param : F.args())
      if (isPrivateObject(&Param))
        reach(Param);
    for (const Instruction &I : instructions(F)) {
      const auto *Slot = dyn_cast<AllocaInst>(&I);
      if (Slot && isAllocaPromotable(Slot))
        Variables.insert(Slot);
      if (isPrivateObject(&I))
        reach(I);
    }
  }
  drain();
  // Another module may call these with addresses of its own stack, as arguments
  // or in memory.
  FunctionSet Entries;
  for (const Function &F : M)
    if (IsRelocatable && !F.isDeclaration() && !isKernel(F) &&
        (!F.hasLocalLinkage() || F.hasAddressTaken()))
      Entries.insert(&F);
  for (const Function *F : functionsRunningWith(Escapes, Entries, M)) {
    if (Entries.contains(F) || (!isKernel(*F) && F->hasAddressTaken()))
      for (const Argument &Param : F->args())
        reach(Param);
    for (const Instruction &I : instructions(*F))
      if (hasUnknownOrigin(I))
        reach(I);
  }
  drain();
  return std::move(Reached);
}

DenseSet<const Value *> findMaybePrivatePointers(Module &M,
                                                 bool IsRelocatable) {
  return Flow().run(M, IsRelocatable);
}

} // namespace nvptxopt
