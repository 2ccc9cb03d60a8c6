#include "passes/link/library/OpenMpRuntime.h"
#include "passes/workarounds/OlderOpenMpRuntime.h"

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace nvptxopt {

/// openmp-opt calls these when it rewrites how a kernel starts its threads.
static constexpr StringLiteral LateCallees[] = {
    "__kmpc_barrier_simple_generic",
    "__kmpc_barrier_simple_spmd",
    "__kmpc_get_hardware_num_threads_in_block",
    "__kmpc_get_hardware_thread_id_in_block",
    "__kmpc_get_warp_size",
    "__kmpc_kernel_end_parallel",
    "__kmpc_kernel_parallel"};

static constexpr StringLiteral HostVariables[] = {
    "__omp_rtl_device_environment", "__omp_rtl_device_memory_pool",
    "__omp_rtl_device_memory_pool_tracker"};

/// openmp-opt knows a kernel by this call, until the call is inlined.
static bool startsOpenMpKernels(const Module &M) {
  const Function *Start = M.getFunction("__kmpc_target_init");
  return Start && any_of(Start->users(), IsaPred<CallBase>);
}

std::vector<std::string> unnamedOpenMpNeeds(const Module &M) {
  std::vector<std::string> Names;
  if (startsOpenMpKernels(M))
    for (StringRef Name :
         concat<const StringLiteral>(LateCallees, HostVariables))
      if (const GlobalValue *Symbol = M.getNamedValue(Name);
          !Symbol || Symbol->isDeclaration())
        Names.push_back(Name.str());
  return Names;
}

bool isOpenMpHostVariable(const GlobalValue &Symbol) {
  return is_contained(HostVariables, Symbol.getName());
}

/// Linking these after the optimiser would be too late, because it removes the
/// state that only they read.
static bool holdLateCallees(Module &M) {
  SmallVector<GlobalValue *> Held, Changing;
  collectUsedGlobalVariables(M, Held, /*CompilerUsed=*/true);
  bool AreNeeded = M.getModuleFlag("openmp") && startsOpenMpKernels(M);
  for (StringRef Name : LateCallees)
    if (Function *F = M.getFunction(Name);
        F && !F->isDeclaration() && is_contained(Held, F) != AreNeeded)
      Changing.push_back(F);
  if (Changing.empty())
    return false;
  if (AreNeeded) {
    appendToCompilerUsed(M, Changing);
    return true;
  }
  removeFromUsedLists(
      M, [&](Constant *Member) { return is_contained(Changing, Member); });
  for (GlobalValue *F : Changing) {
    F->removeDeadConstantUsers();
    if (F->hasLocalLinkage() && F->use_empty())
      F->eraseFromParent();
  }
  return true;
}

bool prepareForOpenMpOpt(Module &M, const PassOptions &Options) {
  if (!M.getModuleFlag("openmp-device"))
    return false;
  bool Changed = hideOlderOpenMpRuntime(M, Options);
  return holdLateCallees(M) || Changed;
}

} // namespace nvptxopt
