// CUDA's atomicAdd and its kin are relaxed and device-wide, but clang and the
// producers of NVVM IR write them as system-wide, most as seq_cst, counting on
// a back end that ignores both. We honour both, which would wrap each in
// fences. This pass restores the meaning that the producer had in mind:
//
//   atomicrmw add ptr %p, i32 1 seq_cst
// becomes
//   atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
//
// clang writes C++'s seq_cst operations in just the same way, so it takes
// proof: the atomic stands in one of CUDA's wrappers, or the module is NVVM IR,
// or the user says so with --atomics=cuda.

#include "passes/frontend/InputPasses.h"
#include "passes/frontend/dialect/CudaWrappers.h"
#include "passes/frontend/dialect/MinMaxSigns.h"
#include "passes/frontend/dialect/Producer.h"
#include "passes/nvvm/CudaAtomics.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// Returns the one ordering of an atomicrmw or cmpxchg that names no scope.
static std::optional<AtomicOrdering> unscopedOrdering(const Instruction &I) {
  if (getAtomicSyncScopeID(&I) != SyncScope::System)
    return std::nullopt;
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return Update->getOrdering();
  const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  if (!Swap || Swap->getSuccessOrdering() != Swap->getFailureOrdering())
    return std::nullopt;
  return Swap->getSuccessOrdering();
}

/// Whoever writes a scope, an acquire or a release has thought about it.
static bool hasDefaultOrdering(const Instruction &I) {
  std::optional<AtomicOrdering> Ordering = unscopedOrdering(I);
  return Ordering == AtomicOrdering::Monotonic ||
         Ordering == AtomicOrdering::SequentiallyConsistent;
}

/// Whether one of clang's wrappers gives exactly this. None subtracts, because
/// atomicSub adds the negated operand.
static bool hasFormOfWrapper(const Instruction &I) {
  if (unscopedOrdering(I) != AtomicOrdering::SequentiallyConsistent ||
      I.isVolatile())
    return false;
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return !Swap->isWeak();
  using Op = AtomicRMWInst;
  return I.getType()->getScalarSizeInBits() >= 32 &&
         is_contained({Op::Xchg, Op::Add, Op::FAdd, Op::And, Op::Or, Op::Xor,
                       Op::Min, Op::Max, Op::UMin, Op::UMax, Op::UIncWrap,
                       Op::UDecWrap},
                      cast<Op>(I).getOperation());
}

static bool relax(Instruction &Atomic, bool AllAreCuda, PassContext &Context) {
  std::optional<CudaWrapper> Wrapper = enclosingWrapper(Atomic);
  if (!Wrapper && !AllAreCuda)
    return false;
  StringRef Scope = Wrapper ? Wrapper->Scope : "device";
  if (Scope.empty() && unscopedOrdering(Atomic) == AtomicOrdering::Monotonic)
    return false;
  Context.remark(Atomic, Scope == "device"
                             ? "relaxed and device-wide, as CUDA's atomics are"
                             : "relaxed, as CUDA's atomics are");
  makeRelaxed(Atomic, Scope);
  return true;
}

/// Warns of the first atomic that a lost wrapper would explain.
static void warnOfLostWrappers(Module &M, PassContext &Context) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      if (!hasFormOfWrapper(I) || enclosingWrapper(I))
        continue;
      if (!mayHaveLostWrapper(I))
        break; // The same holds for the whole function.
      Context.warning(I, "atomics stay seq_cst and system-wide, which is slow, "
                         "because this IR no longer tells CUDA's atomicAdd and "
                         "its kin from C++'s; " +
                             Twine(HowToKeepWrappers) +
                             ", or pass --atomics=cuda if all are CUDA's");
      return;
    }
}

bool relaxCudaAtomics(Module &M, PassContext &Context) {
  if (hasExactAtomics(M))
    return false;
  Producer By = producerOf(M);
  // libNVVM ignores ordering, and its default scope is the device.
  bool AllAreCuda = By == Producer::Nvvm || Context.options().AssumeCudaAtomics;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (hasDefaultOrdering(I))
        Changed |= relax(I, AllAreCuda, Context);
  Changed |= restoreMinMaxSigns(M, By, Context);
  if (By == Producer::ClangCuda)
    warnOfLostWrappers(M, Context);
  // Libraries are about to be mixed in, and the output may be compiled again.
  if (By == Producer::Nvvm)
    declareExactAtomics(M);
  return Changed || By == Producer::Nvvm;
}

} // namespace nvptxopt
