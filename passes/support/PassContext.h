#ifndef NVPTX_OPT_PASSES_SUPPORT_PASSCONTEXT_H
#define NVPTX_OPT_PASSES_SUPPORT_PASSCONTEXT_H

#include "passes/support/PassOptions.h"

#include "llvm/ADT/Twine.h"

namespace llvm {
class Function;
class Module;
class Value;
template <typename, typename...> class AnalysisManager;
} // namespace llvm

namespace nvptxopt {

class Annotations;

/// The text between the angle brackets of `pass<first;second>`.
struct PassParameters {
  llvm::StringRef Text;

  bool has(llvm::StringRef Name) const;
};

/// What a pass gets besides the module. A pass is a function
/// `bool (llvm::Module &, PassContext &)` that returns whether it changed
/// anything; the registry wraps it for the new pass manager.
///
/// `At` below is an instruction, argument, function or variable of the module.
class PassContext {
public:
  using FunctionAnalyses = llvm::AnalysisManager<llvm::Function>;
  using ModuleAnalyses = llvm::AnalysisManager<llvm::Module>;

  PassContext(const char *PassName, PassParameters Parameters, llvm::Module &M,
              const PassOptions &Options, ModuleAnalyses &Analyses)
      : PassName(PassName), Parameters(Parameters), M(M), Options(Options),
        Analyses(Analyses) {}

  const PassOptions &options() const { return Options; }
  const GpuTarget &target() const { return Options.Target; }
  bool hasParameter(llvm::StringRef Name) const { return Parameters.has(Name); }

  // Cached results are dropped after a pass that changes the module. A pass
  // that asks again after an edit of its own must invalidate them first.

  FunctionAnalyses &analyses() const;
  /// The result of a module analysis, which needs no registering.
  template <typename Analysis, typename Manager = ModuleAnalyses>
  typename Analysis::Result &moduleResult() const {
    // The manager's type is complete only where this is instantiated.
    Manager &Cache = Analyses;
    Cache.registerPass([] { return Analysis(); });
    return Cache.template getResult<Analysis>(M);
  }
  Annotations &annotations() const;
  /// Drops the results for a function that was edited or is to be deleted.
  void invalidate(llvm::Function &F) const;
  /// Drops the results for the module and all its functions.
  void invalidateModule() const;

  /// Whether anyone listens, for remarks that are costly to work out.
  bool remarksEnabled() const;
  void remark(const llvm::Value &At, const llvm::Twine &Message) const;
  void missed(const llvm::Value &At, const llvm::Twine &Message) const;

  void warning(const llvm::Value &At, const llvm::Twine &Message) const;
  void warning(const llvm::Twine &Message) const;
  /// Rejects the input. Later passes still run, so that one run reports every
  /// problem: the module must stay valid.
  void error(const llvm::Value &At, const llvm::Twine &Message) const;
  void error(const llvm::Twine &Message) const;

private:
  const char *PassName;
  PassParameters Parameters;
  llvm::Module &M;
  const PassOptions &Options;
  ModuleAnalyses &Analyses;
};

/// How a message refers to a value: a symbol by its demangled name in quotes,
/// a parameter by its position, an instruction by its text.
std::string describe(const llvm::Value &V);

} // namespace nvptxopt

#endif
