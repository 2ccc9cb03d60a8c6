#include "passes/workarounds/Hooks.h"

#include "llvm/CodeGen/StackProtector.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/IPO/Inliner.h"

#include <condition_variable>
#include <mutex>

using namespace llvm;

namespace nvptxopt {

[[noreturn]] static void reportMissing(const Twine &What) {
  reportFatalInternalError("this LLVM has no " + What +
                           "; see passes/workarounds/Hooks.h");
}

namespace {

struct FlagState {
  StringRef Name;
  unsigned Holders = 0;
  bool Usual = false;

  cl::opt<bool> &option() const {
    cl::Option *Found = cl::getRegisteredOptions().lookup(Name);
    if (!Found)
      reportMissing("option -" + Name);
    return *static_cast<cl::opt<bool> *>(Found);
  }
};

} // namespace

static std::mutex FlagLock;
static std::condition_variable FlagReleased;

static FlagState &stateOf(LlvmFlag Flag) {
  static FlagState States[] = {{"nvptx-short-ptr"},
                               {"disable-auto-upgrade-debug-info"},
                               {"enable-dse-partial-store-merging"}};
  return States[static_cast<int>(Flag)];
}

ScopedLlvmFlag::ScopedLlvmFlag(LlvmFlag Flag, bool Value) : Flag(Flag) {
  std::unique_lock Locked(FlagLock);
  FlagState &State = stateOf(Flag);
  cl::opt<bool> &Option = State.option();
  FlagReleased.wait(Locked, [&] { return !State.Holders || Option == Value; });
  if (State.Holders++ == 0) {
    State.Usual = Option;
    Option = Value;
  }
}

ScopedLlvmFlag::~ScopedLlvmFlag() {
  std::lock_guard Locked(FlagLock);
  FlagState &State = stateOf(Flag);
  if (--State.Holders == 0) {
    State.option() = State.Usual;
    FlagReleased.notify_all();
  }
}

namespace {

/// A pass manager shows its list only to the classes that derive from it.
struct OpenPassManager : ModulePassManager {
  static auto &passesOf(ModulePassManager &Manager) {
    return Manager.*&OpenPassManager::Passes;
  }
};

struct EditPass : FunctionPass {
  static inline char ID = 0;
  StringRef Name;
  std::function<bool(Function &)> Edit;

  EditPass(StringRef Name, std::function<bool(Function &)> Edit)
      : FunctionPass(ID), Name(Name), Edit(std::move(Edit)) {}

  StringRef getPassName() const override { return Name; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesCFG();
    // Instruction selection needs this result, and cannot have it made again.
    Usage.addPreserved<StackProtector>();
  }
  bool runOnFunction(Function &F) override { return Edit(F); }
};

} // namespace

ModuleInlinerWrapperPass &inlinerOf(ModulePassManager &Passes) {
  using Model = detail::PassModel<Module, ModuleInlinerWrapperPass,
                                  ModuleAnalysisManager>;
  for (auto &Pass : OpenPassManager::passesOf(Passes))
    if (Pass->name() == ModuleInlinerWrapperPass::name())
      return static_cast<Model &>(*Pass).Pass;
  reportMissing("inliner in its default pipeline");
}

void HookedPassManager::insertBefore(StringRef Pass, StringRef Name,
                                     std::function<bool(Function &)> Edit) {
  assert(Added.empty() && "hooks come before the back end's passes");
  Pending.push_back({Pass, Name, /*IsAfter=*/false, std::move(Edit)});
}

void HookedPassManager::insertAfter(StringRef Pass, StringRef Name,
                                    std::function<bool(Function &)> Edit) {
  insertBefore(Pass, Name, std::move(Edit));
  Pending.back().IsAfter = true;
}

void HookedPassManager::expectInOrder(StringRef First, StringRef Second) {
  Orders.emplace_back(First, Second);
}

void HookedPassManager::add(Pass *Next) {
  const PassInfo *Info = Pass::lookupPassInfo(Next->getPassID());
  StringRef Name = Added.emplace_back(Info ? Info->getPassArgument() : "");
  auto IsDue = [&](const Insertion &Hook) { return Hook.Beside == Name; };
  auto AddHooks = [&](bool After) {
    for (Insertion &Hook : make_filter_range(Pending, IsDue))
      if (Hook.IsAfter == After)
        PassManager::add(new EditPass(Hook.Name, std::move(Hook.Edit)));
  };
  AddHooks(/*After=*/false);
  PassManager::add(Next);
  AddHooks(/*After=*/true);
  llvm::erase_if(Pending, IsDue);
}

void HookedPassManager::runChecked(Module &M) {
  if (!Pending.empty())
    reportMissing("back-end pass " + Pending.front().Beside);
  for (auto [First, Second] : Orders)
    if (std::find(find(Added, First), Added.end(), Second) == Added.end())
      reportMissing("back-end pass " + First + " followed by " + Second);
  run(M);
}

} // namespace nvptxopt
