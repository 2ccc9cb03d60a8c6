#include "passes/Registry.h"
#include "passes/support/PassRequest.h"
#include "passes/workarounds/OptimizerGuards.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

#include <mutex>

using namespace llvm;

namespace nvptxopt {

#define NVPTX_PASS(NAME, FUNCTION, ...) bool FUNCTION(Module &, PassContext &);
#define NVPTX_GROUP(NAME, FUNCTION, ...) std::string FUNCTION(PassParameters);
#define NVPTX_FUNCTION_PASS(NAME, FUNCTION, ...)                               \
  PreservedAnalyses FUNCTION(Function &, FunctionAnalysisManager &);
#define NVPTX_CLASS_PASS(NAME, FUNCTION, UNIT, ...)                            \
  void FUNCTION(UNIT##PassManager &, const PassRequest &);
#include "passes/PassRegistry.def"

namespace {

template <auto Function> constexpr const char *NameOf = nullptr;
#define NVPTX_PASS(NAME, FUNCTION, ...)                                        \
  template <> constexpr const char *NameOf<FUNCTION> = NAME;
#define NVPTX_GROUP NVPTX_PASS
#define NVPTX_FUNCTION_PASS NVPTX_PASS
#define NVPTX_CLASS_PASS(...)
#include "passes/PassRegistry.def"

/// One class per row, because instrumentation asks the class for the name.
template <auto Function> struct Named {
  std::string Parameters;

  static StringRef name() { return NameOf<Function>; }
  static bool isRequired() { return true; }

  void printPipeline(raw_ostream &Out, function_ref<StringRef(StringRef)>) {
    Out << name();
    if (!Parameters.empty())
      Out << '<' << Parameters << '>';
  }
};

template <auto Function> struct PlainPass : Named<Function> {
  const PassOptions *Options;
  const char *RemarkName;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    PassContext Context(RemarkName, {this->Parameters}, M, *Options, Analyses);
    return Function(M, Context) ? PreservedAnalyses::none()
                                : PreservedAnalyses::all();
  }
};

/// It is not required, so `optnone` functions are skipped.
template <auto Run>
struct PerFunctionPass : PassInfoMixin<PerFunctionPass<Run>> {
  static StringRef name() { return NameOf<Run>; }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    return Run(F, Analyses);
  }
};

template <auto Function> struct GroupPass : Named<Function> {
  ModulePassManager Members;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return Members.run(M, Analyses);
  }
};

} // namespace

