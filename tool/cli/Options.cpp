#include "tool/cli/Options.h"
#include "passes/workarounds/Workarounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace nvptxopt {

/// Names the field of the request that an option sets.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FIELD(PATH) [](PartialRequest &R) -> auto & { return R.PATH; }
#define SETTING(PATH) FIELD(Settings.PATH)

static Option flag(StringRef Name, auto Field, StringRef Help) {
  return {Name, Option::Flag, "", Help, [=](PartialRequest &R, StringRef On) {
            Field(R) = On == "true";
            return true;
          }};
}

static Option choice(StringRef Name, auto Field, auto Value, StringRef Help) {
  return {Name, Option::Flag, "", Help, [=](PartialRequest &R, StringRef On) {
            if (On == "true")
              Field(R) = Value;
            return true;
          }};
}

static Option text(StringRef Name, StringRef ValueName, auto Field,
                   StringRef Help, Option::ValueRule Rule = Option::Required) {
  return {Name, Rule, ValueName, Help, [=](PartialRequest &R, StringRef Value) {
            Field(R) = Value.str();
            return true;
          }};
}

static Option number(StringRef Name, auto Field, StringRef Help) {
  return {Name, Option::Required, "N", Help,
          [=](PartialRequest &R, StringRef Value) {
            return to_integer(Value, Field(R), 10);
          }};
}

static Option pattern(StringRef Name, auto Field, StringRef Help) {
  return {Name, Option::Required, "REGEX", Help,
          [=](PartialRequest &R, StringRef Value) {
            Field(R) = Value.str();
            return Value.empty() || Regex(Value).isValid();
          }};
}

/// Each use adds a value, which may hold commas.
static Option repeated(StringRef Name, StringRef ValueName, auto Field,
                       StringRef Help) {
  return {Name, Option::Required, ValueName, Help,
          [=](PartialRequest &R, StringRef Value) {
            Field(R).push_back(Value.str());
            return !Value.empty();
          }};
}

static Option commaList(StringRef Name, auto Field, StringRef Help,
                        StringRef ValueName = "NAME,...") {
  return {Name, Option::Required, ValueName, Help,
          [=](PartialRequest &R, StringRef Value) {
            for (StringRef Item : split(Value, ','))
              if (!Item.empty())
                Field(R).push_back(Item.str());
            return true;
          }};
}

/// An option that LLVM implements itself.
static Option forwarded(StringRef Name, StringRef ValueName, StringRef Help) {
  return {Name, ValueName.empty() ? Option::Flag : Option::Required, ValueName,
          Help, [=](PartialRequest &R, StringRef Value) {
            R.Settings.LlvmArguments.push_back(
                ("-" + Name + "=" + Value).str());
            return true;
          }};
}

static bool setEmit(PartialRequest &R, StringRef Kind) {
  R.Emit = StringSwitch<std::optional<OutputKind>>(Kind)
               .Case("ll", OutputKind::Text)
               .Case("bc", OutputKind::Bitcode)
               .Case("ptx", OutputKind::Ptx)
               .Case("cubin", OutputKind::Cubin)
               .Case("fatbin", OutputKind::Fatbin)
               .Default(std::nullopt);
  return R.Emit.has_value();
}

bool addCpus(PartialRequest &R, StringRef List) {
  Config &Settings = R.Settings;
  for (StringRef Name : split(List, ',')) {
    // nvcc's name for the PTX of a GPU.
    std::string Cpu =
        Name.consume_front("compute_") ? "sm_" + Name.str() : Name.str();
    if (Settings.Cpu.empty())
      Settings.Cpu = Cpu;
    else if (!Cpu.empty() && Cpu != Settings.Cpu &&
             !is_contained(Settings.MoreCpus, Cpu))
      Settings.MoreCpus.push_back(Cpu);
  }
  return true;
}

static bool setRegisterLimit(PartialRequest &R, StringRef Value) {
  R.Settings.PtxasArguments.push_back("--maxrregcount=" + Value.str());
  unsigned Count = 0;
  return to_integer(Value, Count, 10);
}

