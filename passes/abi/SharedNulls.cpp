// Offset 0 is a usable address in shared memory, and often the first
// variable's. A null shared pointer is the cast of a generic null, whose value
// is known only at run time. Which of the two a frontend meant cannot be told.

#include "passes/support/PassContext.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

static bool isSharedOffsetZero(const Value *V) {
  return isa<ConstantPointerNull>(V) &&
         V->getType()->getPointerAddressSpace() ==
             NVPTXAS::ADDRESS_SPACE_SHARED;
}

static void warnOfFirstComparison(const Function &F, PassContext &Context) {
  for (const Instruction &I : instructions(F))
    if (isa<ICmpInst>(I) && any_of(I.operand_values(), isSharedOffsetZero))
      return Context.warning(
          I,
          "a shared pointer is compared with plain null, which is the usable "
          "offset 0; to test for no object, compare with 'addrspacecast (ptr "
          "null to ptr addrspace(3))'");
}

bool checkSharedNulls(Module &M, PassContext &Context) {
  for (const Function &F : M)
    warnOfFirstComparison(F, Context);
  return false;
}

} // namespace nvptxopt
