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
  StringRef Name;
  bool IsTopLevel = false;
  /// Whether a pass inside it has reported a change.
  bool ChangedInside = false;
  Unit On;
  PassRun Run;
  /// For a top-level pass, how many functions the main module defined.
  size_t Definitions = 0;
  /// Whether it has handed a module or its pieces to passes of its own.
  bool RunsPieces = false;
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

static size_t countDefinitions(const Module &M) {
  return count_if(M, [](const Function &F) { return !F.isDeclaration(); });
}

class Watcher::Implementation {
public:
  Implementation(DiffConfig Options, SourceFolders Sources, raw_ostream &Log,
                 ArrayRef<StringRef> TopLevelPasses, StringRef Pipeline)
      : Config(std::move(Options)), Log(Log),
        Passes(Config.Passes, TopLevelPasses, Pipeline),
        Filter(Config.Functions),
        Html(Config.HtmlFile.empty()
                 ? nullptr
                 : std::make_unique<Page>(Filter, std::move(Sources))),
        Steps(Config, Filter, Html.get(), Log) {}

  void start(const Module &M) {
    Main = &M;
    Current = nullptr;
    for (const Function &F : M)
      Filter.matches(F.getName());
    if (Html) {
      Html->Title = M.getModuleIdentifier();
      Html->Figures.readProgram(M);
    }
    Steps.recordInput(snapshot({Main}));
  }

  /// The first piece is the main module itself, which has been cut down without
  /// any callback.
  void beginPiece() {
    assert(!Open.empty() && "pieces are made by a pass");
    Open.back().RunsPieces = PieceIsNew = true;
    MainIsPiece = countDefinitions(*Main) < Open.back().Definitions;
    Current = nullptr;
  }

  /// `Name` is empty for a pass manager or an adaptor.
  void begin(StringRef Name, const Any &IR) {
    bool Inside = any_of(Open, [](auto &Outer) { return Outer.IsTopLevel; });
    OpenPass &Pass = Open.emplace_back(OpenPass{Name, Passes.isTopLevel(Name)});
    Pass.On = unitOf(IR);
    if (Pass.IsTopLevel && Main && Pass.On.M == Main)
      Pass.Definitions = countDefinitions(*Main);
    if (Html && Pass.On.M && std::exchange(PieceIsNew, false))
      Html->Figures.readNewPiece(*Pass.On.M);
    if (Name.empty() || !Passes.selects(Name, Inside))
      return;
    const std::vector<std::string> &Functions = Pass.On.Functions;
    auto Chosen = [&](StringRef Symbol) { return Filter.matches(Symbol); };
    if (!Pass.On.M || (!Functions.empty() && none_of(Functions, Chosen)))
      return;
    Pass.Run = {Name.str(), describe(Pass.On), snapshot(Pass.On)};
    Pass.Run.AlwaysListed = !Inside && Functions.empty() && Pass.On.M == Main;
    if (Html && !Main)
      Html->Figures.readProgram(*Pass.On.M);
    if (Html)
      Pass.Run.Began = Html->Figures.position();
  }

  void end(StringRef PassID, const PreservedAnalyses &Preserved) {
    OpenPass Pass = std::move(Open.back());
    Open.pop_back();
    MainIsPiece &= !Pass.RunsPieces;
    bool Changed = Pass.ChangedInside || !Preserved.areAllPreserved();
    if (Changed && !Open.empty())
      Open.back().ChangedInside = true;
    if (Changed && !PassID.starts_with("PassManager<")) {
      Current = nullptr;
      // Passes that are not steps count too, or a step would get their credit.
      if (Html && Pass.On.M)
        measure(Pass);
    }
    if (!Pass.Run.Before)
      return;
    Pass.Run.After = Changed ? snapshot(Pass.On) : Pass.Run.Before;
    Steps.record(Pass.Run);
  }

  StringRef runningPass() const {
    for (const OpenPass &Pass : reverse(Open))
      if (!Pass.Name.empty())
        return Pass.Name;
    return "";
  }

  PassRun *runningStep() {
    for (OpenPass &Pass : reverse(Open))
      if (Pass.Run.Before)
        return &Pass.Run;
    return nullptr;
  }

  Error finish(const Outcome &Result) {
    for (StringRef Pass : Passes.missing())
      Log << "nvptx-opt: warning: --diff-passes: no pass named '" << Pass
          << "' ran; -print-pipeline-passes lists the passes\n";
    for (StringRef Pattern : Filter.unmatched())
      Log << "nvptx-opt: warning: --diff-functions: no function matches '"
          << Pattern << "'; give a symbol, a demangled name or a glob\n";
    return Steps.finish(Result);
  }

  const DiffConfig Config;
  raw_ostream &Log;
  PassSelection Passes;
  FunctionFilter Filter;
  /// Null unless a page is wanted.
  std::unique_ptr<Page> Html;

private:
  std::string describe(const Unit &On) const {
    if (!On.Functions.empty())
      return "@" + join(On.Functions, ", @");
    if (!Main)
      return On.M->getModuleIdentifier();
    return On.M == Main && !MainIsPiece ? "" : "a piece of the module";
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

  void measure(const OpenPass &Ended) {
    const Module &M = *Ended.On.M;
    if (Ended.RunsPieces)
      Html->Figures.readProgram(M);
    else if (Ended.On.Functions.empty())
      Html->Figures.readAgain(M);
    for (const std::string &Name : Ended.On.Functions)
      Html->Figures.readAgain(M, Name);
  }

  Recorder Steps;
  /// Passes also run on each input before this is linked from them, and on the
  /// pieces that the optimiser cuts it into.
  const Module *Main = nullptr;
  bool MainIsPiece = false;
  /// Whether no pass has begun on the latest piece.
  bool PieceIsNew = false;
  /// The main module's snapshot, until a pass changes anything.
  std::shared_ptr<const Snapshot> Current;
  std::vector<OpenPass> Open;
};

Watcher::Watcher(const DiffConfig &Config, SourceFolders Sources,
                 raw_ostream &Log, ArrayRef<StringRef> TopLevelPasses,
                 StringRef Pipeline)
    : Self(std::make_unique<Implementation>(Config, std::move(Sources), Log,
                                            TopLevelPasses, Pipeline)) {}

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

void Watcher::attachToPiece(PassInstrumentationCallbacks &Callbacks) {
  Self->beginPiece();
  attach(Callbacks);
}

void Watcher::start(const Module &M) { Self->start(M); }

void Watcher::end(const Module &M) {
  if (Self->Html)
    Self->Html->Final.emplace(M);
}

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

void Watcher::error(const Twine &Text) {
  if (Self->Html)
    Self->Html->addError(Self->runningPass(), Text.str());
}

Error Watcher::finish(const Outcome &Result) { return Self->finish(Result); }

} // namespace nvptxopt
