// CUDA's atomicAdd and its kin are relaxed and device-wide, but clang and the
// producers of NVVM IR write them as system-wide, most as seq_cst, counting on
// a back end that ignores both. We honour both, which would wrap each in
// fences. This pass gives them the meaning that their producer had in mind.
//
// clang writes C++'s seq_cst read-modify-writes in just the same way. Wherever
// there is a sign of one of those, the atomic is left as strong as it is.

#include "passes/frontend/InputPasses.h"
#include "passes/nvvm/CudaAtomics.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {
namespace {

enum class Producer { Other, ClangCuda, Nvvm };

/// The parts that atomicrmw and cmpxchg have in common.
struct Update {
  Instruction *At;
  Value *Address, *Operand;
  /// NotAtomic if success and failure are ordered differently.
  AtomicOrdering Ordering;
};

} // namespace

static Producer producerOf(const Module &M) {
  bool ByClang = M.getModuleFlag("wchar_size"), ByOthers = false;
  bool HasLibdevice = false;
  if (const NamedMDNode *Idents = M.getNamedMetadata("llvm.ident"))
    for (const MDNode *Ident : Idents->operands()) {
      StringRef Name = cast<MDString>(Ident->getOperand(0))->getString();
      // Linking libdevice brings that old clang's name into any module.
      bool IsLibdevice = Name.starts_with("clang version 3.8");
      HasLibdevice |= IsLibdevice;
      ByClang |= Name.contains("clang") && !IsLibdevice;
      ByOthers |= !Name.contains("clang") && !Name.contains_insensitive("nvvm");
    }
  if (ByOthers || M.getModuleFlag("openmp") ||
      M.getNamedMetadata("opencl.ocl.version"))
    return Producer::Other;
  if (ByClang)
    return M.getModuleFlag("nvvm-reflect-ftz") ? Producer::ClangCuda
                                               : Producer::Other;
  // libdevice has this mark too.
  return M.getNamedMetadata("nvvmir.version") && !HasLibdevice
             ? Producer::Nvvm
             : Producer::Other;
}

static std::optional<Update> asSystemWideUpdate(Instruction &I) {
  if (getAtomicSyncScopeID(&I) != SyncScope::System)
    return std::nullopt;
  if (auto *Modify = dyn_cast<AtomicRMWInst>(&I))
    return Update{&I, Modify->getPointerOperand(), Modify->getValOperand(),
                  Modify->getOrdering()};
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  if (!Swap)
    return std::nullopt;
  bool Uniform = Swap->getSuccessOrdering() == Swap->getFailureOrdering();
  return Update{&I, Swap->getPointerOperand(), Swap->getNewValOperand(),
                Uniform ? Swap->getSuccessOrdering()
                        : AtomicOrdering::NotAtomic};
}

/// Whether one of CUDA's atomic functions gives exactly this. None subtracts:
/// atomicSub adds the negated operand.
static bool hasBuiltinForm(const Update &U) {
  Type *T = U.Operand->getType();
  bool IsWord = T->isIntegerTy(32) || T->isIntegerTy(64);
  if (U.Ordering != AtomicOrdering::SequentiallyConsistent ||
      U.At->isVolatile())
    return false;
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(U.At))
    return !Swap->isWeak() && (IsWord || T->isIntegerTy(16));
  using Op = AtomicRMWInst;
  Op::BinOp Operation = cast<Op>(U.At)->getOperation();
  if (Operation == Op::FAdd)
    return T->isFloatTy() || T->isDoubleTy();
  return IsWord &&
         is_contained({Op::Xchg, Op::Add, Op::And, Op::Or, Op::Xor, Op::Min,
                       Op::Max, Op::UMin, Op::UMax, Op::UIncWrap, Op::UDecWrap},
                      Operation);
}

static const LoadInst *asLoadOfVariable(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  return Load && isa<AllocaInst>(Load->getPointerOperand()) ? Load : nullptr;
}

/// For __atomic_* and __c11_atomic_*, unoptimised clang works out the address,
/// and then passes the operand through a stack slot of its own.
static bool passesThroughTemporary(const Update &U, const Value &Slot) {
  const Instruction *Before = U.At->getPrevNode();
  while (isa_and_present<LoadInst>(Before) && Before != U.Address)
    Before = Before->getPrevNode();
  const auto *Store = dyn_cast_or_null<StoreInst>(Before);
  return Slot.hasNUses(2) && Store && Store->getPointerOperand() == &Slot &&
         !isa<Argument>(Store->getValueOperand());
}

