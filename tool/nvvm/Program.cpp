#include "tool/nvvm/Program.h"
#include "tool/driver/Compile.h"
#include "tool/driver/Diagnostics.h"
#include "tool/nvvm/Options.h"
#include "tool/nvvm/Recovery.h"
#include "tool/nvvm/Habits.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

namespace {

/// Gives a library in memory the path by which the passes ask for one.
class MemoryFile {
public:
  MemoryFile() : Descriptor(memfd_create("nvvm-library", MFD_CLOEXEC)) {}
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  bool fill(StringRef Content) const {
    return write(Descriptor, Content.data(), Content.size()) ==
           static_cast<ssize_t>(Content.size());
  }
  std::string path() const {
    return "/proc/self/fd/" + std::to_string(Descriptor);
  }

private:
  int Descriptor;
};

} // namespace

static bool isLibdevice(const NvvmModule &Library) {
  return expectedToOptional(getBitcodeTargetTriple({Library.Content, ""}))
      .value_or("")
      .ends_with("-gpulibs");
}

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  for (size_t At = Text.find(Old); At != std::string::npos;
       At = Text.find(Old, At + New.size()))
    Text.replace(At, Old.size(), New);
}

nvvmResult Program::build(Goal Wanted, ArrayRef<const char *> Options) {
  Log.clear();
  if (Wanted == Compile)
    Ptx.clear();
  raw_string_ostream Out(Log);
  auto Fail = [&](nvvmResult Code, const Twine &Text) {
    printMessage(Out, {DS_Error, "", Text.str()});
    return Code;
  };
  Config Settings;
  if (Error Problem = readNvvmOptions(Options).moveInto(Settings))
    return Fail(NVVM_ERROR_INVALID_OPTION, toString(std::move(Problem)));
  if (Modules.empty())
    return Fail(NVVM_ERROR_NO_MODULE_IN_PROGRAM,
                "the program has no module that was not added lazily");
  // A crash on any other thread could not be recovered from.
  Settings.Jobs = 1;
  Settings.OnLoaded = followLibNvvm;
  if (Wanted == Verify) {
    Settings.Emit = OutputKind::None;
    Settings.Pipeline = "";
  }

  std::vector<MemoryBufferRef> Inputs;
  for (const NvvmModule &Each : Modules)
    Inputs.emplace_back(Each.Content, Each.Name);
  std::vector<MemoryFile> Files(Wanted == Compile ? Libraries.size() : 0);
  for (auto [File, Library] : zip(Files, Libraries))
    if (!File.fill(Library.Content))
      return Fail(NVVM_ERROR_OUT_OF_MEMORY,
                  "cannot hold '" + Library.Name + "': " + sys::StrError());

  Compilation Result;
  Stage Reached = Stage::Reading;
  Error Crash = runRecoverably([&] {
    LinkOptions &Link = Settings.Passes.Link;
    for (auto [File, Library] : zip(Files, Libraries))
      (isLibdevice(Library) ? Link.Libdevice : Link.Libraries.emplace_back()) =
          File.path();
    Result =
        compile(Settings, Inputs, Out, [&](Stage Next) { Reached = Next; });
  });
  for (auto [File, Library] : zip(Files, Libraries))
    replaceAll(Log, File.path() + "'", Library.Name + "'");
  // libNVVM's users look for its words here too.
  replaceAll(Log, "the module is for ",
             "Invalid target triple: the module is for ");

  nvvmResult Failure =
      Wanted == Verify ? NVVM_ERROR_INVALID_IR : NVVM_ERROR_COMPILATION;
  if (Crash)
    return Fail(Failure, (Reached == Stage::Reading
                              ? "the IR is corrupt or nested too deeply: "
                              : "the compiler had to stop: ") +
                             toString(std::move(Crash)));
  if (Result.Outcome != Status::Done)
    return Result.Outcome == Status::Usage ? NVVM_ERROR_INVALID_OPTION
                                           : Failure;
  if (Wanted == Compile)
    Ptx = std::move(Result.Output);
  return NVVM_SUCCESS;
}

} // namespace nvptxopt
