// Template libraries such as CUB are deep stacks of forced-inline functions
// over hundreds of one-line wrappers. LLVM copies each body once for every
// level above it, and runs its whole pipeline on each wrapper. Here small
// functions are folded into their callers from the bottom up, and the large
// forced ones are copied once, from the top down, to where they end up.

#include "passes/support/PassRequest.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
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

static bool mayInline(const CallBase &Call) {
  const Function &Caller = *Call.getCaller(),
                 &Callee = *Call.getCalledFunction();
  return !Call.isNoInline() && !Call.isMustTailCall() &&
         Call.getCallingConv() == Callee.getCallingConv() &&
         AttributeFuncs::areInlineCompatible(Caller, Callee) &&
         (Caller.nullPointerIsDefined() || !Callee.nullPointerIsDefined());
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

  if (MayRecurse || F.isInterposable() || F.isPresplitCoroutine() ||
      F.hasFnAttribute(Attribute::NoInline) || !isInlineViable(F).isSuccess())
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
  {
    CallGraph Calls(M);
    for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle)
      for (CallGraphNode *Node : *Cycle)
        if (Function *F = Node->getFunction();
            F && !F->isDeclaration() && !F->hasOptNone())
          // A call through a pointer may turn out to close a cycle.
          BottomUp.emplace_back(F, Cycle.hasCycle() || F->hasAddressTaken());
  }
  Flattener Work(
      Cleanup,
      Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
  for (auto [F, MayRecurse] : BottomUp)
    Work.foldSmallCallees(*F, MayRecurse);

  // Callers go first, so a function that all of them absorbed is dead by now.
  for (Function *F : make_first_range(reverse(BottomUp))) {
    if (isDead(*F))
      F->eraseFromParent();
    else
      Work.expandForcedCallees(*F);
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
