// LLVM's default pipeline is tuned for CPUs, and repeats its costliest passes
// on kernels that unrolling has made huge. This one leaves out what cannot
// apply to a GPU (jump threading, profile passes, library-call wrapping), and
// runs instcombine twice before unrolling and twice after, not eight times.

#include "passes/optimizer/GpuOptimizer.h"
#include "passes/workarounds/Hooks.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;

namespace nvptxopt {

#define COMBINE "instcombine<no-verify-fixpoint>"
#define TIDY "simplifycfg<switch-range-to-icmp>"
#define MERGE_BRANCHES                                                         \
  "switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;"              \
  "sink-common-insts"

#define GUARD "function(weaken-byval-attributes)"

// In these texts, {0} stands for the level.

constexpr StringRef BeforeInlining =
    "flatten-calls,inferattrs,ipsccp,globalopt,require<globals-aa>,function("
    "invalidate<aa>),"
    "require<profile-summary>";

constexpr StringRef AfterEachInlining =
    "function-attrs<skip-non-recursive-function-attrs>,argpromotion," GUARD ","
    "function<eager-inv;no-rerun>("
    "fold-launch-sizes,relax-assembly,sroa,early-cse<memssa>,"
    "fold-exact-logarithms,speculative-execution<only-if-divergent-target>,"
    "correlated-propagation," TIDY ",aggressive-instcombine,tailcallelim,"
    "reassociate,constraint-elimination,"
    "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,"
    "loop-rotate,licm<no-allowspeculation>,simple-loop-unswitch,"
    "unswitch-uniform-loops)," TIDY "," COMBINE ","
    "mark-array-loops,loop(loop-idiom,indvars,loop-deletion,unroll-table-loops<"
    "{0}>),"
    // Unrolling has made the indices of most local arrays constant.
    "sroa,fold-exact-logarithms,vector-combine,mldst-motion,gvn,adce,memcpyopt,"
    "dse,loop-mssa(licm),"
    "simplifycfg<" MERGE_BRANCHES ">," COMBINE "),"
    "function-attrs," GUARD
    ",function(require<should-not-run-function-passes>)";

constexpr StringRef AfterAllInlining =
    "deadargelim,globalopt,globaldce,elim-avail-extern,rpo-function-attrs,"
    "recompute-globalsaa,function<eager-inv>("
    "drop-unnecessary-assumes,lower-constant-intrinsics,"
    "loop(loop-rotate,loop-deletion),loop-vectorize,loop-load-elim,"
    "simplifycfg<" MERGE_BRANCHES
    // ptxas predicates a load under one branch, but not under two.
    ";bonus-inst-threshold=4;forward-switch-cond;switch-to-lookup;"
    "no-keep-loops>,"
    "slp-vectorizer,vector-combine,loop-simplify,unroll-ring-loops,"
    "unroll-convergent-loops,make-fast-loops,loop-unroll<{0}>,sroa<preserve-"
    "cfg>,"
    "infer-alignment," COMBINE ",loop-mssa(licm),alignment-from-assumptions,"
    "instsimplify,div-rem-pairs,simplifycfg<switch-range-to-icmp;"
    "switch-to-arithmetic;speculate-unpredictables>),globaldce,constmerge";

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

static OptimizationLevel levelOf(const PassRequest &Request) {
  return StringSwitch<OptimizationLevel>(Request.Parameters.Text)
      .Case("O1", OptimizationLevel::O1)
      .Case("O3", OptimizationLevel::O3)
      .Case("Os", OptimizationLevel::Os)
      .Case("Oz", OptimizationLevel::Oz)
      .Default(OptimizationLevel::O2);
}

template <typename Manager>
static void append(Manager &Passes, const PassRequest &Request,
                   StringRef Text) {
  std::string Level = "O" + utostr(levelOf(Request).getSpeedupLevel());
  cantFail(Request.Builder.parsePassPipeline(
      Passes, formatv(/*Validate=*/false, Text.str().c_str(), Level).str()));
}

static ModulePassManager stockPipeline(const PassRequest &Request) {
  ModulePassManager Passes =
      Request.Builder.buildPerModuleDefaultPipeline(levelOf(Request));
  append(inlinerOf(Passes).getPM(), Request, GUARD);
  return Passes;
}

static ModulePassManager gpuPipeline(const PassRequest &Request) {
  OptimizationLevel Level = levelOf(Request);
  ModulePassManager Passes;
  // Here the back end folds __nvvm_reflect and bounds the thread indices.
  Request.Builder.invokePipelineStartEPCallbacks(Passes, Level);
  append(Passes, Request, BeforeInlining);
  ModuleInlinerWrapperPass Inliner(
      getInlineParams(Level.getSpeedupLevel(), Level.getSizeLevel()),
      /*MandatoryFirst=*/false, {}, InliningAdvisorMode::Default,
      /*MaxDevirtIterations=*/4);
  append(Inliner.getPM(), Request, AfterEachInlining);
  Passes.addPass(std::move(Inliner));
  append(Passes, Request, AfterAllInlining);
  return Passes;
}

void runOptimizer(const PassRequest &Request, Module &M,
                  ModuleAnalysisManager &Analyses) {
  std::optional<ScopedLlvmFlag> KeepStoresApart;
  if (isWorkaroundOn(Request.Options, "merged-volatile-stores"))
    KeepStoresApart.emplace(LlvmFlag::MergePartialStores, false);
  ModulePassManager Guards;
  append(Guards, Request, "split-misaligned-loads," GUARD);
  Guards.run(M, Analyses);
  OptimizationLevel Level = levelOf(Request);
  if (!Level.isOptimizingForSpeed() || Level == OptimizationLevel::O1 ||
      needsStockPipeline(M)) {
    stockPipeline(Request).run(M, Analyses);
    return;
  }
  // A callback cannot be taken back, so this one lapses when the run ends.
  auto Running = std::make_shared<bool>();
  if (auto *Callbacks = Request.Builder.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [Run = std::weak_ptr(Running)](StringRef Pass, const Any &Unit) {
          return Run.expired() || mayGain(Pass, Unit);
        });
  gpuPipeline(Request).run(M, Analyses);
}

namespace {

/// The pipeline depends on the module, so it is built only when it runs.
struct OptimizePass {
  std::string Level;
  const PassOptions *Options;
  PassBuilder *Builder;

  static StringRef name() { return "optimize"; }
  static bool isRequired() { return true; }
  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) {
    Out << name() << '<' << Level << '>';
  }
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (Options->OptimizeInPieces)
      Options->OptimizeInPieces(M, Level);
    else
      runOptimizer({{Level}, *Options, *Builder}, M, Analyses);
    return PreservedAnalyses::none();
  }
};

} // namespace

void addOptimize(ModulePassManager &Passes, const PassRequest &Request) {
  StringRef Level = Request.Parameters.Text;
  Passes.addPass(OptimizePass{Level.empty() ? "O2" : Level.str(),
                              &Request.Options, &Request.Builder});
}

} // namespace nvptxopt
