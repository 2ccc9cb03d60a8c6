// Address spaces, variables and atomics.

#include "passes/analysis/Addresses.h"
#include "passes/nvvm/AddressSpaces.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/SharedVariables.h"
#include "passes/verify/Accesses.h"
#include "passes/verify/Checks.h"
#include "passes/verify/LiveCode.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace nvptxopt {

static Problem problemWithWriteTo(const Value &Pointer, const Value &Object) {
  auto IsIn = [&](unsigned Space) {
    return addressSpaceOf(Pointer) == Space || addressSpaceOf(Object) == Space;
  };
  if (IsIn(ADDRESS_SPACE_CONST))
    return "write to " +
           (isa<GlobalVariable>(Object) ? describe(Object) + " in " : "") +
           "constant memory, which is read-only on the GPU; keep the data in "
           "global memory";
  const auto *Param = dyn_cast<Argument>(&Object);
  if (Param && isGridConstant(*Param) && isKernel(*Param->getParent()))
    return "write to " + describe(*Param) +
           ", which is grid_constant; write to a copy, or drop the attribute";
  if (IsIn(ADDRESS_SPACE_PARAM))
    return "write to parameter memory (address space 101), which is read-only; "
           "write to a copy";
  return "";
}

/// A pointer that is chosen at run time is a mistake only if every choice is.
static Problem problemWithWriteThrough(const Value &Pointer) {
  const Value *Object = getUnderlyingObject(&Pointer);
  Problem Found = problemWithWriteTo(Pointer, *Object);
  if (!Found.empty() || !isa<SelectInst, PHINode>(Object))
    return Found;
  // Bounded, so that asking about every write stays linear.
  constexpr unsigned MostChoices = 32;
  SmallSetVector<const Value *, 8> Choices;
  Choices.insert(Object);
  for (unsigned Index = 0; Index < Choices.size(); ++Index) {
    const Value *Choice = Choices[Index];
    if (!isa<SelectInst, PHINode>(Choice)) {
      if (Found = problemWithWriteTo(Pointer, *Choice); Found.empty())
        return "";
      continue;
    }
    for (const Value *Arm : cast<User>(Choice)->operand_values())
      if (Arm->getType()->isPointerTy() &&
          Choices.insert(getUnderlyingObject(Arm)) &&
          Choices.size() > MostChoices)
        return "";
  }
  return Found;
}

/// Whether the function writes through the parameter before it can branch.
static bool alwaysWrites(const Argument &Param) {
  for (const Instruction &I : Param.getParent()->getEntryBlock()) {
    const Value *Pointer = writtenPointer(I);
    if (Pointer && !isa<CallBase>(I) && getUnderlyingObject(Pointer) == &Param)
      return true;
  }
  return false;
}

Problem problemWithWrite(const Instruction &I) {
  if (const Value *Pointer = writtenPointer(I))
    return problemWithWriteThrough(*Pointer);
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isDeclaration())
    return "";
  for (const Argument &Param : Callee->args())
    if (Param.getType()->isPointerTy() && !Param.hasByValAttr() &&
        addressSpaceOf(Param) == ADDRESS_SPACE_GENERIC)
      if (Problem Found =
              problemWithWriteThrough(*Call->getArgOperand(Param.getArgNo()));
          !Found.empty() && alwaysWrites(Param))
        return "the call to " + describe(*Callee) + " makes a " + Found;
  return "";
}

static Align alignmentOfAtomic(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getAlign();
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return Exchange->getAlign();
  return getLoadStoreAlignment(&I);
}

static Problem problemWithAtomic(const Instruction &I) {
  StringRef Scope = *I.getContext().getSyncScopeName(*getAtomicSyncScopeID(&I));
  // The back end ignores the scope of an atomicrmw.
  if (!isa<AtomicRMWInst>(I) &&
      !is_contained({"", "singlethread", "block", "cluster", "device"}, Scope))
    return "unknown synchronisation scope '" + Scope.str() +
           "'; use \"block\", \"cluster\", \"device\", or none for the system";
  if (isa<FenceInst>(I))
    return "";

  Type *Accessed = I.getAccessType();
  uint64_t Bytes =
      I.getDataLayout().getTypeStoreSize(Accessed).getKnownMinValue();
  if (Bytes > 16)
    return "the GPU has no atomic operation on " + utostr(Bytes) +
           " bytes; split it, or use a lock";
  if (alignmentOfAtomic(I) < Bytes)
    return "an atomic operation on " + utostr(Bytes) +
           " bytes must be aligned to its size; align the data";
  if (isa<LoadInst, StoreInst>(I) && Accessed->isVectorTy())
    return "the back end cannot load or store a vector atomically; use an "
           "integer of the same size";
  return "";
}

