// Two of LLVM's passes misuse true attributes of a function with a byval
// parameter. The optimiser infers such attributes as it goes, so this pass runs
// after each inference.

#include "passes/workarounds/ByvalAttributes.h"
#include "passes/support/PassRequest.h"
#include "passes/utils/Signature.h"
#include "passes/workarounds/InlinerGuard.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

using namespace llvm;

namespace nvptxopt {

static bool isCastToSpace(const Argument &Param) {
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Param);
  for (unsigned Next = 0; Next < Pointers.size(); ++Next)
    for (const User *By : Pointers[Next]->users()) {
      if (isa<AddrSpaceCastInst>(By))
        return true;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
        Pointers.insert(By);
    }
  return false;
}

/// The inliner gives a callee that only reads memory the caller's object in
/// place of a copy, even if the callee compares the two addresses, or relies on
/// its copy being in local memory.
bool keepCopyWhenInlined(Function &F, const PassOptions &Options) {
  auto ShowsAddress = [](const Argument &Param) {
    return Param.hasByValAttr() &&
           (!Param.hasNoCaptureAttr() || isCastToSpace(Param));
  };
  if (!F.onlyReadsMemory() || none_of(F.args(), ShowsAddress) ||
      !isWorkaroundOn(Options, "byval-copy-inlined-away"))
    return false;
  F.setMemoryEffects(F.getMemoryEffects() |
                     MemoryEffects::argMemOnly(ModRefInfo::Mod));
  return true;
}

/// A recursive call that becomes a loop writes the byval parameters.
static bool allowTailRecursion(Argument &Param) {
  Function &F = *Param.getParent();
  if (!Param.hasByValAttr() || !Param.hasAttribute(Attribute::ReadNone) ||
      none_of(directCallsTo(F),
              [&](CallBase *Call) { return Call->getCaller() == &F; }))
    return false;
  Param.removeAttr(Attribute::ReadNone);
  return true;
}

bool weakenByvalAttributes(Function &F, const PassOptions &Options) {
  bool Changed = keepCopyWhenInlined(F, Options);
  Changed |= isWorkaroundOn(Options, "byval-tail-recursion") &&
             count_if(F.args(), allowTailRecursion);
  return Changed;
}

namespace {

struct WeakenByvalAttributesPass : PassInfoMixin<WeakenByvalAttributesPass> {
  const PassOptions *Options;

  static StringRef name() { return "weaken-byval-attributes"; }
  static bool isRequired() { return true; }
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return weakenByvalAttributes(F, *Options) ? PreservedAnalyses::none()
                                              : PreservedAnalyses::all();
  }
};

} // namespace

void addWeakenByvalAttributes(FunctionPassManager &Passes,
                              const PassRequest &Request) {
  Passes.addPass(WeakenByvalAttributesPass{.Options = &Request.Options});
}

} // namespace nvptxopt