ArrayRef<RegisteredPass> registeredPasses() {
  static constexpr RegisteredPass Table[] = {
#define NVPTX_PASS(NAME, FUNCTION, PARAMETERS, DESCRIPTION)                    \
  {NAME, PARAMETERS, DESCRIPTION, RegisteredPass::Plain},
#define NVPTX_GROUP(NAME, FUNCTION, PARAMETERS, DESCRIPTION)                   \
  {NAME, PARAMETERS, DESCRIPTION, RegisteredPass::Group},
#define NVPTX_FUNCTION_PASS(NAME, FUNCTION, DESCRIPTION)                       \
  {NAME, "", DESCRIPTION, RegisteredPass::FunctionClass},
#define NVPTX_CLASS_PASS(NAME, FUNCTION, UNIT, PARAMETERS, DESCRIPTION)        \
  {NAME, PARAMETERS, DESCRIPTION, RegisteredPass::UNIT##Class},
#include "passes/PassRegistry.def"
  };
  return Table;
}

/// The parameters, if `Text` is `Name` with only those that are `Allowed`.
static std::optional<PassParameters> match(StringRef Text, StringRef Name,
                                           StringRef Allowed) {
  if (!Text.consume_front(Name))
    return std::nullopt;
  if (Text.empty())
    return PassParameters();
  if (!Text.consume_front("<") || !Text.consume_back(">"))
    return std::nullopt;
  bool IsValid = Allowed.contains('|')
                     ? is_contained(split(Allowed, '|'), Text)
                     : all_of(split(Text, ';'), [&](StringRef Given) {
                         return PassParameters{Allowed}.has(Given);
                       });
  return IsValid ? std::optional(PassParameters{Text}) : std::nullopt;
}

/// A member's remarks carry `group/member` as their pass, so that a filter for
/// either name finds them. LLVM keeps only a pointer to that text.
static const char *remarkName(StringRef Group, const char *Pass) {
  if (Group.empty())
    return Pass;
  static std::mutex Lock;
  static StringSet<> Names;
  std::lock_guard Locked(Lock);
  return Names.insert((Group + "/" + Pass).str()).first->getKeyData();
}

template <typename Manager>
static bool addRow(Manager &Passes, StringRef Text, const PassOptions &Options,
                   PassBuilder &Builder, StringRef Group = "");

template <auto Function>
static void addPlain(ModulePassManager &Passes, const PassRequest &Request,
                     StringRef Group) {
  Passes.addPass(PlainPass<Function>{{Request.Parameters.Text.str()},
                                     &Request.Options,
                                     remarkName(Group, NameOf<Function>)});
}

template <auto Run>
static void addPerFunction(FunctionPassManager &Passes, const PassRequest &) {
  Passes.addPass(PerFunctionPass<Run>());
}

template <auto Function>
static void addGroup(ModulePassManager &Passes, const PassRequest &Request) {
  GroupPass<Function> Group{{Request.Parameters.Text.str()},
                            ModulePassManager()};
  std::string Members = Function(Request.Parameters);
  for (StringRef Member : split(Members, ','))
    if (!addRow(Group.Members, Member, Request.Options, Request.Builder,
                Group.name()))
      reportFatalInternalError("a group names no such pass: " + Member);
  Passes.addPass(std::move(Group));
}

template <typename Manager>
static bool addRow(Manager &Passes, StringRef Text, const PassOptions &Options,
                   PassBuilder &Builder, [[maybe_unused]] StringRef Group) {
#define ADD_IF_NAMED(NAME, PARAMETERS, UNIT, ADD, ...)                         \
  if constexpr (std::is_same_v<Manager, UNIT##PassManager>)                    \
    if (std::optional<PassParameters> Given = match(Text, NAME, PARAMETERS)) { \
      ADD(Passes, {*Given, Options, Builder} __VA_OPT__(, ) __VA_ARGS__);      \
      return true;                                                             \
    }
#define NVPTX_PASS(NAME, FUNCTION, PARAMETERS, ...)                            \
  ADD_IF_NAMED(NAME, PARAMETERS, Module, addPlain<FUNCTION>, Group)
#define NVPTX_GROUP(NAME, FUNCTION, PARAMETERS, ...)                           \
  ADD_IF_NAMED(NAME, PARAMETERS, Module, addGroup<FUNCTION>)
#define NVPTX_FUNCTION_PASS(NAME, FUNCTION, ...)                               \
  ADD_IF_NAMED(NAME, "", Function, addPerFunction<FUNCTION>)
#define NVPTX_CLASS_PASS(NAME, FUNCTION, UNIT, PARAMETERS, ...)                \
  ADD_IF_NAMED(NAME, PARAMETERS, UNIT, FUNCTION)
#include "passes/PassRegistry.def"
  return false;
}

bool addPass(ModulePassManager &Passes, StringRef Text,
             const PassOptions &Options, PassBuilder &Builder) {
  return addRow(Passes, Text, Options, Builder);
}

template <typename Manager>
static void registerParser(PassBuilder &Builder, const PassOptions &Options) {
  Builder.registerPipelineParsingCallback(
      [&](StringRef Text, Manager &Passes,
          ArrayRef<PassBuilder::PipelineElement> Nested) {
        return Nested.empty() && addRow(Passes, Text, Options, Builder);
      });
}

void registerPasses(PassBuilder &Builder, const PassOptions &Options) {
  registerParser<ModulePassManager>(Builder, Options);
  registerParser<FunctionPassManager>(Builder, Options);
  registerParser<LoopPassManager>(Builder, Options);
  PassInstrumentationCallbacks *Callbacks =
      Builder.getPassInstrumentationCallbacks();
  if (!Callbacks)
    return;
  for (const RegisteredPass &Row : registeredPasses())
    Callbacks->addClassToPassName(Row.Name, Row.Name);
  guardAddressSpaceInference(*Callbacks, Options);
  guardGlobalOptimizer(*Callbacks, Options);
  guardGlobalsAnalysis(*Callbacks, Options);
  guardInferredEffects(*Callbacks, Options);
  guardInliners(*Callbacks, Options);
  guardInstCombine(*Callbacks, Options);
  guardVectorCombine(*Callbacks, Options);
}

} // namespace nvptxopt
