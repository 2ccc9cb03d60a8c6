#include "tool/cli/Settle.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace nvptxopt {

/// The next tool would take a file of such a name for something else.
static bool namesForeignFormat(StringRef Extension) {
  return is_contained(
      {".o",     ".obj",   ".a",       ".lib", ".rlib", ".so",   ".dll",
       ".dylib", ".exe",   ".elf",     ".asm", ".sass", ".spv",  ".hsaco",
       ".wasm",  ".ltoir", ".optixir", ".mir", ".mlir", ".c",    ".cc",
       ".cpp",   ".cu",    ".cl",      ".h",   ".json", ".yaml", ".html"},
      Extension);
}

static Expected<OutputKind> outputKind(const PartialRequest &Result,
                                       OutputKind Usual) {
  if (Result.DisableOutput)
    return OutputKind::None;
  if (Result.Emit)
    return *Result.Emit;
  std::string Extension = sys::path::extension(Result.Settings.Output).lower();
  if (namesForeignFormat(Extension))
    return createStringError(
        "cannot write a " + Extension +
        " file; name the output .ptx, .cubin, .fatbin, .ll or .bc, or choose "
        "the format with --emit");
  if (Extension == ".ptx" || Extension == ".s")
    return OutputKind::Ptx;
  if (Result.Textual)
    return OutputKind::Text;
  return StringSwitch<OutputKind>(Extension)
      .Case(".ll", OutputKind::Text)
      .Case(".bc", OutputKind::Bitcode)
      .Case(".cubin", OutputKind::Cubin)
      .Case(".fatbin", OutputKind::Fatbin)
      .Default(Usual);
}

static bool isRustLibrary(StringRef Path) { return Path.ends_with(".rlib"); }

/// An archive that cannot be read is reported when it is linked.
static bool definesAny(StringRef Path, const StringSet<> &Names) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return false;
  auto Archive = expectedToOptional(object::Archive::create(**File));
  if (!Archive)
    return false;
  for (const object::Archive::Symbol &Symbol : (*Archive)->symbols())
    if (Names.contains(Symbol.getName()))
      return true;
  return false;
}

/// rustc names every crate, core included, and little of each is needed. But a
/// crate that defines an exported kernel is part of the program.
static void linkLikeRust(Request &Result) {
  LinkOptions &Link = Result.Settings.Passes.Link;
  Link.Internalize = true;
  Result.Options.emplace_back("-internalize");
  StringSet<> Exports(from_range, Link.Exports);
  erase_if(Result.Settings.Inputs, [&](const std::string &Path) {
    if (!isRustLibrary(Path) || definesAny(Path, Exports))
      return false;
    Link.Libraries.push_back(Path);
    Result.Options.push_back("-link=" + Path);
    return true;
  });
}

StringRef optionForOneGpu(const Config &Settings) {
  if (Settings.Report && !Settings.Report->empty())
    return "--report=FILE";
  if (Settings.Diff.writesFiles())
    return Settings.Diff.HtmlFile.empty() ? "--diff-dir" : "--diff-html";
  if (!Settings.Remarks.File.empty())
    return "-pass-remarks-output";
  return Settings.TimeTrace ? "-ftime-trace" : "";
}

static Error checkWrapping(const PartialRequest &Result) {
  const Config &Settings = Result.Settings;
  if (Result.Wrapped.empty())
    return createStringError("--wrap needs a clang command after it");
  if (Settings.Inputs != Config().Inputs || Settings.Output != "-" ||
      Result.Emit || Result.Textual || Result.DisableOutput ||
      Settings.PrintPipeline || !Settings.Depfile.empty() ||
      !Settings.Cpu.empty())
    return createStringError("with --wrap, clang's arguments name the inputs, "
                             "the outputs and the GPUs");
  return Error::success();
}

Error settle(PartialRequest &Result) {
  Config &Settings = Result.Settings;
  if (count(Settings.Inputs, "-") > 1)
    return createStringError("standard input can be read only once");
  if (Settings.Output.empty())
    return createStringError("-o needs a file name");
  if (Result.What == Action::Wrap) {
    Settings.Emit = OutputKind::None;
    return checkWrapping(Result);
  }

  bool CalledByRust =
      Result.ExportsRustSymbols ||
      (Result.NamesRustTarget && any_of(Settings.Inputs, isRustLibrary));
  if (CalledByRust)
    linkLikeRust(Result);
  // llc leaves unresolved symbols to a later link.
  Settings.Relocatable = Result.Relocatable.value_or(Result.CalledAsLlc);
  if (StringRef Single = optionForOneGpu(Settings);
      !Settings.MoreCpus.empty() && !Single.empty())
    return createStringError(Single + " describes one GPU; give one -mcpu");
  return outputKind(Result, CalledByRust || Result.CalledAsLlc
                                ? OutputKind::Ptx
                                : OutputKind::Bitcode)
      .moveInto(Settings.Emit);
}

} // namespace nvptxopt
