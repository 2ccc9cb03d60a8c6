#include "passes/Registry.h"
#include "passes/support/PassContext.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace nvptxopt {

#define NVPTX_PASS(NAME, FUNCTION, PARAMETER, DESCRIPTION)                     \
  bool FUNCTION(Module &, PassContext &);
#include "passes/PassRegistry.def"

namespace {

using PassFunction = bool (*)(Module &, PassContext &);

template <PassFunction> constexpr const char *NameOf = nullptr;
#define NVPTX_PASS(NAME, FUNCTION, PARAMETER, DESCRIPTION)                     \
  template <> constexpr const char *NameOf<FUNCTION> = NAME;
#include "passes/PassRegistry.def"

/// One class per pass, because instrumentation asks the class for the name.
template <PassFunction Run> struct Pass {
  std::string Parameter;
  const PassOptions *Options;

  static StringRef name() { return NameOf<Run>; }
  static bool isRequired() { return true; }

  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) {
    Out << name();
    if (!Parameter.empty())
      Out << '<' << Parameter << '>';
  }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    PassContext Context(
        NameOf<Run>, Parameter, M, *Options,
        Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
    return Run(M, Context) ? PreservedAnalyses::none()
                           : PreservedAnalyses::all();
  }

  static void addTo(ModulePassManager &Passes, StringRef Parameter,
                    const PassOptions &Options) {
    Passes.addPass(Pass{Parameter.str(), &Options});
  }
};

} // namespace

ArrayRef<RegisteredPass> registeredPasses() {
  static const std::vector<RegisteredPass> Table = {
#define NVPTX_PASS(NAME, FUNCTION, PARAMETER, DESCRIPTION)                     \
  {NAME, PARAMETER, DESCRIPTION, Pass<FUNCTION>::addTo},
#include "passes/PassRegistry.def"
  };
  return Table;
}

bool addPass(ModulePassManager &Passes, StringRef Text,
             const PassOptions &Options) {
  for (const RegisteredPass &Row : registeredPasses()) {
    bool HasParameter = Text == (Row.Name + "<" + Row.Parameter + ">").str();
    if (HasParameter || Text == Row.Name) {
      Row.AddTo(Passes, HasParameter ? Row.Parameter : "", Options);
      return true;
    }
  }
  return false;
}

} // namespace nvptxopt
