// NVIDIA's libNVVM takes IR that LLVM's back end does not: it has intrinsics of
// its own, which llc prints as calls that no assembler accepts, and it fuses
// without being asked. Zig numbers the constant address space 2, on which llc
// aborts. This pass says all three in LLVM's terms.

#include "passes/frontend/InputPasses.h"
#include "passes/frontend/dialect/ConstantSpace.h"
#include "passes/frontend/dialect/NumbaAtomics.h"
#include "passes/frontend/dialect/NumbaCalls.h"
#include "passes/frontend/dialect/NvvmIntrinsics.h"
#include "passes/frontend/dialect/Producer.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

/// libNVVM fuses by default, so its frontends write no `contract` flag.
static bool allowFusion(Module &M, PassContext &Context) {
  if (producerOf(M) != Producer::Nvvm ||
      Context.options().Math.FuseMultiplyAdd == false)
    return false;
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (is_contained(
              {Instruction::FAdd, Instruction::FSub, Instruction::FMul},
              I.getOpcode()) &&
          !I.hasAllowContract()) {
        I.setHasAllowContract(true);
        Changed = true;
      }
  return Changed;
}

bool upgradeNvvmDialect(Module &M, PassContext &Context) {
  bool Changed = upgradeNvvmIntrinsics(M, Context);
  Changed |= lowerNumbaAtomics(M, Context);
  Changed |= dropLibdevicePointerResults(M);
  Changed |= allowFusion(M, Context);
  Changed |= renumberConstantSpace(M, Context);
  return Changed;
}

} // namespace nvptxopt