static bool makeWarningsErrors(PartialRequest &R, StringRef On) {
  // As in other compilers, -w wins wherever it stands.
  if (R.Settings.Warnings != WarningPolicy::Hide)
    R.Settings.Warnings =
        On == "true" ? WarningPolicy::Fail : WarningPolicy::Print;
  return true;
}

static bool addFeatures(PartialRequest &R, StringRef Features) {
  std::string &All = R.Settings.Features;
  All += (All.empty() ? "" : ",") + Features.str();
  return true;
}

static bool addLaunchBounds(PartialRequest &R, StringRef Value) {
  auto [Kernel, Numbers] = Value.rsplit(':');
  LaunchBounds Bounds{Kernel.str()};
  SmallVector<StringRef, 3> Parts;
  Numbers.split(Parts, ',');
  std::array Fields = {&Bounds.MaxThreads, &Bounds.MinBlocks,
                       &Bounds.MaxClusterRank};
  if (Kernel.empty() || Parts.size() > Fields.size())
    return false;
  for (auto [Part, Field] : zip(Parts, Fields))
    if (!to_integer(Part, *Field, 10))
      return false;
  R.Settings.Passes.Annotations.Bounds.push_back(Bounds);
  return true;
}

static bool useFastMath(PartialRequest &R, StringRef On) {
  if (On == "true")
    R.Settings.Passes.Math = {.FlushToZero = true,
                              .PreciseDivision = false,
                              .PreciseSqrt = false,
                              .FuseMultiplyAdd = true,
                              .ApproximateFunctions = true};
  return true;
}

static bool setAtomics(PartialRequest &R, StringRef Meaning) {
  R.Settings.Passes.AssumeCudaAtomics = Meaning == "cuda";
  return Meaning == "cuda" || Meaning == "exact";
}

static bool disableWorkaround(PartialRequest &R, StringRef Id) {
  R.Settings.Passes.DisabledWorkarounds.push_back(Id.str());
  return findWorkaround(Id);
}

static std::vector<Option> outputOptions() {
  return {
      text("o", "FILE", SETTING(Output),
           "Output file; the default is - (standard output)"),
      {"emit", Option::Required, "ll|bc|ptx|cubin|fatbin",
       "Output format; otherwise from -S or the output's extension, otherwise "
       "bc",
       setEmit},
      flag("S", FIELD(Textual),
           "Write text: IR, or PTX if the output is named .ptx or .s"),
      flag("disable-output", FIELD(DisableOutput), "Write no output"),
      text("depfile", "FILE", SETTING(Depfile),
           "Write a Make rule that lists the inputs and libraries read"),
      choice("w", SETTING(Warnings), WarningPolicy::Hide, "Print no warnings"),
      {"Werror", Option::Flag, "", "Make warnings errors", makeWarningsErrors},
      commaList("Xptxas", SETTING(PtxasArguments), "Pass these on to ptxas",
                "OPTION,..."),
      {"maxrregcount", Option::Required, "N",
       "The most registers that ptxas gives a thread", setRegisterLimit},
  };
}

static std::vector<Option> pipelineOptions() {
  auto Level = SETTING(Level);
  return {
      choice("O0", Level, OptLevel::O0,
             "Our passes, with unoptimised code generation"),
      choice("O1", Level, OptLevel::O1, "Add LLVM's optimiser, briefly"),
      choice("O2", Level, OptLevel::O2, "Add LLVM's optimiser"),
      choice("O3", Level, OptLevel::O3,
             "Add LLVM's optimiser, for the fastest kernels"),
      choice("Os", Level, OptLevel::Os,
             "Add LLVM's optimiser, favouring small code"),
      choice("Oz", Level, OptLevel::Oz,
             "Add LLVM's optimiser, for the smallest code"),
      text("passes", "PIPELINE", SETTING(Pipeline),
           "Run exactly these passes, ours and LLVM's; -O then sets only the "
           "code generator's level"),
      flag("g", SETTING(KeepFullDebugInfo),
           "Keep variables and types, not only lines, when optimising"),
      flag("per-lane-loads", SETTING(Passes.PerLaneGenericLoads),
           "Read parameters and constants through L1 where the index may "
           "differ by lane (default true)"),
      number("j", SETTING(Jobs),
             "Threads to use; the default, 0, is one for each core"),
      number("split-cost", SETTING(SplitCost),
             "Least work, in instructions, for which a piece of a module gets "
             "a thread"),
  };
}