Problem problemWithAccess(const Instruction &I) {
  if (isa<AllocaInst>(I) && addressSpaceOf(I) != ADDRESS_SPACE_GENERIC &&
      addressSpaceOf(I) != ADDRESS_SPACE_LOCAL)
    return "a stack variable cannot be in address space " +
           utostr(addressSpaceOf(I)) + "; use 0 (generic) or 5 (local)";
  for (unsigned Space : spacesAddressedBy(I)) {
    if (Space == ADDRESS_SPACE_TENSOR)
      return "only the llvm.nvvm.tcgen05 intrinsics reach tensor memory "
             "(address space 6); use those";
    if (Space == ADDRESS_SPACE_SHARED_CLUSTER &&
        I.getModule()->getTargetTriple().isArch32Bit())
      return "cluster-shared memory (address space 7) needs 64-bit addresses; "
             "compile for nvptx64";
    if (!is_contained({ADDRESS_SPACE_GENERIC, ADDRESS_SPACE_GLOBAL,
                       ADDRESS_SPACE_SHARED, ADDRESS_SPACE_CONST,
                       ADDRESS_SPACE_LOCAL, ADDRESS_SPACE_SHARED_CLUSTER,
                       ADDRESS_SPACE_PARAM},
                      Space))
      return "the GPU has no address space " + utostr(Space) +
             "; use 0 (generic), 1 (global), 3 (shared), 4 (constant) or 5 "
             "(local)";
  }
  return I.isAtomic() ? problemWithAtomic(I) : "";
}

Problem problemWithVariable(const GlobalVariable &Variable, bool IsUsed) {
  unsigned Space = Variable.getAddressSpace();
  if (Variable.isThreadLocal() && IsUsed)
    return describe(Variable) +
           " is thread-local, which the GPU does not support; use a local "
           "variable, or an array with an element for each thread";
  if (!is_contained({ADDRESS_SPACE_GENERIC, ADDRESS_SPACE_GLOBAL,
                     ADDRESS_SPACE_SHARED, ADDRESS_SPACE_CONST},
                    Space))
    return describe(Variable) + " is in address space " + utostr(Space) +
           ", which cannot hold variables; use 1 (global), 3 (shared) or 4 "
           "(constant)";
  // The back end drops an aggregate's value, and aborts on a scalar's.
  if (sharedStartOf(Variable) == SharedStart::Data &&
      (IsUsed || !Variable.getValueType()->isAggregateType()))
    return "shared variable " + describe(Variable) +
           " has an initial value, which shared memory cannot hold; store the "
           "value in the kernel, or use constant memory";
  return "";
}

static bool isConstantPointer(const Value &V) {
  return V.getType()->isPointerTy() && isInConstantSpace(V);
}

/// The back end may fold a cast that is only read through, but not this one.
static bool storesGenericConstant(const Instruction &I) {
  const auto *Cast = isa<StoreInst>(I)
                         ? dyn_cast<AddrSpaceCastOperator>(I.getOperand(0))
                         : nullptr;
  return Cast && isConstantPointer(*Cast->getPointerOperand());
}

void checkGenericConstants(const Module &M, PassContext &Context) {
  auto Kernel = find_if(M, [](const Function &F) {
    return isKernel(F) && !F.isDeclaration() &&
           any_of(F.args(), isConstantPointer);
  });
  if (Kernel == M.end())
    return;
  for (const Function &F : M)
    for (const BasicBlock *Block : liveBlocks(F))
      for (const Instruction &I : *Block)
        if (storesGenericConstant(I))
          Context.error(I, "a constant has no generic address, which printf's "
                           "%s needs too, while the kernel " +
                               describe(*Kernel) +
                               " takes a pointer to constant memory; make that "
                               "parameter a global pointer");
}

} // namespace nvptxopt
