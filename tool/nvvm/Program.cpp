#include "tool/nvvm/Program.h"
#include "tool/driver/Compile.h"
#include "tool/driver/Diagnostics.h"
#include "tool/nvvm/Habits.h"
#include "tool/nvvm/LibdeviceIndex.h"
#include "tool/nvvm/Options.h"
#include "tool/nvvm/Recovery.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"

#include <list>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

namespace {

/// Gives a library in memory the path by which the passes ask for one.
class MemoryFile {
public:
  explicit MemoryFile(const NvvmModule &Library)
      : Library(Library),
        Descriptor(memfd_create("nvvm-library", MFD_CLOEXEC)) {}
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  bool fill() const {
    StringRef Content = Library.Content;
    return write(Descriptor, Content.data(), Content.size()) ==
           static_cast<ssize_t>(Content.size());
  }
  std::string path() const {
    return "/proc/self/fd/" + std::to_string(Descriptor);
  }
  const std::string &name() const { return Library.Name; }

private:
  const NvvmModule &Library;
  int Descriptor;
};

} // namespace

static bool isLibdevice(const NvvmModule &Library) {
  return expectedToOptional(getBitcodeTargetTriple({Library.Content, ""}))
      .value_or("")
      .ends_with("-gpulibs");
}

static void useAsLibdevice(const NvvmModule &Library, LinkOptions &Link) {
  Link.Libdevice = Library.Name.empty() ? "libdevice" : Library.Name;
  Link.ExcerptOfLibdevice = [&Library](ArrayRef<std::string> Names) {
    startReading(Library.Content.size());
    Expected<std::string> Excerpt = excerptOf(Library.Content, Names);
    stopReading();
    return Excerpt;
  };
}

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  for (size_t At = Text.find(Old); At != std::string::npos;
       At = Text.find(Old, At + New.size()))
    Text.replace(At, Old.size(), New);
}

static void logError(std::string &Log, const Twine &Text) {
  raw_string_ostream Out(Log);
  printMessage(Out, {DS_Error, "", Text.str()});
}

static Compilation compileRecoverably(Config Settings,
                                      ArrayRef<NvvmModule> Modules,
                                      ArrayRef<NvvmModule> Libraries,
                                      std::string &Log) {
  std::vector<MemoryBufferRef> Inputs;
  uint64_t InputBytes = 0;
  for (const NvvmModule &Each : Modules)
    InputBytes += Inputs.emplace_back(Each.Content, Each.Name).getBufferSize();

  // A crash on any other thread could not be recovered from.
  Settings.Jobs = 1;
  LinkOptions &Link = Settings.Passes.Link;
  Link.GuardReading = [](MemoryBufferRef Library, function_ref<void()> Read) {
    startReading(Library.getBufferSize());
    Read();
    stopReading();
  };
  Compilation Result = {Status::Rejected};
  raw_string_ostream Out(Log);
  std::list<MemoryFile> Files;
  Error Crash = runRecoverably([&] {
    for (const NvvmModule &Library : Libraries) {
      startReading(Library.Content.size());
      if (isLibdevice(Library)) {
        useAsLibdevice(Library, Link);
      } else if (MemoryFile &File = Files.emplace_back(Library); File.fill()) {
        Link.Libraries.push_back(File.path());
      } else {
        logError(Log, "cannot hold '" + Library.Name + "': " + sys::StrError());
        return;
      }
    }
    Result = compile(Settings, Inputs, Out, [&](Stage Next) {
      Next == Stage::Reading ? startReading(InputBytes) : stopReading();
    });
  });
  if (Crash)
    logError(Log, toString(std::move(Crash)));
  for (const MemoryFile &File : Files)
    replaceAll(Log, File.path() + "'", File.name() + "'");
  return Result;
}

nvvmResult Program::build(Goal Wanted, ArrayRef<const char *> Options) {
  Log.clear();
  if (Wanted == Compile)
    Ptx.clear();
  auto Fail = [&](nvvmResult Code, const Twine &Text) {
    logError(Log, Text);
    return Code;
  };
  Config Settings;
  if (Error Problem = readNvvmOptions(Options).moveInto(Settings))
    return Fail(NVVM_ERROR_INVALID_OPTION, toString(std::move(Problem)));
  if (Modules.empty())
    return Fail(NVVM_ERROR_NO_MODULE_IN_PROGRAM,
                "the program has no module that was not added lazily");
  Settings.OnLoaded = followLibNvvm;
  if (Wanted == Verify) {
    Settings.Emit = OutputKind::None;
    Settings.Pipeline = "";
  }

  Compilation Result = compileRecoverably(
      Settings, Modules,
      Wanted == Compile ? ArrayRef(Libraries) : ArrayRef<NvvmModule>(), Log);
  // libNVVM's callers look for its words.
  replaceAll(Log, "the module is for ",
             "Invalid target triple: the module is for ");
  if (Result.Outcome == Status::Usage)
    return NVVM_ERROR_INVALID_OPTION;
  if (Result.Outcome != Status::Done)
    return Wanted == Verify ? NVVM_ERROR_INVALID_IR : NVVM_ERROR_COMPILATION;
  if (Wanted == Compile)
    Ptx = std::move(Result.Output);
  return NVVM_SUCCESS;
}

} // namespace nvptxopt