static bool isSuccessUsed(const Instruction &Swap) {
  return any_of(Swap.users(), [](const User *Each) {
    const auto *Field = dyn_cast<ExtractValueInst>(Each);
    return Field && Field->getIndices().front() == 1;
  });
}

/// Whether the code around it is what unoptimised clang writes for C++ only.
static bool isWrittenLikeCpp(const Update &U) {
  const LoadInst *Operand = asLoadOfVariable(U.Operand);
  if (!Operand)
    return false;
  // CUDA's atomicCAS gives the old value and no more.
  if (passesThroughTemporary(U, *Operand->getPointerOperand()) ||
      isSuccessUsed(*U.At))
    return true;
  const auto *Address = dyn_cast<LoadInst>(U.Address);
  if (!Address || Address->getParent() != Operand->getParent())
    return false;
  // An assignment to an _Atomic reads its right side first, and the generic
  // __atomic_exchange reads its operand as bytes of no type.
  return Operand->comesBefore(Address) ||
         (Address->hasMetadata(LLVMContext::MD_tbaa) &&
          !Operand->hasMetadata(LLVMContext::MD_tbaa));
}

namespace {

/// A function's atomics: those that may be CUDA's, and what the others reveal.
class Survey {
public:
  explicit Survey(Function &F) {
    for (Instruction &I : instructions(F))
      if (I.isAtomic())
        add(I);
  }

  ArrayRef<Update> candidates() const { return Candidates; }

  /// Why a candidate may be a true seq_cst operation, or empty.
  StringRef doubtAbout(const Update &U) const {
    if (isWrittenLikeCpp(U))
      return "it comes from an __atomic built-in or an _Atomic";
    if (CppObjects.contains(U.Address->stripPointerCasts()))
      return "its address is also used by C++ atomics";
    if (UsesSeqCst)
      return "the function also has seq_cst loads, stores or fences";
    return "";
  }

private:
  void add(Instruction &I) {
    constexpr AtomicOrdering SeqCst = AtomicOrdering::SequentiallyConsistent;
    if (std::optional<Update> U = asSystemWideUpdate(I)) {
      if (hasBuiltinForm(*U))
        Candidates.push_back(*U);
      else
        CppObjects.insert(U->Address->stripPointerCasts());
    } else if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      UsesSeqCst |= Load->getOrdering() == SeqCst;
      CppObjects.insert(Load->getPointerOperand()->stripPointerCasts());
    } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      UsesSeqCst |= Store->getOrdering() == SeqCst;
      CppObjects.insert(Store->getPointerOperand()->stripPointerCasts());
    } else if (const auto *Fence = dyn_cast<FenceInst>(&I)) {
      UsesSeqCst |= Fence->getOrdering() == SeqCst;
    }
  }

  SmallVector<Update> Candidates;
  SmallPtrSet<const Value *, 8> CppObjects;
  bool UsesSeqCst = false;
};

} // namespace

static void relax(Instruction &Atomic, PassContext &Context) {
  Context.remark(Atomic, "relaxed and device-wide, as CUDA's atomics are");
  makeRelaxedDeviceWide(Atomic);
}

static bool relaxClangAtomics(Function &F, PassContext &Context) {
  Survey Atomics(F);
  for (const Update &U : Atomics.candidates()) {
    StringRef Doubt = Atomics.doubtAbout(U);
    if (Doubt.empty()) {
      relax(*U.At, Context);
      continue;
    }
    Context.missed(*U.At, "stays seq_cst: " + Doubt);
    // Optimisation erases the signs, and the output may be compiled again.
    declareExactAtomics(*F.getParent());
  }
  return !Atomics.candidates().empty();
}

/// libNVVM ignores ordering, and its default scope is the device.
static bool relaxNvvmAtomics(Function &F, PassContext &Context) {
  bool Changed = false;
  for (Instruction &I : instructions(F))
    if (std::optional<Update> U = asSystemWideUpdate(I))
      if (U->Ordering == AtomicOrdering::Monotonic ||
          U->Ordering == AtomicOrdering::SequentiallyConsistent) {
        relax(I, Context);
        Changed = true;
      }
  return Changed;
}

bool relaxCudaAtomics(Module &M, PassContext &Context) {
  Producer By = hasExactAtomics(M) ? Producer::Other : producerOf(M);
  if (By == Producer::Other)
    return false;
  bool Changed = false;
  for (Function &F : M)
    Changed |= By == Producer::Nvvm ? relaxNvvmAtomics(F, Context)
                                    : relaxClangAtomics(F, Context);
  return Changed;
}

} // namespace nvptxopt
