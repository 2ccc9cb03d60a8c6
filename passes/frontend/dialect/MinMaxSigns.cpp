// clang has one intrinsic for both signs of atomicMin_block and its kin, and
// the back end takes it for signed. Only the wrapper around the call tells the
// two apart. The types of the kernel's parameters do not, because programs cast
// the address, and alias metadata is the same for both signs.

#include "passes/frontend/dialect/MinMaxSigns.h"
#include "passes/frontend/dialect/CudaWrappers.h"
#include "passes/nvvm/Marks.h"
#include "passes/support/PassContext.h"
#include "passes/utils/Calls.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

static bool isScopedMin(const Function &F) {
  return is_contained({Intrinsic::nvvm_atomic_min_gen_i_cta,
                       Intrinsic::nvvm_atomic_min_gen_i_sys},
                      F.getIntrinsicID());
}

static bool isScopedMax(const Function &F) {
  return is_contained({Intrinsic::nvvm_atomic_max_gen_i_cta,
                       Intrinsic::nvvm_atomic_max_gen_i_sys},
                      F.getIntrinsicID());
}

static void restoreSign(CallBase &Call, const CudaWrapper &Wrapper,
                        PassContext &Context) {
  using Op = AtomicRMWInst;
  bool IsMin = isScopedMin(*Call.getCalledFunction());
  Op::BinOp Operation = Wrapper.IsUnsigned ? (IsMin ? Op::UMin : Op::UMax)
                                           : (IsMin ? Op::Min : Op::Max);
  Context.remark(Call, Twine("compares ") +
                           (Wrapper.IsUnsigned ? "without" : "with") +
                           " sign, as its CUDA wrapper does");
  IRBuilder<> Builder(&Call);
  replaceWith(Builder, Call,
              Builder.CreateAtomicRMW(
                  Operation, Call.getOperand(0), Call.getOperand(1), {},
                  AtomicOrdering::Monotonic,
                  Call.getContext().getOrInsertSyncScopeID(Wrapper.Scope)));
}

bool restoreMinMaxSigns(Module &M, Producer By, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "unsigned-scoped-min-max"))
    return false;
  bool Changed = false;
  for (Function &F : M) {
    if (!isScopedMin(F) && !isScopedMax(F))
      continue;
    SmallPtrSet<const Function *, 4> Reported;
    for (CallBase *Call : directCallsTo(F)) {
      if (Call->hasFnAttr(mark::SignedAtomic))
        continue;
      if (std::optional<CudaWrapper> Wrapper = enclosingWrapper(*Call)) {
        restoreSign(*Call, *Wrapper, Context);
        Changed = true;
      } else if (By == Producer::ClangCuda &&
                 Reported.insert(Call->getFunction()).second) {
        Context.error(
            *Call,
            Twine("this IR does not tell whether the _block or _system form "
                  "of ") +
                (isScopedMin(F) ? "atomicMin" : "atomicMax") +
                " is signed, because clang writes both signs alike; call it by "
                "that name, and " +
                HowToKeepWrappers + ", or add the line `!" +
                mark::ExactAtomics + " = !{}` to the IR if all are signed");
      }
    }
  }
  return Changed;
}

} // namespace nvptxopt
