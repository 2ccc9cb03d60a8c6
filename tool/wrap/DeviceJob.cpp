// Translates the flags of `clang -cc1`. Most need nothing: floating-point
// modes, pointer widths, the PTX version and launch bounds all stand in the IR.

#include "tool/wrap/DeviceJob.h"
#include "tool/driver/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

#include <cassert>

using namespace llvm;

namespace nvptxopt {

static bool compilesForNvptx(const Command &Job) {
  return Job.size() > 3 && Job[1] == "-cc1" && Job[2] == "-triple" &&
         StringRef(Job[3]).starts_with("nvptx");
}

bool writesPtx(const Command &Job) {
  return compilesForNvptx(Job) && is_contained(Job, "-S") &&
         is_contained(Job, "-o") && !is_contained(Job, "-emit-llvm");
}

bool defersToLinker(const Command &Job) {
  return compilesForNvptx(Job) && is_contained(Job, "-emit-llvm-bc") &&
         any_of(Job, [](StringRef Word) { return Word.starts_with("-flto="); });
}

/// Our option for a flag that stands alone, or nothing.
static std::string translateFlag(StringRef Flag) {
  if (Flag.consume_front("-Rpass"))
    return "-pass-remarks" + Flag.str();
  return StringSwitch<std::string>(Flag)
      .Cases({"-O0", "-O1", "-O2", "-O3", "-Os", "-Oz", "-w"}, Flag.str())
      .Cases({"-O", "-Og"}, "-O1")
      .Case("-Ofast", "-O3")
      // clang asks for more than lines only where ptxas does not optimise.
      .Cases({"-debug-info-kind=constructor", "-debug-info-kind=limited",
              "-debug-info-kind=standalone", "-debug-info-kind=unused-types"},
             "-g")
      .Default("");
}

/// Options for the host's back end reach device jobs too, and clang always
/// passes some that the IR or our pipeline already stands for.
static bool isOurLlvmOption(StringRef Option) {
  StringRef Name = Option.ltrim('-').split('=').first;
  initializeLlvm();
  return Name != "enable-memcpyopt-without-libcalls" &&
         Name != "nvptx-short-ptr" && cl::getRegisteredOptions().contains(Name);
}

Command splitDeviceJob(Command &Job, const std::string &Bitcode) {
  assert(writesPtx(Job));
  Command Ours = {Bitcode, "--emit=ptx", "-O0"}, Frontend;
  // Only CUDA without -fgpu-rdc promises that a file is the whole program.
  if (is_contained(Job, "-fgpu-rdc") || !is_contained(Job, "-fcuda-is-device"))
    Ours.emplace_back("--relocatable");

  for (size_t Index = 0; Index < Job.size(); ++Index) {
    StringRef Flag = Job[Index];
    StringRef Value = Index + 1 < Job.size() ? StringRef(Job[Index + 1]) : "";
    if (Flag == "-S") {
      append_values(Frontend, "-emit-llvm-bc", "-disable-llvm-passes");
    } else if (Flag == "-o") {
      Ours.push_back("-o=" + Job[++Index]);
      append_values(Frontend, "-o", Bitcode);
    } else if (Flag == "-mlink-builtin-bitcode" &&
               sys::path::filename(Value).starts_with("libdevice.")) {
      Ours.push_back("--libdevice=" + Job[++Index]);
    } else if (Flag == "-target-cpu" || Flag == "-mllvm") {
      if (Flag == "-target-cpu")
        Ours.push_back("-mcpu=" + Value.str());
      else if (isOurLlvmOption(Value))
        Ours.push_back("-mllvm=" + Value.str());
      append_values(Frontend, Flag.str(), Job[++Index]);
    } else {
      if (std::string Option = translateFlag(Flag); !Option.empty())
        Ours.push_back(Option);
      Frontend.push_back(Flag.str());
    }
  }
  Job = Frontend;
  return Ours;
}

} // namespace nvptxopt
