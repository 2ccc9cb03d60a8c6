// A kernel's parameters lie in the constant bank, which all threads share and
// none can write. A byval parameter that may be written, or whose address may
// escape, therefore needs a copy for each thread. The back end makes one too,
// but misses atomics and comparisons, copies for callees that only read, and
// takes pointers loaded from a written parameter to be global.
//
//   define ptx_kernel void @k(ptr byval(%S) %written, ptr byval(%S) %read) {
//
//   define ptx_kernel void @k(ptr byval(%S) %written,                ; after
//                             ptr byval(%S) "nvvm.grid_constant" %read) {
//     %copy = alloca %S                    ; takes over the uses of %written
//     call void @llvm.memcpy(ptr %copy, ptr %written, i64 16, i1 false)
//
// The pass classifies each parameter's uses, in callees too. The first use that
// needs a copy is named in a remark. If there is none, the parameter is marked
// so that the back end reads it in place.

#include "passes/memory/ParamAccess.h"
#include "passes/nvvm/Kernels.h"
#include "passes/support/PassContext.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace nvptxopt {

static bool placeParam(Argument &Param, PointerWalker &Walker,
                       PassContext &Context) {
  PointerUses Uses = Walker.usesOf(Param);
  if (Instruction *Reason = reasonToCopy(Param, Uses, Context.target())) {
    if (Context.remarksEnabled())
      Context.missed(*Reason, describe(Param) +
                                  " is copied to local memory because of " +
                                  describe(*Reason));
    copyToLocal(Param, Uses);
    return true;
  }
  Context.remark(Param, describe(Param) + " is read in place");
  return keepInPlace(Param, Walker, Context.target());
}

/// A device function may write its byval parameter, but the back end can turn a
/// volatile or atomic load of one into an ld.param that PTX does not have.
static bool copyIfReadSpecially(Argument &Param, PointerWalker &Walker,
                                PassContext &Context) {
  PointerUses Uses = Walker.usesOf(Param);
  for (const Access &Each : Uses.Accesses)
    if (Instruction &Read = Each.instruction();
        Each.Kind == Access::Read && (Read.isVolatile() || Read.isAtomic())) {
      Context.missed(Read, describe(Param) +
                               " is copied to local memory because of "
                               "a volatile or atomic load");
      copyToLocal(Param, Uses);
      return true;
    }
  return false;
}

static bool isStrayParamCast(Instruction &I) {
  if (!isCastToParamSpace(I) || I.use_empty())
    return false;
  auto *Param = dyn_cast<Argument>(getUnderlyingObject(&I, /*MaxLookup=*/32));
  return !Param || !Param->hasByValAttr() || !isKernel(*Param->getParent());
}

/// A parameter's address that came through memory or a call may be that of its
/// copy by now. A generic access is right for both.
static bool bypassStrayParamCasts(Function &F, PointerWalker &Walker,
                                  PassContext &Context) {
  SmallVector<WeakVH> Casts(
      make_pointer_range(make_filter_range(instructions(F), isStrayParamCast)));
  bool Changed = false;
  for (Value *Cast : Casts)
    if (Cast)
      Changed |= bypassParamCasts(F, Walker.usesOf(*Cast));
  for (Value *Cast : Casts)
    if (Cast)
      Context.error(
          *Cast, "this pointer may be to a parameter's local copy, so its cast "
                 "to parameter space can only be loaded from; keep it generic");
  return Changed;
}

/// LLVM's optimiser takes parameter space for read-only, and would drop a write
/// to a parameter that is then read through such a cast.
static bool bypassAllParamCasts(Module &M, PointerWalker &Walker) {
  bool Changed = false;
  for (Function &F : M) {
    SmallVector<WeakVH> Casts(make_pointer_range(
        make_filter_range(instructions(F), isCastToParamSpace)));
    for (Value *Cast : Casts)
      Changed |= Cast && bypassParamCasts(F, Walker.usesOf(*Cast));
  }
  return Changed;
}

bool copyByvalParams(Module &M, PassContext &Context) {
  PointerWalker Walker;
  if (Context.hasParameter("early"))
    return bypassAllParamCasts(M, Walker);
  bool Changed = false;
  for (Function &F : M) {
    for (Argument &Param : F.args())
      if (!F.isDeclaration() && isPlainByval(Param))
        Changed |= isKernel(F) ? placeParam(Param, Walker, Context)
                               : copyIfReadSpecially(Param, Walker, Context);
    Changed |= bypassStrayParamCasts(F, Walker, Context);
  }
  return Changed;
}

} // namespace nvptxopt