static std::vector<Option> targetOptions() {
  return {
      text("mtriple", "TRIPLE", SETTING(Triple),
           "Target triple; otherwise the module's, otherwise "
           "nvptx64-nvidia-cuda"),
      {"mcpu", Option::Required, "CPU,...",
       "GPU, such as sm_90, or several for a fatbin; otherwise the module's, "
       "otherwise sm_75",
       addCpus},
      {"arch", Option::Required, "CPU,...", "The same as -mcpu", addCpus},
      {"mattr", Option::Required, "FEATURES",
       "Target features; +ptxNN fixes the PTX version", addFeatures},
      flag("ftz", SETTING(Passes.Math.FlushToZero),
           "Flush single-precision denormals to zero"),
      flag("prec-div", SETTING(Passes.Math.PreciseDivision),
           "Round single-precision division as IEEE does (default true)"),
      flag("prec-sqrt", SETTING(Passes.Math.PreciseSqrt),
           "Round single-precision square roots as IEEE does (default true)"),
      flag("fmad", SETTING(Passes.Math.FuseMultiplyAdd),
           "Fuse multiplies and adds always, or with =false never; otherwise "
           "the IR decides"),
      {"use_fast_math", Option::Flag, "",
       "Trade precision for speed, as nvcc's option of this name does",
       useFastMath},
      {"atomics", Option::Required, "exact|cuda",
       "With cuda, atomic updates are relaxed and device-wide, as atomicAdd "
       "is, unless the IR gives a scope or a weaker ordering",
       setAtomics},
  };
}

static std::vector<Option> kernelOptions() {
  return {
      repeated("kernel", "NAME", SETTING(Passes.Annotations.Kernels),
               "Make this function a kernel"),
      {"launch-bounds", Option::Required, "NAME:MAX[,MIN[,RANK]]",
       "A kernel's most threads, least blocks per SM and largest cluster",
       addLaunchBounds},
      repeated("texture", "NAME", SETTING(Passes.Annotations.Textures),
               "Make this variable a texture"),
      repeated("surface", "NAME", SETTING(Passes.Annotations.Surfaces),
               "Make this variable a surface"),
      flag("kernel-arg-info", SETTING(Passes.Annotations.KernelArgInfo),
           "Write kernel_arg_* metadata"),
  };
}

static std::vector<Option> linkOptions() {
  return {
      repeated("link", "FILE", SETTING(Passes.Link.Libraries),
               "Take what is needed from this library"),
      text("libdevice", "FILE", SETTING(Passes.Link.Libdevice),
           "NVIDIA's maths library; otherwise searched for"),
      text("libclc", "FILE", SETTING(Passes.Link.Libclc),
           "OpenCL's built-in functions; otherwise searched for"),
      text("cuda-path", "DIR", SETTING(Passes.Link.CudaPath),
           "The CUDA toolkit that has libdevice and ptxas"),
      flag("internalize", SETTING(Passes.Link.Internalize),
           "Hide all but kernels and exports, so that unused code can go"),
      repeated("export", "NAME", SETTING(Passes.Link.Exports),
               "Keep this symbol visible under --internalize"),
      flag("relocatable", FIELD(Relocatable),
           "Allow unresolved symbols in PTX"),
  };
}

