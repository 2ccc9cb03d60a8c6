// The back end turns an atomicrmw into a relaxed, device-wide `atom`, whatever
// ordering and scope it asks for. Below sm_70 it also loses the ordering of
// cmpxchg, and it aborts on scopes and orderings that the GPU lacks. This pass
// moves each scope to the nearest that the GPU has and that includes it, and
// spells orderings as fences where the back end would drop them:
//
//   atomicrmw add ptr %p, i32 1 seq_cst
// becomes
//   fence seq_cst
//   call i32 @llvm.nvvm.atomic.add.gen.i.sys(ptr %p, i32 1)
//   fence acquire

#include "passes/analysis/Atomics.h"
#include "passes/support/PassContext.h"
#include "passes/workarounds/ScopedUpdate.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

static StringRef scopeOf(const Instruction &Atomic) {
  return *Atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&Atomic));
}

/// Frontends that also serve AMD or SPIR-V use those targets' names. The empty
/// name is the whole system, which is right for any unknown scope.
static StringRef supportedScope(StringRef Name, const GpuTarget &Target) {
  Name.consume_back("-one-as");
  return StringSwitch<StringRef>(Name)
      .Cases({"singlethread", "warp", "wavefront", "subgroup"}, "block")
      .Cases({"block", "cta", "workgroup"}, "block")
      .Case("cluster", Target.supports(90, 78) ? "cluster" : "device")
      .Cases({"device", "gpu", "agent"}, "device")
      .Default("");
}

static AtomicOrdering orderingOf(const Instruction &Access) {
  if (const auto *Load = dyn_cast<LoadInst>(&Access))
    return Load->getOrdering();
  if (const auto *Store = dyn_cast<StoreInst>(&Access))
    return Store->getOrdering();
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&Access))
    return Update->getOrdering();
  return cast<AtomicCmpXchgInst>(Access).getMergedOrdering();
}

static void makeRelaxed(Instruction &Access) {
  constexpr AtomicOrdering Relaxed = AtomicOrdering::Monotonic;
  if (auto *Load = dyn_cast<LoadInst>(&Access)) {
    Load->setOrdering(Relaxed);
  } else if (auto *Store = dyn_cast<StoreInst>(&Access)) {
    Store->setOrdering(Relaxed);
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&Access)) {
    Update->setOrdering(Relaxed);
  } else {
    cast<AtomicCmpXchgInst>(Access).setSuccessOrdering(Relaxed);
    cast<AtomicCmpXchgInst>(Access).setFailureOrdering(Relaxed);
  }
}

static bool backEndKeepsOrdering(const Instruction &Access,
                                 const GpuTarget &Target) {
  if (isa<AtomicRMWInst>(Access) || Target.sm() < 70)
    return false;
  // A 128-bit load or store becomes an `atom`, and aborts on seq_cst.
  return isa<AtomicCmpXchgInst>(Access) ||
         Access.getDataLayout().getTypeSizeInBits(getLoadStoreType(&Access)) <=
             64;
}

/// PTX's memory model makes a release of a fence and a later relaxed write, and
/// an acquire of a relaxed read and a later fence.
static void replaceOrderingByFences(Instruction &Access) {
  AtomicOrdering Ordering = orderingOf(Access);
  SyncScope::ID Scope = *getAtomicSyncScopeID(&Access);
  IRBuilder<> Builder(&Access);
  if (Ordering == AtomicOrdering::SequentiallyConsistent)
    Builder.CreateFence(Ordering, Scope);
  else if (isReleaseOrStronger(Ordering))
    Builder.CreateFence(AtomicOrdering::Release, Scope);
  Builder.SetInsertPoint(Access.getParent(), std::next(Access.getIterator()));
  Builder.SetCurrentDebugLocation(Access.getDebugLoc());
  if (isAcquireOrStronger(Ordering) && !isa<StoreInst>(Access))
    Builder.CreateFence(AtomicOrdering::Acquire, Scope);
  makeRelaxed(Access);
}

static bool lowerOrdering(Instruction &Access, const PassContext &Context) {
  if (!isStrongerThanMonotonic(orderingOf(Access)) ||
      backEndKeepsOrdering(Access, Context.target()))
    return false;
  Context.remark(Access, "added fences for its ordering");
  replaceOrderingByFences(Access);
  return true;
}

