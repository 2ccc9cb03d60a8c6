#include "passes/memory/Specialization.h"
#include "passes/nvvm/Kernels.h"
#include "passes/nvvm/Marks.h"
#include "passes/utils/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {

/// A function may always have one copy, and more within both of these limits.
static constexpr unsigned MaxCopies = 8;
static constexpr unsigned MaxCopiedInstructions = 4000;

Function *redirectableCallee(const CallInst &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Callee->isVarArg() || isKernel(*Callee) || Call.isMustTailCall() ||
      Callee->hasFnAttribute(Attribute::Naked))
    return nullptr;
  // Calls of forced-inline functions remain only in unoptimised IR. There,
  // specific accesses in a loop that also makes calls can run ptxas 13.0 out of
  // predicate registers (error C7600). Straight-line wrappers need none.
  if (Callee->hasFnAttribute(Attribute::AlwaysInline) &&
      !hasSingleElement(*Callee))
    return nullptr;
  return Callee;
}

bool hasOnlyCalls(const Function &F, size_t Count) {
  auto IsOtherEntry = [&](const Use &Each) {
    const auto *Call = dyn_cast<CallInst>(Each.getUser());
    return !Call || !Call->isCallee(&Each) || Call->getFunction() != &F ||
           !redirectableCallee(*Call);
  };
  return (F.hasLocalLinkage() || F.hasLinkOnceODRLinkage()) &&
         size_t(count_if(F.uses(), IsOtherEntry)) == Count;
}

bool namesItself(Function &F) {
  return any_of(F.users(), [&](const User *By) {
    const auto *I = dyn_cast<Instruction>(By);
    return I && I->getFunction() == &F;
  });
}

static void makeInternal(Function &F) {
  F.setLinkage(GlobalValue::InternalLinkage);
  F.setComdat(nullptr);
}

void internalizeIfInline(Function &F) {
  if (F.hasLinkOnceODRLinkage())
    makeInternal(F);
}

void pinCallees(PointerWalker &Walker, const Access &Read) {
  for (Function *Callee : Walker.takeTrustedCallees(Read))
    internalizeIfInline(*Callee);
}

static bool canBeCopied(const Function &F) {
  return none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         none_of(instructions(F), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           return Call && Call->cannotDuplicate();
         });
}

Function *cloneFor(Function &F, ArrayRef<CallInst *> Calls,
                   ValueToValueMapTy &Copies, PassContext &Context) {
  assert(!Calls.empty() && all_of(Calls, [&](CallInst *Call) {
    return redirectableCallee(*Call) == &F;
  }) && "the calls must be redirectable calls of F");
  unsigned Made = 0;
  to_integer(F.getFnAttribute(mark::CopyCount).getValueAsString(), Made);
  if (Made >= MaxCopies ||
      (Made && (Made + 1) * F.getInstructionCount() > MaxCopiedInstructions) ||
      !canBeCopied(F)) {
    Context.missed(*Calls.front(), "cannot make another version of " +
                                       describe(F) + " for this call");
    return nullptr;
  }
  F.addFnAttr(mark::CopyCount, utostr(Made + 1));

  Function *Copy = CloneFunction(&F, Copies);
  Copy->setName(F.getName() + ".specialized");
  makeInternal(*Copy);
  for (Instruction &I : instructions(*Copy))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && redirectableCallee(*Call) == &F)
      Call->setCalledFunction(Copy);
  for (CallInst *Call : Calls)
    Call->setCalledFunction(Copy);
  return Copy;
}

} // namespace nvptxopt
