#include "tool/driver/PassRunner.h"
#include "passes/Registry.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;

namespace nvptxopt {

static PipelineTuningOptions tuningLikeOpt() {
  PipelineTuningOptions Tuning;
  Tuning.SLPVectorization = true;
  return Tuning;
}

struct PassRunner::Parts {
  Parts(Module &M, TargetMachine *Machine)
      : M(M), Builder(Machine, tuningLikeOpt(), std::nullopt, &Callbacks) {}

  Module &M;
  PassInstrumentationCallbacks Callbacks;
  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraph;
  ModuleAnalysisManager Modules;
  OptNoneInstrumentation SkipOptNone{/*DebugLogging=*/false};
  std::optional<StandardInstrumentations> Standard;
};

PassRunner::PassRunner(const Job &Work, Module &M, TargetMachine *Machine)
    : Owned(std::make_unique<Parts>(M, Machine)) {
  const Config &Settings = Work.Settings;
  Parts &P = *Owned;
  P.Builder.registerModuleAnalyses(P.Modules);
  P.Builder.registerCGSCCAnalyses(P.CallGraph);
  P.Builder.registerFunctionAnalyses(P.Functions);
  P.Builder.registerLoopAnalyses(P.Loops);
  P.Builder.crossRegisterProxies(P.Loops, P.Functions, P.CallGraph, P.Modules);
  registerPasses(P.Builder, Settings.Passes);
  if (Settings.OnPassChange)
    P.Callbacks.registerAfterPassCallback(
        [Tell = Settings.OnPassChange](StringRef Pass, const Any &,
                                       const PreservedAnalyses &Preserved) {
          if (!Preserved.areAllPreserved())
            Tell(Pass.str());
        });

  if (Settings.VerifyEach || Settings.TimePasses || Settings.TimeTrace ||
      !Settings.LlvmArguments.empty())
    P.Standard
        .emplace(M.getContext(), /*DebugLogging=*/false, Settings.VerifyEach)
        .registerCallbacks(P.Callbacks, &P.Modules);
  else
    P.SkipOptNone.registerCallbacks(P.Callbacks);
}

PassRunner::~PassRunner() = default;

PassBuilder &PassRunner::builder() { return Owned->Builder; }

PassInstrumentationCallbacks &PassRunner::callbacks() {
  return Owned->Callbacks;
}

ModuleAnalysisManager &PassRunner::analyses() { return Owned->Modules; }

void PassRunner::run(ModulePassManager &Passes) {
  Passes.run(Owned->M, Owned->Modules);
}

std::string PassRunner::spell(ModulePassManager &Passes) {
  std::string Text;
  raw_string_ostream Out(Text);
  Passes.printPipeline(Out, [&](StringRef Class) {
    StringRef Name = callbacks().getPassNameForClassName(Class);
    return Name.empty() ? Class : Name;
  });
  return Text;
}

} // namespace nvptxopt