static bool lowerScope(Instruction &Atomic, const PassContext &Context) {
  StringRef Scope = supportedScope(scopeOf(Atomic), Context.target());
  if (Scope == scopeOf(Atomic))
    return false;
  Context.remark(Atomic, "the GPU has no scope '" + scopeOf(Atomic) +
                             "'; using '" + (Scope.empty() ? "system" : Scope) +
                             "'");
  setAtomicSyncScopeID(&Atomic,
                       Atomic.getContext().getOrInsertSyncScopeID(Scope));
  return true;
}

/// The back end cannot split an atomic vector, so it moves as an integer.
static bool lowerVectorAccess(Instruction &Access) {
  if (!isa<LoadInst, StoreInst>(Access))
    return false;
  Type *Vector = getLoadStoreType(&Access);
  if (!isa<FixedVectorType>(Vector))
    return false;
  const DataLayout &Layout = Access.getDataLayout();
  IRBuilder<> Builder(&Access);
  Type *Integer = Builder.getIntNTy(Layout.getTypeSizeInBits(Vector));
  Type *Lanes =
      Vector->isPtrOrPtrVectorTy() ? Layout.getIntPtrType(Vector) : Vector;
  if (isa<StoreInst>(Access)) {
    Value *Stored = Builder.CreateBitOrPointerCast(Access.getOperand(0), Lanes);
    Access.setOperand(0, Builder.CreateBitCast(Stored, Integer));
    return true;
  }
  auto &Load = cast<LoadInst>(Access);
  LoadInst *Bits = Builder.CreateAlignedLoad(
      Integer, Load.getPointerOperand(), Load.getAlign(), Load.isVolatile());
  Bits->setAtomic(Load.getOrdering(), Load.getSyncScopeID());
  Bits->copyMetadata(Load, LLVMContext::MD_noalias_addrspace);
  Load.replaceAllUsesWith(Builder.CreateBitOrPointerCast(
      Builder.CreateBitCast(Bits, Lanes), Vector));
  Load.eraseFromParent();
  return true;
}

/// Before sm_60, atom has no scopes and is device-wide.
static void checkSystemScope(const Instruction &Access,
                             const PassContext &Context) {
  if (Context.target().sm() < 60 &&
      isa<AtomicRMWInst, AtomicCmpXchgInst>(Access) &&
      scopeOf(Access).empty() && mayBeGlobal(*Access.getOperand(0)))
    Context.error(Access,
                  "an atomic update at system scope needs sm_60 or newer, but "
                  "the target is " +
                      Context.target().Cpu +
                      "; choose another with -mcpu, give the update "
                      "syncscope(\"device\"), or pass --atomics=cuda");
}

static bool lowerUpdate(AtomicRMWInst &Update, const GpuTarget &Target) {
  if (Target.sm() < 60 || !mayBeGlobal(*Update.getPointerOperand()))
    return false;
  StringRef Scope = scopeOf(Update);
  return Scope.empty() ? keepSystemScope(Update, Target)
                       : Scope == "block" && keepBlockScope(Update);
}

static bool lower(Instruction &Atomic, const PassContext &Context) {
  // One thread always sees its own accesses in order.
  bool IsSingleThread = scopeOf(Atomic) == "singlethread";
  if (IsSingleThread && isa<FenceInst>(Atomic)) {
    Atomic.eraseFromParent();
    return true;
  }
  if (IsSingleThread && isStrongerThanMonotonic(orderingOf(Atomic)))
    makeRelaxed(Atomic);
  bool Changed = lowerScope(Atomic, Context);
  if (isa<FenceInst>(Atomic))
    return Changed;
  checkSystemScope(Atomic, Context);
  Changed |= lowerOrdering(Atomic, Context);
  auto *Update = dyn_cast<AtomicRMWInst>(&Atomic);
  Changed |= Update ? lowerUpdate(*Update, Context.target())
                    : lowerVectorAccess(Atomic);
  return Changed;
}

bool lowerAtomics(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "atomic-orderings"))
    return false;
  bool Changed = false;
  for (Instruction *Atomic : atomicsOf(M))
    if (!isScopedAtomic(*Atomic))
      Changed |= lower(*Atomic, Context);
  return Changed;
}

} // namespace nvptxopt
