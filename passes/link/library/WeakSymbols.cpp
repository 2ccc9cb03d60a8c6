#include "passes/link/library/WeakSymbols.h"
#include "passes/nvvm/DriverSymbols.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

/// The launch supplies dynamic shared memory, and the driver some functions.
static bool isUnresolved(const GlobalValue &Symbol) {
  return Symbol.hasExternalWeakLinkage() && !Symbol.use_empty() &&
         Symbol.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED &&
         !isSuppliedByDriver(Symbol.getName());
}

static void nullify(GlobalValue &Symbol) {
  // Null in one address space need not convert to null in another.
  for (User *U : SmallVector<User *>(Symbol.users()))
    if (isa<AddrSpaceCastOperator>(U))
      U->replaceAllUsesWith(Constant::getNullValue(U->getType()));
  Symbol.replaceAllUsesWith(Constant::getNullValue(Symbol.getType()));
  Symbol.eraseFromParent();
}

bool nullifyWeakReferences(Module &M, const PassContext &Context) {
  SmallVector<GlobalValue *> Unresolved;
  for (GlobalValue &Symbol : M.global_values())
    if (isUnresolved(Symbol))
      Unresolved.push_back(&Symbol);
  for (GlobalValue *Symbol : Unresolved) {
    Context.remark(*Symbol, "nothing defines weak " + describe(*Symbol) +
                                ", so its address is null");
    nullify(*Symbol);
  }
  return !Unresolved.empty();
}

bool adoptExternalCopies(Module &M, const PassContext &Context) {
  bool Changed = false;
  for (GlobalObject &Symbol : M.global_objects()) {
    auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
    if (!Symbol.hasAvailableExternallyLinkage() || Symbol.use_empty() ||
        (Variable && !Variable->isConstant()))
      continue;
    Context.remark(Symbol, "nothing else defines " + describe(Symbol) +
                               ", so the module's copy is used");
    Symbol.setLinkage(GlobalValue::InternalLinkage);
    Changed = true;
  }
  return Changed;
}

bool prepareForDeviceLink(Module &M) {
  bool Changed = false;
  for (GlobalObject &Symbol : M.global_objects()) {
    if (Symbol.use_empty())
      continue;
    if (Symbol.hasExternalWeakLinkage() &&
        Symbol.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED) {
      Symbol.setLinkage(GlobalValue::ExternalLinkage);
      Changed = true;
    } else if (Symbol.hasAvailableExternallyLinkage()) {
      auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
      bool IsState = Variable && !Variable->isConstant();
      if (IsState)
        Variable->setInitializer(nullptr);
      Symbol.setLinkage(IsState ? GlobalValue::ExternalLinkage
                                : GlobalValue::LinkOnceODRLinkage);
      Changed = true;
    }
  }
  return Changed;
}

} // namespace nvptxopt
