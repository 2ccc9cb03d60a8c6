#include "passes/nvvm/SharedVariables.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace nvptxopt {

SharedStart sharedStartOf(const GlobalVariable &Variable) {
  SharedStart Start = SharedStart::Anything;
  if (Variable.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED ||
      !Variable.hasInitializer() ||
      Variable.getDataLayout()
          .getTypeAllocSize(Variable.getValueType())
          .isZero())
    return Start;
  SmallSetVector<const Constant *, 8> Parts;
  Parts.insert(Variable.getInitializer());
  for (unsigned Index = 0; Index < Parts.size(); ++Index) {
    const Constant *Part = Parts[Index];
    if (isa<ConstantAggregate>(Part))
      for (const Value *Field : Part->operands())
        Parts.insert(cast<Constant>(Field));
    else if (Part->isNullValue())
      Start = SharedStart::Zero;
    else if (!isa<UndefValue>(Part))
      return SharedStart::Data;
  }
  return Start;
}

void forgetInitialValue(GlobalVariable &Variable) {
  Variable.setInitializer(UndefValue::get(Variable.getValueType()));
  if (Variable.hasCommonLinkage())
    Variable.setLinkage(GlobalValue::WeakAnyLinkage);
}

} // namespace nvptxopt
