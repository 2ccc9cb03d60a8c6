// Follows the pass manager's callbacks, and takes a snapshot before and after
// each step. Printing is most of the cost, so the snapshot after one step
// serves as the one before the next, and a function pass prints one function.

#include "tool/diff/Watcher.h"
#include "tool/diff/Capture.h"
#include "tool/diff/PassSelection.h"
#include "tool/diff/Recorder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace nvptxopt {

using namespace diff;

namespace {

/// What a pass runs on. Functions are kept by name, as it may replace them.
struct Unit {
  const Module *M = nullptr;
  /// Empty for a module pass.
  std::vector<std::string> Functions;

  void add(const Function &F) {
    M = F.getParent();
    Functions.push_back(F.getName().str());
  }

  SmallVector<const Function *> functions() const {
    SmallVector<const Function *> Found;
    for (const std::string &Name : Functions)
      if (const Function *F = M->getFunction(Name))
        Found.push_back(F);
    return Found;
  }
};

/// A pass that has begun; it is a step if its run has a first snapshot.
struct OpenPass {
  bool IsTopLevel = false;
  /// Whether a pass inside it has reported a change.
  bool ChangedInside = false;
  Unit On;
  PassRun Run;
};

} // namespace

static Unit unitOf(const Any &IR) {
  Unit Result;
  if (const auto *M = any_cast<const Module *>(&IR))
    Result.M = *M;
  else if (const auto *F = any_cast<const Function *>(&IR))
    Result.add(**F);
  else if (const auto *L = any_cast<const Loop *>(&IR))
    Result.add(*(*L)->getHeader()->getParent());
  else if (const auto *Cycle = any_cast<const LazyCallGraph::SCC *>(&IR))
    for (const LazyCallGraph::Node &Member : **Cycle)
      Result.add(Member.getFunction());
  return Result;
}

class Watcher::Implementation {
public:
  Implementation(DiffConfig Options, raw_ostream &Log,
                 ArrayRef<StringRef> TopLevelPasses, StringRef Pipeline)
      : Config(std::move(Options)), Log(Log),
        Passes(Config.Passes, TopLevelPasses, Pipeline),
        Filter(Config.Functions), Steps(Config, Filter, Log) {}

  void start(const Module &M) {
    Main = &M;
    Current = nullptr;
    for (const Function &F : M)
      Filter.matches(F.getName());
    Steps.recordInput(M, snapshot({Main}));
  }

  /// `Name` is empty for a pass manager or an adaptor.
  void begin(StringRef Name, const Any &IR) {
    bool Inside = any_of(Open, [](auto &Outer) { return Outer.IsTopLevel; });
    OpenPass &Pass = Open.emplace_back(OpenPass{Passes.isTopLevel(Name)});
    if (Name.empty() || !Passes.selects(Name, Inside))
      return;
    Pass.On = unitOf(IR);
    const std::vector<std::string> &Functions = Pass.On.Functions;
    auto Chosen = [&](StringRef Symbol) { return Filter.matches(Symbol); };
    if (!Pass.On.M || (!Functions.empty() && none_of(Functions, Chosen)))
      return;
    Pass.Run = {Name.str(), describe(Pass.On), snapshot(Pass.On)};
    Pass.Run.AlwaysListed = !Inside && Functions.empty() && Pass.On.M == Main;
  }

  void end(StringRef PassID, const PreservedAnalyses &Preserved) {
    OpenPass Pass = std::move(Open.back());
    Open.pop_back();
    bool Changed = Pass.ChangedInside || !Preserved.areAllPreserved();
    if (Changed && !Open.empty())
      Open.back().ChangedInside = true;
    if (Changed && !PassID.starts_with("PassManager<"))
      Current = nullptr;
    if (!Pass.Run.Before)
      return;
    Pass.Run.After = Changed ? snapshot(Pass.On) : Pass.Run.Before;
    if (!Config.HtmlFile.empty())
      measure(Pass.On);
    Steps.record(Pass.Run);
  }

