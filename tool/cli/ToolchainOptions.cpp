// The options that exist for other programs' sake: clang, llc's callers and
// rustc.

#include "tool/cli/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace nvptxopt {

/// An option that callers of another tool pass, and that changes nothing here.
static Option ignored(StringRef Name, StringRef ValueName, StringRef Help) {
  return {Name, ValueName.empty() ? Option::Flag : Option::Required, ValueName,
          Help, [](PartialRequest &, StringRef) { return true; }};
}

static bool setArch(PartialRequest &R, StringRef Arch) {
  R.CalledAsLlc = true;
  R.Settings.Arch = Arch;
  return Arch == "nvptx" || Arch == "nvptx64";
}

static bool setFileType(PartialRequest &R, StringRef Type) {
  R.CalledAsLlc = true;
  R.DisableOutput = Type == "null";
  R.Emit = OutputKind::Ptx;
  return Type == "asm" || Type == "null";
}

static bool setLevel(PartialRequest &R, StringRef Digit) {
  constexpr OptLevel Levels[] = {OptLevel::O0, OptLevel::O1, OptLevel::O2,
                                 OptLevel::O3};
  unsigned Level = 0;
  if (!to_integer(Digit, Level, 10) || Level >= std::size(Levels))
    return false;
  R.Settings.Level = Levels[Level];
  return true;
}

static bool setFmaLevel(PartialRequest &R, StringRef Level) {
  R.Settings.Passes.Math.FuseMultiplyAdd = Level != "0";
  return is_contained({"0", "1", "2"}, Level);
}

static bool setContraction(PartialRequest &R, StringRef Mode) {
  R.Settings.Passes.Math.FuseMultiplyAdd =
      Mode == "on" ? std::nullopt : std::optional(Mode == "fast");
  return is_contained({"fast", "on", "off"}, Mode);
}

static bool setRustTarget(PartialRequest &R, StringRef Triple) {
  R.NamesRustTarget = true;
  R.Settings.Triple = Triple;
  return true;
}

static bool setOutput(PartialRequest &R, StringRef Path) {
  R.Settings.Output = Path;
  return true;
}

static bool exportRustSymbol(PartialRequest &R, StringRef Name) {
  R.ExportsRustSymbols = true;
  R.Settings.Passes.Link.Exports.push_back(Name.str());
  return true;
}

std::vector<Option> toolchainOptions() {
  return {
      // The parser takes this one off, with all that follows it.
      ignored(
          "wrap", "",
          "Run the clang command that follows, and compile its device code"),
      {"march", Option::Required, "nvptx|nvptx64",
       "As in llc: the pointer width. The output is PTX", setArch},
      {"filetype", Option::Required, "asm|null", "As in llc: PTX, or no output",
       setFileType},
      {"O", Option::Required, "0|1|2|3", "As in llc: the same as -O0 to -O3",
       setLevel},
      {"nvptx-fma-level", Option::Required, "0|1|2",
       "As in llc: --fmad, or --fmad=false for 0", setFmaLevel},
      {"fp-contract", Option::Required, "fast|on|off",
       "As in llc: --fmad, the default, or --fmad=false", setContraction},
      ignored("asm-verbose", "", "From llc's callers; ignored"),
      ignored("disable-verify", "", "From llc's callers; ignored"),
      {"export-symbol", Option::Required, "NAME",
       "From rustc: --internalize and --export", exportRustSymbol},
      {"target", Option::Required, "TRIPLE", "From rustc: -mtriple",
       setRustTarget},
      {"target-cpu", Option::Required, "CPU", "From rustc: -mcpu", addCpus},
      {"output", Option::Required, "FILE", "From rustc: -o", setOutput},
      ignored("target-feature", "FEATURES",
              "From rustc; ignored, since the modules name them too"),
      ignored("L", "DIR", "From rustc; ignored"),
      ignored("debug", "", "From rustc; ignored"),
      ignored("lto", "", "From rustc; ignored"),
  };
}

bool isBackEndOption(StringRef Name) {
  static const Regex Known(
      "^((disable-)?nvptx-.+|nvvm-.+|enable-no-.+-fp-math|denormal-fp-math.*|"
      "relocation-model|code-model|frame-pointer|debugger-tune|dwarf-version|"
      "verify-machineinstrs)$");
  return Known.match(Name);
}

} // namespace nvptxopt
