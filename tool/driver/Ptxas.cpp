#include "tool/driver/Ptxas.h"
#include "tool/driver/Toolkit.h"
#include "tool/ptx/Statements.h"

using namespace llvm;

namespace nvptxopt {

std::vector<std::string> requestedPtxasFlags(const Config &Settings) {
  std::vector<std::string> Flags;
  // ptxas would fuse what libdevice and inline assembly leave unrounded.
  if (Settings.Passes.Math.FuseMultiplyAdd == false)
    Flags.emplace_back("--fmad=false");
  append_range(Flags, Settings.PtxasArguments);
  return Flags;
}

static std::vector<std::string> flagsFor(const Config &Settings,
                                         StringRef Ptx) {
  std::vector<std::string> Flags = {"-arch=" + Settings.Passes.Target.Cpu};
  if (Settings.Relocatable)
    Flags.emplace_back("-c");
  ptx::Module Model(Ptx);
  if (Model.IsDebug)
    Flags.emplace_back("-g");
  else if (hasLineTable(Model))
    Flags.emplace_back("-lineinfo");
  append_range(Flags, requestedPtxasFlags(Settings));
  return Flags;
}

static Error withHint(Error Failure, StringRef Cpu) {
  std::string Text = toString(std::move(Failure));
  if (StringRef(Text).contains("not defined for option 'gpu-name'"))
    return createStringError(
        "the installed ptxas does not know " + Cpu +
        "; choose another GPU with -mcpu or another toolkit with --cuda-path, "
        "or write PTX, which the driver compiles for any newer GPU");
  return createStringError(Text);
}

Expected<std::string> assembleCubin(const Job &Work, StringRef Ptx) {
  constexpr StringRef Input = "module.ptx", Output = "module.cubin";
  const Config &Settings = Work.Settings;
  std::unique_ptr<Workspace> Space;
  if (Error Problem = Workspace::create().moveInto(Space))
    return Problem;
  if (Error Problem = Space->write(Input, Ptx))
    return Problem;
  std::vector<std::string> Arguments = {Space->path(Input), "-o",
                                        Space->path(Output)};
  append_range(Arguments, flagsFor(Settings, Ptx));
  Expected<std::string> Cubin =
      runToolkitProgram("ptxas", Arguments, *Space, Output,
                        Settings.Passes.Link, *Work.Diagnostics);
  if (!Cubin)
    return withHint(Cubin.takeError(), Settings.Passes.Target.Cpu);
  return Cubin;
}

} // namespace nvptxopt