static std::vector<Option> inspectionOptions() {
  return {
      flag("diff", SETTING(Diff.Unified),
           "Print a diff for each pass that changes the module"),
      commaList(
          "diff-passes", SETTING(Diff.Passes),
          "The passes that count as steps; 'default' and 'all' name many"),
      commaList("diff-functions", SETTING(Diff.Functions),
                "The functions to show: symbols, demangled names or globs"),
      text("diff-dir", "DIR", SETTING(Diff.Directory),
           "Save the module after each step"),
      text("diff-html", "FILE", SETTING(Diff.HtmlFile),
           "Write the steps as one offline page"),
      repeated("diff-sources", "DIR", SETTING(Diff.SourceFolders),
               "A folder from which the page may show source files"),
      text("report", "FILE", SETTING(Report),
           "Describe each kernel: a table, or JSON in FILE", Option::Optional),
      pattern("pass-remarks", SETTING(Remarks.Passed),
              "Say what the matching passes did"),
      pattern("pass-remarks-missed", SETTING(Remarks.Missed),
              "Say what the matching passes left alone, and why"),
      pattern("pass-remarks-analysis", SETTING(Remarks.Analysis),
              "Say what the matching passes found"),
      text("pass-remarks-output", "FILE", SETTING(Remarks.File),
           "Save all remarks"),
      pattern("pass-remarks-filter", SETTING(Remarks.FileFilter),
              "Save only the remarks of the matching passes"),
      text("pass-remarks-format", "yaml|bitstream", SETTING(Remarks.FileFormat),
           "The format of the saved remarks"),
      forwarded("print-before", "NAME,...", "Print the IR before these passes"),
      forwarded("print-after", "NAME,...", "Print the IR after these passes"),
      forwarded("print-before-all", "", "Print the IR before each pass"),
      forwarded("print-after-all", "", "Print the IR after each pass"),
      flag("print-pipeline-passes", SETTING(PrintPipeline),
           "Print the pipeline in the syntax of -passes, and stop"),
      flag("time-passes", SETTING(TimePasses), "Print the time of each pass"),
      text("ftime-trace", "FILE", SETTING(TimeTrace),
           "Write a time trace; the default is the output's name plus .json",
           Option::Optional),
      flag("verify-each", SETTING(VerifyEach),
           "Verify the module after each pass"),
      flag("abort-on-crash", SETTING(AbortOnCrash),
           "Let the signal of a crash through, for fuzzers and debuggers"),
      {"disable-workaround", Option::Required, "ID",
       "Let one of the bugs in --list-workarounds happen", disableWorkaround},
      repeated("mllvm", "OPTION", SETTING(LlvmArguments),
               "Set one of LLVM's own options"),
  };
}

static std::vector<Option> aboutOptions() {
  auto What = FIELD(What);
  return {
      choice("help", What, Action::Help, "Show the main options"),
      choice("h", What, Action::Help, "The same as --help"),
      choice("help-all", What, Action::FullHelp, "Show all options"),
      choice("version", What, Action::Version, "Show the version"),
      choice("list-passes", What, Action::ListPasses, "List our passes"),
      choice("list-workarounds", What, Action::ListWorkarounds,
             "List the bugs of LLVM and ptxas that the tool avoids"),
      choice("print-man-page", What, Action::ManPage, "Write the man page"),
      choice("print-bash-completion", What, Action::BashCompletion,
             "Write the bash completion script"),
  };
}

ArrayRef<OptionGroup> optionTable() {
  static const OptionGroup Table[] = {
      {"Output", outputOptions()},
      {"Pipeline", pipelineOptions()},
      {"Target", targetOptions()},
      {"Kernels", kernelOptions()},
      {"Linking", linkOptions()},
      {"Looking inside", inspectionOptions()},
      {"For other toolchains", toolchainOptions()},
      {"About", aboutOptions()}};
  return Table;
}

std::string spelling(const Option &Entry) {
  // Options that opt, llc or clang also have keep their single dash.
  static const Regex Inherited(
      "^(.|O.|march|mattr|mcpu|mllvm|mtriple|arch|Werror|Xptxas|filetype|nvptx-"
      ".*|fp-contract|asm-verbose|disable-verify|pass.*|print-(before|after|"
      "pipeline).*|disable-output|"
      "time-passes|verify-each|ftime-trace)$");
  return (Inherited.match(Entry.Name) ? "-" : "--") + Entry.Name.str();
}

} // namespace nvptxopt
