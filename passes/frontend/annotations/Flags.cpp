// The flags that name kernels, their bounds, textures and surfaces.

#include "passes/frontend/annotations/Sources.h"
#include "passes/nvvm/KernelBounds.h"
#include "passes/nvvm/Kernels.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace nvptxopt {

/// The names that a user may know a symbol by. For `_ZN2ns1fIiEEvT_` they are
/// that, `void ns::f<int>(int)` and `ns::f<int>`.
static std::array<std::string, 3> namesOf(const GlobalValue &Symbol) {
  std::string Mangled = Symbol.getName().str();
  std::string Full = demangle(Mangled), Short = Full;
  ItaniumPartialDemangler Parts;
  if (!Parts.partialDemangle(Mangled.c_str()) && Parts.isFunction()) {
    std::unique_ptr<char, decltype(&std::free)> Name(
        Parts.getFunctionName(nullptr, nullptr), &std::free);
    Short = Name.get();
  }
  return {Mangled, Full, Short};
}

template <typename Kind> static Kind *objectOf(GlobalValue &Symbol) {
  return dyn_cast_or_null<Kind>(Symbol.getAliaseeObject());
}

/// The function or variable that a flag names, or null after an error.
template <typename Kind>
static Kind *findSymbol(Module &M, StringRef Flag, StringRef Name,
                        PassContext &Context) {
  if (GlobalValue *Exact = M.getNamedValue(Name))
    if (Kind *Object = objectOf<Kind>(*Exact))
      return Object;

  SmallVector<std::string> Matches;
  Kind *Match = nullptr;
  std::string Nearest;
  unsigned LeastDistance = Name.size() / 3 + 2;
  for (GlobalValue &Symbol : M.global_values()) {
    Kind *Object = objectOf<Kind>(Symbol);
    if (!Object || Symbol.getName().starts_with("llvm."))
      continue;
    auto Names = namesOf(Symbol);
    if (is_contained(Names, Name)) {
      Match = Object;
      Matches.push_back(Names[0] + " for '" + Names[1] + "'");
    }
    for (const std::string &Other : Names) {
      unsigned Distance =
          Name.edit_distance_insensitive(Other, true, LeastDistance);
      if (Distance < LeastDistance)
        std::tie(LeastDistance, Nearest) = std::pair(Distance, Other);
    }
  }
  if (Matches.size() == 1)
    return Match;

  std::string Problem = (Flag + "=" + Name + ": ").str();
  if (!Matches.empty())
    Problem += "the name is overloaded; write " + join(Matches, ", or ");
  else
    Problem += std::string("the module has no ") +
               (std::is_same_v<Kind, Function> ? "function" : "variable") +
               " of that name" +
               (Nearest.empty() ? "" : "; did you mean '" + Nearest + "'?");
  Context.error(Problem);
  return nullptr;
}

static void applyKernelFlag(Module &M, StringRef Name, PassContext &Context) {
  auto *F = findSymbol<Function>(M, "--kernel", Name, Context);
  if (!F)
    return;
  if (F->isDeclarationForLinker())
    return Context.error("--kernel=" + Name + ": " + describe(*F) +
                         " is only declared; add the input that defines it");
  markKernel(*F, "--kernel", Context);
}

static void applyBoundsFlag(Module &M, const LaunchBounds &Flag,
                            PassContext &Context) {
  auto *F = findSymbol<Function>(M, "--launch-bounds", Flag.Kernel, Context);
  if (!F)
    return;
  if (!isKernel(*F))
    return Context.error("--launch-bounds=" + Flag.Kernel + ": " +
                         describe(*F) +
                         " is not a kernel; add --kernel=" + Flag.Kernel);
  for (auto [Which, Number] : {std::pair(MaxThreads, Flag.MaxThreads),
                               std::pair(MinBlocks, Flag.MinBlocks),
                               std::pair(MaxClusterRank, Flag.MaxClusterRank)})
    if (Number)
      setBound(*F, Which, Number);
}

void applyFlags(Module &M, Annotations &Known, PassContext &Context) {
  const AnnotationOptions &Flags = Context.options().Annotations;
  for (const std::string &Name : Flags.Kernels)
    applyKernelFlag(M, Name, Context);
  for (const LaunchBounds &Flag : Flags.Bounds)
    applyBoundsFlag(M, Flag, Context);

  auto MarkAll = [&](ArrayRef<std::string> Names, StringRef Flag, Role R) {
    for (const std::string &Name : Names)
      if (auto *Variable = findSymbol<GlobalVariable>(M, Flag, Name, Context))
        markVariable(*Variable, R, Known, Flag, Context);
  };
  MarkAll(Flags.Textures, "--texture", Role::Texture);
  MarkAll(Flags.Surfaces, "--surface", Role::Surface);
}

} // namespace nvptxopt
