// The order of the passes, with the reason for each place.

#include "passes/Pipeline.h"
#include "passes/support/PassContext.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace nvptxopt {

namespace {

class PassList {
public:
  template <typename... Texts> void add(const Texts &...Passes) {
    (Names.emplace_back(Passes), ...);
  }
  /// Adds `Pass<Parameter>` if the condition holds, and plain `Pass` if not.
  void addWith(StringRef Pass, StringRef Parameter, bool Condition) {
    Names.push_back(Condition ? (Pass + "<" + Parameter + ">").str()
                              : Pass.str());
  }
  std::string text() const { return join(Names, ","); }

private:
  std::vector<std::string> Names;
};

} // namespace

/// normalize-abi<early> precedes the optimiser, and leaves for later whatever
/// hides the types of fields. normalize-abi<late> repairs what the optimiser
/// made, and does not repeat what the first run said about the input.
std::string abiPasses(PassParameters Given) {
  bool IsEarly = Given.has("early"), IsLate = Given.has("late");
  PassList Passes;
  if (!IsLate)
    Passes.add("check-forwarded-variadics", "regroup-variadic-structs");
  // A call may reach a kernel through an alias.
  Passes.addWith("resolve-aliases", "quiet", IsLate);
  Passes.add("inline-opencl-bodies");
  // From here on, every call follows the rules for device functions.
  Passes.addWith("redirect-kernel-calls", "quiet", IsLate);
  Passes.add("make-slots-generic", "lower-va-lists", "make-byval-generic",
             "legalize-empty-parameters", "widen-odd-parameters",
             "legalize-variadic-calls", "spill-wide-variadics",
             "limit-parameter-alignment", "extend-small-integers");
  if (!IsLate)
    Passes.add("check-interfaces");
  if (!IsEarly)
    Passes.add("pass-short-byval-as-value");
  Passes.addWith("keep-byval-padding", "early", IsEarly);
  return Passes.text();
}

std::string debugAddressPasses(PassParameters Given) {
  PassList Passes;
  Passes.addWith("copy-params-for-debugger", "O0", Given.has("O0"));
  Passes.add("classify-debug-addresses");
  return Passes.text();
}

static void supplyMissingFunctions(PassList &Passes) {
  Passes.add("lower-printf", "lower-runtime-calls", "link-libraries");
}

/// Makes the module mean what its frontend meant, and links libraries.
static void addEarlyPasses(PassList &Passes, bool Optimizes,
                           bool KeepFullDebugInfo, const PassOptions &Options) {
  Passes.add(InputPasses, "record-target");
  // Users' libraries and libclc need all that follows, like any other input.
  // The optimiser weighs each call, which a large general library needs.
  bool HasLibraries = !Options.Link.Libraries.empty();
  StringRef LinkSources = Optimizes && HasLibraries
                              ? "link-libraries<source;no-inline>"
                              : "link-libraries<source>";
  Passes.add(LinkSources);
  // `new` must find the program's own malloc, be it in a library or about to be
  // hidden.
  if (Options.Link.Internalize || HasLibraries)
    Passes.add("lower-printf", "lower-runtime-calls", LinkSources);
  Passes.add("drop-host-attributes");
  // Everything after this needs to know what is a kernel or a texture.
  Passes.add("emit-annotations");
  // The optimiser would fold a read of a texture variable to undef.
  Passes.add("substitute-texsurf-handles");
  // Argument names and types come from debug info, which is trimmed next.
  if (Options.Annotations.KernelArgInfo)
    Passes.add("emit-kernel-arg-info");
  Passes.addWith("normalize-debug-info", "lines-only",
                 Optimizes && !KeepFullDebugInfo);
  // A function that takes the address of a label could not be copied.
  Passes.add("lower-computed-goto");
  // The optimiser would turn a call to a kernel into `unreachable`.
  Passes.addWith("normalize-abi", "early", Optimizes);
  if (Options.Link.Internalize)
    Passes.add("internalize-symbols");
  // Nothing calls a kernel any more, and what will be hidden is hidden.
  Passes.add("clear-shared-variables");
  // Constants are folded from here on.
  Passes.add("restate-misfolded-operations");
  // The flags are for the user's code: libdevice has its own rounding rules.
  Passes.add("lower-math", "apply-math-flags");
  // Library code is optimised together with its callers.
  supplyMissingFunctions(Passes);
  // Now the only functions without a body are those that will stay so.
  Passes.add("infer-convergence");
}

