// Template libraries such as CUB are deep stacks of forced-inline functions
// over hundreds of one-line wrappers. LLVM copies each body once for every
// level above it, and runs its whole pipeline on each wrapper. Here small
// functions are folded into their callers from the bottom up, and the large
// forced ones are copied once, from the top down, to where they end up.

#include "passes/analysis/CallOrder.h"
#include "passes/support/PassRequest.h"

#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Far below the size at which LLVM's inliner would start to refuse.
constexpr unsigned SmallInstructionCount = 40;

class Flattener {
public:
  Flattener(FunctionPassManager &Cleanup, FunctionAnalysisManager &Analyses)
      : Cleanup(Cleanup), Analyses(Analyses) {}

  void foldSmallCallees(Function &F, bool MayRecurse);
  void expandForcedCallees(Function &F) { inlineCalls(F, Forced); }

private:
  using FunctionSet = DenseSet<const Function *>;
  bool mayInline(CallBase &Call);
  void inlineCalls(Function &F, const FunctionSet &Callees);

  FunctionPassManager &Cleanup;
  FunctionAnalysisManager &Analyses;
  FunctionSet Small, Forced;
};

struct FlattenCallsPass : PassInfoMixin<FlattenCallsPass> {
  /// Runs on each function once its small callees are inside it.
  FunctionPassManager Cleanup;

  static StringRef name() { return "flatten-calls"; }
  static bool isRequired() { return true; }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses);
};

} // namespace

bool Flattener::mayInline(CallBase &Call) {
  Function &Caller = *Call.getCaller(), &Callee = *Call.getCalledFunction();
  std::optional<InlineResult> Verdict = getAttributeBasedInliningDecision(
      Call, &Callee, Analyses.getResult<TargetIRAnalysis>(Callee),
      [&](Function &F) -> const TargetLibraryInfo & {
        return Analyses.getResult<TargetLibraryAnalysis>(F);
      });
  // LLVM does not compare the attributes where inlining is forced.
  return (!Verdict || Verdict->isSuccess()) && !Call.isMustTailCall() &&
         Call.getCallingConv() == Callee.getCallingConv() &&
         AttributeFuncs::areInlineCompatible(Caller, Callee) &&
         (Caller.nullPointerIsDefined() || !Callee.nullPointerIsDefined());
}

/// LLVM's inliner weighs these itself: it moves a noduplicate call only from a
/// function's sole caller, and keeps a dynamic alloca out of its caller's
/// loops.
static bool needsTheInliner(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Call->cannotDuplicate();
  const auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && !Slot->isStaticAlloca();
}

void Flattener::inlineCalls(Function &F, const FunctionSet &Callees) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  // Last call first, so that splitting a block moves few instructions.
  while (!Calls.empty()) {
    CallBase &Call = *Calls.pop_back_val();
    if (!Callees.contains(Call.getCalledFunction()) || !mayInline(Call))
      continue;
    InlineFunctionInfo Info;
    if (InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess())
      append_range(Calls, Info.InlinedCallSites);
  }
}

void Flattener::foldSmallCallees(Function &F, bool MayRecurse) {
  inlineCalls(F, Small);
  Cleanup.run(F, Analyses);
  Analyses.clear(F, F.getName());

  if (MayRecurse || F.isInterposable() ||
      F.hasFnAttribute(Attribute::NoInline) || !isInlineViable(F).isSuccess() ||
      any_of(instructions(F), needsTheInliner))
    return;
  bool IsForced = F.hasFnAttribute(Attribute::AlwaysInline);
  if (IsForced)
    Forced.insert(&F);
  // LLVM's inliner saves the copy of a byval argument if it can infer more.
  bool CopiesArguments = F.getAttributes().hasAttrSomewhere(Attribute::ByVal);
  if (F.getInstructionCount() <= SmallInstructionCount &&
      (IsForced || !CopiesArguments))
    Small.insert(&F);
}

static bool isDead(Function &F) {
  F.removeDeadConstantUsers();
  return F.isDefTriviallyDead();
}

PreservedAnalyses FlattenCallsPass::run(Module &M,
                                        ModuleAnalysisManager &Analyses) {
  SmallVector<std::pair<Function *, bool>, 0> BottomUp;
  CallOrder Order(M);
  for (Function *F : Order.calleesFirst())
    // A call through a pointer may turn out to close a cycle.
    if (!F->hasOptNone())
      BottomUp.emplace_back(F, Order.isRecursive(*F) || F->hasAddressTaken());
  FunctionAnalysisManager &FunctionAnalyses =
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Flattener Work(Cleanup, FunctionAnalyses);
  for (auto [F, MayRecurse] : BottomUp)
    Work.foldSmallCallees(*F, MayRecurse);

  // Callers go first, so a function that all of them absorbed is dead by now.
  for (Function *F : make_first_range(reverse(BottomUp))) {
    if (isDead(*F)) {
      FunctionAnalyses.clear(*F, F->getName());
      F->eraseFromParent();
    } else {
      Work.expandForcedCallees(*F);
    }
  }
  return PreservedAnalyses::none();
}

void addFlattenCalls(ModulePassManager &Passes, const PassRequest &Request) {
  FlattenCallsPass Pass;
  // Combining each function before it is inlined saves registers in the end.
  cantFail(Request.Builder.parsePassPipeline(
      Pass.Cleanup, "lower-expect,simplifycfg,sroa,early-cse,"
                    "instcombine<no-verify-fixpoint>,"
                    "simplifycfg<switch-range-to-icmp>,widen-slots"));
  Passes.addPass(std::move(Pass));
}

} // namespace nvptxopt
