#include "passes/nvvm/CudaAtomics.h"
#include "passes/nvvm/FlushingAtomics.h"
#include "passes/nvvm/Marks.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

void makeRelaxed(Instruction &Atomic, StringRef Scope) {
  assert((isa<AtomicRMWInst, AtomicCmpXchgInst>(Atomic)) && "not an update");
  allowFlushingDenormals(Atomic);
  setAtomicSyncScopeID(&Atomic,
                       Atomic.getContext().getOrInsertSyncScopeID(Scope));
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic)) {
    Update->setOrdering(AtomicOrdering::Monotonic);
    return;
  }
  auto &Swap = cast<AtomicCmpXchgInst>(Atomic);
  Swap.setSuccessOrdering(AtomicOrdering::Monotonic);
  Swap.setFailureOrdering(AtomicOrdering::Monotonic);
}

bool hasExactAtomics(const Module &M) {
  return M.getNamedMetadata(mark::ExactAtomics);
}

void declareExactAtomics(Module &M) {
  M.getOrInsertNamedMetadata(mark::ExactAtomics);
}

} // namespace nvptxopt
