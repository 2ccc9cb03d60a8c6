#include "passes/memory/ParamAccess.h"
#include "passes/analysis/Addresses.h"
#include "passes/analysis/UseWalk.h"
#include "passes/memory/PointerRebuilder.h"
#include "passes/memory/Specialization.h"
#include "passes/nvvm/Kernels.h"
#include "passes/utils/Byval.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

bool canAddressParams(const GpuTarget &Target) {
  return Target.supports(70, 77);
}

bool canAddressConstants(const Module &M, const PassOptions &Options) {
  // Such kernels are usual in OpenCL, whose IR may yet be linked.
  if (Options.Link.Relocatable || (!Options.WritesPtx && !usesCudaInterface(M)))
    return false;
  auto *Constant =
      PointerType::get(M.getContext(), NVPTXAS::ADDRESS_SPACE_CONST);
  return none_of(M, [&](const Function &F) {
    return isKernel(F) && is_contained(F.getFunctionType()->params(), Constant);
  });
}

bool isPlainByval(const Argument &Param) {
  return sizeOfObject(Param) && Param.getType()->getPointerAddressSpace() ==
                                    NVPTXAS::ADDRESS_SPACE_GENERIC;
}

bool isCastToParamSpace(const Value &Pointer) {
  return isa<AddrSpaceCastInst>(Pointer) &&
         Pointer.getType()->getPointerAddressSpace() ==
             NVPTXAS::ADDRESS_SPACE_PARAM;
}

/// The first use that the back end cannot turn into ld.param, or null.
static Instruction *useOfAddress(const PointerUses &Uses) {
  for (Value *Step : drop_begin(make_first_range(Uses.Pointers)))
    if (!isa<GetElementPtrInst, BitCastInst>(Step) &&
        !isCastToParamSpace(*Step))
      return cast<Instruction>(Step);
  for (const Access &Each : Uses.Accesses)
    if (Each.Kind != Access::Read ||
        !isa<LoadInst, MemTransferInst>(Each.instruction()))
      return &Each.instruction();
  return nullptr;
}

/// The back end takes these attributes to mean grid_constant.
static bool isDeclaredReadOnly(const Argument &Param) {
  return Param.onlyReadsMemory() && Param.hasNoCaptureAttr();
}

Instruction *reasonToCopy(const Argument &Param, const PointerUses &Uses,
                          const GpuTarget &Target) {
  assert(isPlainByval(Param) && isKernel(*Param.getParent()) &&
         "not a kernel's byval parameter");
  if (!canAddressParams(Target))
    return useOfAddress(Uses);
  if (isGridConstant(Param))
    return nullptr;
  auto IsCertain = [](const Access &Each) {
    return Each.Kind == Access::Write || Each.NeedsOriginal;
  };
  if (isDeclaredReadOnly(Param) && !Uses.Conversion &&
      none_of(Uses.Accesses, IsCertain))
    return nullptr;
  return Uses.obstacleToMoving();
}

bool bypassParamCasts(Function &F, const PointerUses &Uses) {
  PointerRebuilder Generic(F, NVPTXAS::ADDRESS_SPACE_GENERIC);
  bool Changed = false;
  for (const Access &Each : Uses.Accesses)
    if (Each.Operand->get()->getType()->getPointerAddressSpace() ==
            NVPTXAS::ADDRESS_SPACE_PARAM &&
        is_contained(addressesOf(Each.instruction()), Each.Operand)) {
      Generic.rebuild(*Each.Operand);
      Changed = true;
    }
  Generic.finish();
  return Changed;
}

void copyToLocal(Argument &Param, const PointerUses &Uses) {
  // A cast to the parameter space would be wrong on a local address.
  bypassParamCasts(*Param.getParent(), Uses);
  copyByvalToStack(Param);
}

/// The uses that the back end does not rewrite. They would get the parameter's
/// offset instead of its address.
static SmallVector<Use *> overlookedUses(Argument &Param) {
  UseWalk Walk = walkUses(&Param, [](const Use &Operand) {
    return derivesPointer(Operand) &&
           isUsedBy<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(
               Operand);
  });
  erase_if(Walk.Uses, [](const Use *Operand) {
    return isUsedBy<LoadInst, StoreInst, CallBase, PtrToIntInst,
                    AddrSpaceCastInst>(*Operand);
  });
  return Walk.Uses;
}

bool keepInPlace(Argument &Param, PointerWalker &Walker,
                 const GpuTarget &Target) {
  PointerUses Uses = Walker.usesOf(Param);
  if (!canAddressParams(Target) || !useOfAddress(Uses))
    return false;
  bool NeedsAttribute = !isGridConstant(Param);
  if (NeedsAttribute) {
    Param.addAttr(Attribute::get(Param.getContext(), "nvvm.grid_constant"));
    for (const Access &Each : Uses.Accesses)
      pinCallees(Walker, Each);
  }
  SmallVector<Use *> Overlooked = overlookedUses(Param);
  for (Use *Operand : Overlooked) {
    IRBuilder<> Builder(cast<Instruction>(Operand->getUser()));
    Operand->set(hideOrigin(Builder, **Operand));
  }
  return NeedsAttribute || !Overlooked.empty();
}

} // namespace nvptxopt