  PassRun *runningStep() {
    for (OpenPass &Pass : reverse(Open))
      if (Pass.Run.Before)
        return &Pass.Run;
    return nullptr;
  }

  Error finish(StringRef Ptx) {
    for (StringRef Pass : Passes.missing())
      Log << "nvptx-opt: warning: --diff-passes: no pass named '" << Pass
          << "' ran; -print-pipeline-passes lists the passes\n";
    for (StringRef Pattern : Filter.unmatched())
      Log << "nvptx-opt: warning: --diff-functions: no function matches '"
          << Pattern << "'; give a symbol, a demangled name or a glob\n";
    return Steps.finish(Ptx);
  }

  const DiffConfig Config;
  raw_ostream &Log;
  PassSelection Passes;
  FunctionFilter Filter;

private:
  std::string describe(const Unit &On) const {
    if (!On.Functions.empty())
      return "@" + join(On.Functions, ", @");
    if (!Main)
      return On.M->getModuleIdentifier();
    return On.M == Main ? "" : "a piece of the module";
  }

  std::shared_ptr<const Snapshot> snapshot(const Unit &On) {
    // A file of --diff-dir must hold a whole module.
    if (!On.Functions.empty() && !is_contained(On.Functions, "") &&
        Config.Directory.empty())
      return capture(*On.M, On.functions());
    if (On.M != Main)
      return capture(*On.M);
    if (!Current)
      Current = capture(*Main);
    return Current;
  }

  void measure(const Unit &On) {
    if (!On.Functions.empty())
      for (const Function *F : On.functions())
        Steps.measure(*F);
    else if (On.M != Main)
      for (const Function &F : *On.M)
        Steps.measure(F);
    else
      Steps.measureAnew(*Main);
  }

  Recorder Steps;
  /// Passes also run on each input before this is linked from them, and on the
  /// pieces that the optimiser cuts it into.
  const Module *Main = nullptr;
  /// The main module's snapshot, until a pass changes anything.
  std::shared_ptr<const Snapshot> Current;
  std::vector<OpenPass> Open;
};

Watcher::Watcher(const DiffConfig &Config, raw_ostream &Log,
                 ArrayRef<StringRef> TopLevelPasses, StringRef Pipeline)
    : Self(std::make_unique<Implementation>(Config, Log, TopLevelPasses,
                                            Pipeline)) {}

Watcher::~Watcher() = default;

void Watcher::attach(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerBeforeNonSkippedPassCallback(
      [this, &Callbacks](StringRef PassID, const Any &IR) {
        Self->begin(Self->Passes.isTopLevel(PassID)
                        ? PassID
                        : Callbacks.getPassNameForClassName(PassID),
                    IR);
      });
  Callbacks.registerAfterPassCallback(
      [this](StringRef PassID, const Any &, const PreservedAnalyses &Kept) {
        Self->end(PassID, Kept);
      });
  Callbacks.registerAfterPassInvalidatedCallback(
      [this](StringRef PassID, const PreservedAnalyses &Kept) {
        Self->end(PassID, Kept);
      });
}

void Watcher::start(const Module &M) { Self->start(M); }

bool Watcher::watchesInside() const { return Self->Passes.reachesInside(); }

bool Watcher::watches(StringRef PassName) const {
  const PassRun *Running = Self->runningStep();
  // The member of a group is named `group/member`.
  return Running && is_contained(split(PassName, '/'), Running->Pass);
}

void Watcher::remark(const DiagnosticInfoOptimizationBase &Info) {
  if (!watches(Info.getPassName()))
    return;
  Remark Said(Info);
  if (Said.IsAboutVariable ? Self->Config.Functions.empty()
                           : Self->Filter.matches(Said.Symbol))
    Self->runningStep()->Remarks.push_back(std::move(Said));
}

Error Watcher::finish(StringRef Ptx) { return Self->finish(Ptx); }

} // namespace nvptxopt
