// The back end packs variadic arguments into a buffer. It aborts on an invoke,
// and places a byval argument by its IR type alone, while clang's va_arg goes
// by the alignment of the source's type, which only the `align` attribute
// tells.

#include "passes/support/PassContext.h"
#include "passes/utils/Interfaces.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace nvptxopt {

/// Gives such an argument a type of the same size that has that alignment.
static bool stateAlignmentInType(CallBase &Call, unsigned Index) {
  Type *Ty = Call.getParamByValType(Index);
  if (!Ty || Ty->isScalableTy())
    return false;
  const DataLayout &Layout = Call.getDataLayout();
  Align Stated = Call.getParamAlign(Index).valueOrOne();
  uint64_t Size = Layout.getTypeAllocSize(Ty);
  // A size that is no multiple of it shows that it is not the type's own.
  if (Stated <= Layout.getABITypeAlign(Ty) || !isAligned(Stated, Size))
    return false;
  Type *Unit =
      FixedVectorType::get(Type::getInt8Ty(Call.getContext()), Stated.value());
  Call.addParamAttr(Index, Attribute::getWithByValType(
                               Call.getContext(),
                               ArrayType::get(Unit, Size / Stated.value())));
  return true;
}

bool legalizeVariadicCalls(Module &M, PassContext &Context) {
  bool Changed = false;
  for (CallBase *Call : realCalls(M)) {
    if (!Call->getFunctionType()->isVarArg())
      continue;
    if (isWorkaroundOn(Context.options(), "aligned-variadic-arguments"))
      for (unsigned Index :
           seq(Call->getFunctionType()->getNumParams(), Call->arg_size()))
        Changed |= stateAlignmentInType(*Call, Index);
    // Nothing on a GPU unwinds.
    if (isa<InvokeInst>(Call) &&
        isWorkaroundOn(Context.options(), "variadic-invokes")) {
      changeToCall(cast<InvokeInst>(Call));
      Changed = true;
    }
  }
  return Changed;
}

} // namespace nvptxopt