static void addOptimizer(PassList &Passes, OptLevel Level) {
  // The optimiser would delete kernels that nothing calls, writes that are read
  // through parameter space, and some mistakes, such as a store to a constant.
  Passes.add("keep-visible-symbols", "copy-byval-params<early>",
             "check-nvptx<early>");
  // It would also split the store that clears an array into one for each
  // element.
  Passes.add("expand-memory-copies<early>");
  Passes.addWith("optimize", nameOf(Level), true);
  // It narrows parameters, merges texture fetches, and makes calls of its own,
  // such as memcmp and llvm.exp2.
  Passes.add("normalize-abi<late>", "substitute-texsurf-handles", "lower-math");
  supplyMissingFunctions(Passes);
}

static void addMemoryPasses(PassList &Passes) {
  // Copies that can go must be gone before the rest are made, and which fields
  // hold global pointers is plain only until then.
  Passes.add("read-params-in-place", "mark-global-pointers",
             "copy-byval-params");
  // The rest need to know the address space of each access.
  Passes.add("propagate-address-spaces", "route-constant-reads",
             "fold-shared-offsets", "keep-differences-wide");
  // This chooses by address space, and hides from later analyses what it does.
  Passes.add("lower-private-atomics");
}

/// These need address spaces, and InstCombine would undo them.
static void addFinalOptimizations(PassList &Passes) {
  Passes.add("function(fold-launch-sizes,hoist-divisors,join-address-sums,"
             "widen-partial-loads)");
}

/// Makes kernels fast and legal.
static void addLatePasses(PassList &Passes, bool IsO0) {
  Passes.add("honor-denormal-inputs", "keep-allocas-in-loops",
             "lower-wide-conversions", "expand-shared-tables");
  addMemoryPasses(Passes);
  if (!IsO0)
    addFinalOptimizations(Passes);
  // Private atomics are gone by now, and need no ordering.
  Passes.add("keep-atomic-denormals", "lower-atomics");
  // The optimiser would remove the padding.
  Passes.add("reserve-shared-null", "reserve-constant-null");
  Passes.add("legalize-initializers", "legalize-names");
  // Address classes describe where variables ended up.
  Passes.addWith("rewrite-debug-address-class", "O0", IsO0);
  // The last copies have been made, and their address spaces are known.
  Passes.addWith("expand-memory-copies", "O0", IsO0);
  // Any pass above may make such operations, and none needs them gone.
  Passes.add("legalize-operations", "check-nvptx", "drop-private-marks");
}

std::string pluginPipeline() {
  PassList Passes;
  // A link-time pipeline has no start at which this could have run.
  Passes.add("infer-convergence");
  // The host's optimiser has run, without the loop passes that `optimize` has.
  Passes.add("function(fold-launch-sizes,relax-assembly,loop-simplify,"
             "loop-mssa(unswitch-uniform-loops),"
             "mark-array-loops,loop(unroll-table-loops<O3>),sroa,loop-simplify,"
             "unroll-ring-loops,sroa<preserve-cfg>,"
             "unroll-convergent-loops,make-fast-loops,"
             "instcombine<no-verify-fixpoint>,simplifycfg)");
  addMemoryPasses(Passes);
  addFinalOptimizations(Passes);
  Passes.add("expand-memory-copies", "drop-private-marks");
  return Passes.text();
}

std::string defaultPipeline(OptLevel Level, bool KeepFullDebugInfo,
                            const PassOptions &Options) {
  PassList Passes;
  bool Optimizes = Level > OptLevel::O0;
  addEarlyPasses(Passes, Optimizes, KeepFullDebugInfo, Options);
  if (Optimizes)
    addOptimizer(Passes, Level);
  addLatePasses(Passes, Level == OptLevel::O0);
  return Passes.text();
}

} // namespace nvptxopt
