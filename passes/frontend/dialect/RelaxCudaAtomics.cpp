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
#include "passes/frontend/dialect/Producer.h"
#include "passes/nvvm/CudaAtomics.h"
#include "passes/utils/Calls.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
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

/// clang has one intrinsic for both signs of a scoped minimum or maximum, and
/// the back end takes it for signed. This returns the unsigned operation.
static std::optional<AtomicRMWInst::BinOp> unsignedForm(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::nvvm_atomic_min_gen_i_cta:
  case Intrinsic::nvvm_atomic_min_gen_i_sys:
    return AtomicRMWInst::UMin;
  case Intrinsic::nvvm_atomic_max_gen_i_cta:
  case Intrinsic::nvvm_atomic_max_gen_i_sys:
    return AtomicRMWInst::UMax;
  default:
    return std::nullopt;
  }
}

static bool restoreSign(Instruction &Call, AtomicRMWInst::BinOp Operation,
                        PassContext &Context) {
  std::optional<CudaWrapper> Wrapper = enclosingWrapper(Call);
  if (!Wrapper || !Wrapper->IsUnsigned)
    return false;
  Context.remark(Call, "compares without sign, as its CUDA wrapper does");
  IRBuilder<> Builder(&Call);
  replaceWith(Builder, Call,
              Builder.CreateAtomicRMW(
                  Operation, Call.getOperand(0), Call.getOperand(1), {},
                  AtomicOrdering::Monotonic,
                  Call.getContext().getOrInsertSyncScopeID(Wrapper->Scope)));
  return true;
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

/// Warns once about each kind of atomic that a lost wrapper would explain.
static void warnOfLostWrappers(Module &M, PassContext &Context) {
  constexpr StringLiteral Remedy =
      "compile with -gline-tables-only, or with -O2 -Xclang "
      "-disable-llvm-passes";
  const Instruction *Strong = nullptr, *Signed = nullptr;
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      const Instruction *&First = unsignedForm(I) ? Signed : Strong;
      if (First || (!unsignedForm(I) && !hasFormOfWrapper(I)) ||
          enclosingWrapper(I))
        continue;
      if (!mayHaveLostWrapper(I))
        break; // The same holds for the whole function.
      First = &I;
    }
  if (Strong)
    Context.warning(*Strong,
                    "atomics stay seq_cst and system-wide, which is slow, "
                    "because this IR no longer tells CUDA's atomicAdd and its "
                    "kin from C++'s; " +
                        Remedy +
                        ", or pass --atomics=cuda if "
                        "all are CUDA's");
  if (Signed)
    Context.warning(*Signed,
                    "this IR no longer tells whether the _block and _system "
                    "forms of atomicMin and atomicMax were unsigned, and they "
                    "compare as signed; " +
                        Remedy);
}

bool relaxCudaAtomics(Module &M, PassContext &Context) {
  if (hasExactAtomics(M))
    return false;
  Producer By = producerOf(M);
  // libNVVM ignores ordering, and its default scope is the device.
  bool AllAreCuda = By == Producer::Nvvm || Context.options().AssumeCudaAtomics;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (auto Operation = unsignedForm(I))
        Changed |= restoreSign(I, *Operation, Context);
      else if (hasDefaultOrdering(I))
        Changed |= relax(I, AllAreCuda, Context);
    }
  if (By == Producer::ClangCuda)
    warnOfLostWrappers(M, Context);
  // Libraries are about to be mixed in, and the output may be compiled again.
  if (By == Producer::Nvvm)
    declareExactAtomics(M);
  return Changed || By == Producer::Nvvm;
}

} // namespace nvptxopt
