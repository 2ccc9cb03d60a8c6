// LLVM's default pipeline is tuned for CPUs, and repeats its costliest passes
// on kernels that unrolling has made huge. This one leaves out what cannot
// apply to a GPU (jump threading, profile passes, library-call wrapping), and
// runs instcombine twice before unrolling and twice after, not eight times.

#include "passes/optimizer/GpuOptimizer.h"
#include "passes/optimizer/FlattenCalls.h"
#include "passes/optimizer/UnrollTableLoops.h"
#include "passes/optimizer/WidenSlots.h"
#include "passes/workarounds/Guards.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;

namespace nvptxopt {

#define COMBINE "instcombine<no-verify-fixpoint>"
#define TIDY "simplifycfg<switch-range-to-icmp>"
#define MERGE_BRANCHES                                                         \
  "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;"              \
  "sink-common-insts"

/// Combining each function before it is inlined saves registers in the end.
constexpr StringRef BeforeInlining =
    "lower-expect,simplifycfg,sroa,early-cse," COMBINE "," TIDY;

constexpr StringRef AfterFlattening =
    "inferattrs,ipsccp,globalopt,require<globals-aa>,function(invalidate<aa>),"
    "require<profile-summary>";

constexpr StringRef AfterEachInlining =
    "function-attrs<skip-non-recursive-function-attrs>,argpromotion,"
    "function<eager-inv;no-rerun>("
    "sroa,early-cse<memssa>,speculative-execution<only-if-divergent-target>,"
    "correlated-propagation," TIDY ",aggressive-instcombine,tailcallelim,"
    "reassociate,constraint-elimination,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,"
    "loop-rotate,licm,simple-loop-unswitch<nontrivial>)," TIDY "," COMBINE ","
    "loop(loop-idiom,indvars,loop-deletion,unroll-for-gpu),"
    // Unrolling has made the indices of most local arrays constant.
    "sroa,vector-combine,mldst-motion,gvn,adce,memcpyopt,dse,loop-mssa(licm),"
    "simplifycfg<" MERGE_BRANCHES ">," COMBINE "),"
    "function-attrs,function(require<should-not-run-function-passes>)";

constexpr StringRef AfterAllInlining =
    "deadargelim,globalopt,globaldce,elim-avail-extern,rpo-function-attrs,"
    "recompute-globalsaa,function<eager-inv>("
    "drop-unnecessary-assumes,lower-constant-intrinsics,"
    "loop(loop-rotate,loop-deletion),loop-vectorize,loop-load-elim,"
    "simplifycfg<" MERGE_BRANCHES
    ";forward-switch-cond;switch-to-lookup;no-keep-loops>,"
    "slp-vectorizer,vector-combine,unroll-for-gpu,sroa<preserve-cfg>,"
    "infer-alignment," COMBINE ",loop-mssa(licm),alignment-from-assumptions,"
    "instsimplify,div-rem-pairs,simplifycfg<switch-range-to-icmp;"
    "switch-to-arithmetic;speculate-unpredictables>),globaldce,constmerge";

/// LLVM's unrollers, whose names in a pipeline do not all take the level.
static void registerUnrollers(PassBuilder &Builder, int Level) {
  Builder.registerPipelineParsingCallback(
      [Level](StringRef Name, LoopPassManager &Passes, auto) {
        if (Name != "unroll-for-gpu")
          return false;
        Passes.addPass(UnrollTableLoopsPass());
        Passes.addPass(LoopFullUnrollPass(Level));
        return true;
      });
  Builder.registerPipelineParsingCallback(
      [Level](StringRef Name, FunctionPassManager &Passes, auto) {
        if (Name != "unroll-for-gpu")
          return false;
        Passes.addPass(LoopUnrollPass(LoopUnrollOptions(Level)));
        return true;
      });
}

/// A register holds 32 bits, so only narrower values can be packed. For
/// integers the gain is small, and the search can take seconds in a long
/// function.
static bool hasNarrowValues(const Function &F) {
  constexpr unsigned LongFunctionInstructions = 1500;
  bool IsShort = F.getInstructionCount() < LongFunctionInstructions;
  return any_of(instructions(F), [&](const Instruction &I) {
    const Type &Result = *I.getType();
    return Result.is16bitFPTy() || Result.isVectorTy() ||
           (IsShort && (Result.isIntegerTy(8) || Result.isIntegerTy(16)));
  });
}

/// These passes walk all the code even where they have nothing to gain.
static bool mayGain(StringRef Pass, const Any &Unit) {
  auto IsLocal = [](const GlobalValue &G) { return G.hasLocalLinkage(); };
  if (Pass == SLPVectorizerPass::name())
    return hasNarrowValues(*any_cast<const Function *>(Unit));
  if (Pass == IPSCCPPass::name())
    return any_of(any_cast<const Module *>(Unit)->functions(), IsLocal);
  if (Pass == GlobalOptPass::name())
    return any_of(any_cast<const Module *>(Unit)->global_values(), IsLocal);
  return true;
}

/// Only LLVM's own order has the passes for OpenMP and for coroutines.
static bool needsStockPipeline(const Module &M) {
  return M.getModuleFlag("openmp") || any_of(M, [](const Function &F) {
           return F.getName().starts_with("llvm.coro.");
         });
}

ModulePassManager buildOptimizer(PassBuilder &Builder,
                                 const OptimizationLevel &Level, Module &M) {
  guardAgainstOptimizer(Builder, M);
  if (!Level.isOptimizingForSpeed() || Level == OptimizationLevel::O1 ||
      needsStockPipeline(M))
    return Builder.buildPerModuleDefaultPipeline(Level);

  registerUnrollers(Builder, Level.getSpeedupLevel());
  Builder.getPassInstrumentationCallbacks()
      ->registerShouldRunOptionalPassCallback(mayGain);

  ModulePassManager Passes;
  // Here the back end folds __nvvm_reflect and bounds the thread indices.
  Builder.invokePipelineStartEPCallbacks(Passes, Level);
  FlattenCallsPass Flatten;
  cantFail(Builder.parsePassPipeline(Flatten.Cleanup, BeforeInlining));
  Flatten.Cleanup.addPass(WidenSlotsPass());
  Passes.addPass(std::move(Flatten));
  cantFail(Builder.parsePassPipeline(Passes, AfterFlattening));

  ModuleInlinerWrapperPass Inliner(
      getInlineParams(Level.getSpeedupLevel(), Level.getSizeLevel()),
      /*MandatoryFirst=*/false, {}, InliningAdvisorMode::Default,
      /*MaxDevirtIterations=*/4);
  cantFail(Builder.parsePassPipeline(Inliner.getPM(), AfterEachInlining));
  Passes.addPass(std::move(Inliner));
  cantFail(Builder.parsePassPipeline(Passes, AfterAllInlining));
  return Passes;
}

} // namespace nvptxopt
