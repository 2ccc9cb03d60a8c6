// The passes as a plugin for `opt -load-pass-plugin` and `clang -fpass-plugin`.

#include "passes/Pipeline.h"
#include "passes/Registry.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;

namespace nvptxopt {
namespace {

/// Runs our passes for the target that the module names, and not at all on the
/// host side of a CUDA compilation.
struct ForModuleTarget {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    if (!M.getTargetTriple().isNVPTX())
      return PreservedAnalyses::all();
    Options->Target = targetNamedBy(M);
    // Whoever generates the code will not raise the version for us.
    Options->Target.PtxIsFixed = true;
    return Passes.run(M, Analyses);
  }

  void printPipeline(raw_ostream &Out,
                     function_ref<StringRef(StringRef)> NameOfClass) {
    Passes.printPipeline(Out, NameOfClass);
  }
  static StringRef name() { return "nvptx-opt"; }
  static bool isRequired() { return true; }

  std::shared_ptr<PassOptions> Options;
  ModulePassManager Passes;
};

} // namespace

static void registerPlugin(PassBuilder &Builder) {
  auto Options = std::make_shared<PassOptions>();
  // The first callback that knows a name gets it, so module passes are wrapped.
  Builder.registerPipelineParsingCallback(
      [Options, &Builder](StringRef Text, ModulePassManager &Outer,
                          ArrayRef<PassBuilder::PipelineElement> Nested) {
        ForModuleTarget Wrapper{Options, ModulePassManager()};
        if (!Nested.empty() ||
            !addPass(Wrapper.Passes, Text, *Options, Builder))
          return false;
        Outer.addPass(std::move(Wrapper));
        return true;
      });
  registerPasses(Builder, *Options);
  // The host's own passes would copy a matrix operation into a branch too.
  Builder.registerPipelineStartEPCallback(
      [&Builder](ModulePassManager &Passes, OptimizationLevel) {
        cantFail(Builder.parsePassPipeline(Passes, "infer-convergence"));
      });
  Builder.registerOptimizerLastEPCallback([&Builder](ModulePassManager &Passes,
                                                     OptimizationLevel Level,
                                                     ThinOrFullLTOPhase) {
    if (Level != OptimizationLevel::O0)
      cantFail(Builder.parsePassPipeline(Passes, pluginPipeline()));
  });
}

} // namespace nvptxopt

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "nvptx-opt", NVPTX_OPT_VERSION,
          nvptxopt::registerPlugin};
}
