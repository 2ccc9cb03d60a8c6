#include "tool/nvvm/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace nvptxopt {

/// Returns whether libNVVM has this option.
static bool apply(StringRef Option, Config &Settings) {
  auto [Name, Value] = Option.split('=');
  MathOptions &Math = Settings.Passes.Math;
  if (auto *Switch = StringSwitch<std::optional<bool> *>(Name)
                         .Case("-ftz", &Math.FlushToZero)
                         .Case("-fma", &Math.FuseMultiplyAdd)
                         .Case("-prec-div", &Math.PreciseDivision)
                         .Case("-prec-sqrt", &Math.PreciseSqrt)
                         .Default(nullptr)) {
    *Switch = Value == "1";
    return Value == "0" || Value == "1";
  }
  if (Name == "-opt") {
    Settings.Level = Value == "0" ? OptLevel::O0 : OptLevel::O3;
    return Value == "0" || Value == "3";
  }
  if (Name == "-arch" && Value.consume_front("compute_")) {
    Settings.Cpu = "sm_" + Value.str();
    return true;
  }
  // The modules' metadata decides on debug info, and the back end on tables.
  unsigned Percent = 0;
  return Option == "-g" || Option == "-generate-line-info" ||
         (Name == "-jump-table-density" && to_integer(Value, Percent, 10));
}

Expected<Config> readNvvmOptions(ArrayRef<const char *> Options) {
  Config Settings;
  Settings.Emit = OutputKind::Ptx;
  Settings.Cpu = "sm_75";
  Settings.Level = OptLevel::O3;
  Settings.KeepFullDebugInfo = true;
  Settings.Relocatable = true;
  for (StringRef Option : Options) {
    if (Option == "-gen-lto")
      return createStringError(
          "-gen-lto asks for NVIDIA's private LTO-IR; compile to PTX instead "
          "(in Numba, pass lto=False), or use NVIDIA's libNVVM");
    if (!apply(Option, Settings))
      return createStringError(Option + " is an unsupported option");
  }
  // Fusing is on by default, but counts as an optimisation.
  std::optional<bool> &Fuse = Settings.Passes.Math.FuseMultiplyAdd;
  Fuse = Settings.Level != OptLevel::O0 && Fuse.value_or(true);
  return Settings;
}

} // namespace nvptxopt
