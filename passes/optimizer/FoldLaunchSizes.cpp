// A kernel that requires a size of block knows blockDim, and one that has a
// limit knows a range for it and for threadIdx. LLVM uses only the product of
// the three extents, and only before inlining, when most reads are still inside
// wrappers.

#include "passes/nvvm/KernelBounds.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

constexpr Intrinsic::ID ThreadIndex[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                         Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                         Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Intrinsic::ID BlockSize[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr uint64_t MostThreads = 1024;

/// Narrows `Read` to the values from `Low` to `High`, both included.
static bool limit(IntrinsicInst &Read, uint64_t Low, uint64_t High) {
  if (Low == High) {
    Read.replaceAllUsesWith(ConstantInt::get(Read.getType(), Low));
    Read.eraseFromParent();
    return true;
  }
  ConstantRange Known = Read.getRange().value_or(ConstantRange::getFull(32));
  ConstantRange Narrower =
      Known.intersectWith({APInt(32, Low), APInt(32, High + 1)});
  if (Narrower == Known || Narrower.isEmptySet())
    return false;
  Read.addRangeRetAttr(Narrower);
  return true;
}

/// A caller may have been launched with any size.
static bool isCalled(const Function &Kernel) {
  return any_of(Kernel.uses(), [](const Use &Reference) {
    const auto *Call = dyn_cast<CallBase>(Reference.getUser());
    return Call && Call->isCallee(&Reference);
  });
}

PreservedAnalyses foldLaunchSizes(Function &F, FunctionAnalysisManager &) {
  if (!isKernel(F))
    return PreservedAnalyses::all();
  Extents Required = boundOf(F, RequiredThreads);
  // Only the product of a limit binds: 256,1,1 allows a block of 16 by 16.
  uint64_t Threads =
      volumeOf(Required.empty() ? boundOf(F, MaxThreads) : Required);
  if (!Threads || Threads > MostThreads || isCalled(F))
    return PreservedAnalyses::all();
  bool IsExact = !Required.empty(), Changed = false;
  Required.resize(3, 1);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Read = dyn_cast<IntrinsicInst>(&I);
    Intrinsic::ID Id = Read ? Read->getIntrinsicID() : Intrinsic::not_intrinsic;
    for (unsigned Axis = 0; Read && Axis < 3; ++Axis) {
      uint64_t Most = IsExact ? Required[Axis] : Threads;
      if (Id == ThreadIndex[Axis])
        Changed |= limit(*Read, 0, Most - 1);
      else if (Id == BlockSize[Axis])
        Changed |= limit(*Read, IsExact ? Most : 1, Most);
    }
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

} // namespace nvptxopt
