// The back end aligns the aggregate parameters of an internal function to 16
// bytes unless its address is taken, and asks again for each call. If it
// deletes the last use of the address in between, the call no longer fits the
// function. A table that is never printed keeps such addresses taken to the
// end.

#include "passes/workarounds/codegen/PrinterFaults.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

void keepAddressesTaken(Module &M) {
  SmallVector<Constant *> Taken;
  // The back end does not count a place in llvm.used either.
  for (Function &F : M)
    if (F.hasLocalLinkage() && F.hasAddressTaken(nullptr, false, true, true))
      Taken.push_back(&F);
  if (Taken.empty())
    return;
  Constant *Addresses = ConstantStruct::getAnon(Taken);
  auto *Table = new GlobalVariable(
      M, Addresses->getType(), /*isConstant=*/true,
      GlobalValue::InternalLinkage, Addresses, "taken", nullptr,
      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  Table->setSection("llvm.metadata");
}

} // namespace nvptxopt
