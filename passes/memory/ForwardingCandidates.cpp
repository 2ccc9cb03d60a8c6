#include "passes/memory/ForwardingCandidates.h"
#include "passes/memory/LocalCopies.h"
#include "passes/memory/ParamAccess.h"
#include "passes/utils/Signature.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace nvptxopt {

ForwardingCandidates::ForwardingCandidates(Module &M, PointerWalker &Walker,
                                           PassContext &Context)
    : Walker(Walker), Context(Context),
      ConstantsHaveAddress(canAddressConstants(M, Context.options())) {}

bool ForwardingCandidates::isCandidate(Value &Object, unsigned CallsDeep) {
  constexpr unsigned MaxCallsDeep = 64;
  if (auto *Param = dyn_cast<Argument>(&Object)) {
    auto PassesOne = [&](CallBase *Call) {
      return Call->getCalledFunction() &&
             contains(*Call->getArgOperand(Param->getArgNo()), CallsDeep + 1);
    };
    return isPlainByval(*Param) ||
           (CallsDeep != MaxCallsDeep &&
            any_of(directCallsTo(*Param->getParent()), PassesOne));
  }
  auto *Slot = dyn_cast<AllocaInst>(&Object);
  if (!Slot || !Slot->isStaticAlloca())
    return false;
  // All the function's slots are examined at once, to share one `Origins`.
  Origins Sources(*Slot->getFunction(), Walker, Context, ConstantsHaveAddress);
  for (Instruction &I : *Slot->getParent())
    if (isa<AllocaInst>(I) && (&I == Slot || !Known.count(&I)))
      Known[&I] =
          sizeOfObject(I) &&
          LocalCopy(cast<AllocaInst>(I), Walker, Sources).Contents.holdsCopy();
  return Known.lookup(Slot);
}

bool ForwardingCandidates::contains(Value &Pointer, unsigned CallsDeep) {
  Value *Object = getUnderlyingObject(&Pointer);
  // The entry is made first, and ends the search around a cycle of calls.
  if (Known.insert({Object, false}).second && isCandidate(*Object, CallsDeep))
    Known[Object] = true;
  return Known.lookup(Object);
}

} // namespace nvptxopt
