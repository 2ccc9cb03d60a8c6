// The back end cannot store an i129, and it stores variadic arguments itself,
// after the last chance to repair that store. It gives a byval argument the
// same place in the buffer, so such a value is passed from memory.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/workarounds/LoneBits.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace nvptxopt {

static bool spillArguments(CallBase &Call, PassContext &Context) {
  bool Changed = false;
  for (Use &Operand :
       drop_begin(Call.args(), Call.getFunctionType()->getNumParams())) {
    Type *Ty = Operand->getType();
    if (!holdsLoneBit(Ty))
      continue;
    unsigned Index = Operand.getOperandNo();
    Context.remark(Call, "argument " + Twine(Index + 1) +
                             " has an odd width, and is passed from memory");
    auto *Slot = new AllocaInst(Ty, 0, "", Call.getFunction()->front().begin());
    IRBuilder<>(&Call).CreateAlignedStore(Operand, Slot, Slot->getAlign());
    Operand.set(Slot);
    LLVMContext &Types = Call.getContext();
    Call.setAttributes(
        Call.getAttributes().removeParamAttributes(Types, Index));
    Call.addParamAttr(Index, Attribute::getWithByValType(Types, Ty));
    Changed = true;
  }
  return Changed;
}

bool spillWideVariadics(Module &M, PassContext &Context) {
  if (!isWorkaroundOn(Context.options(), "wide-variadic-arguments"))
    return false;
  bool Changed = false;
  for (CallBase *Call : realCalls(M))
    Changed |= spillArguments(*Call, Context);
  return Changed;
}

} // namespace nvptxopt
