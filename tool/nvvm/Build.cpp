#include "tool/nvvm/Build.h"
#include "tool/driver/Compiler.h"
#include "tool/driver/Diagnostics.h"
#include "tool/nvvm/LibdeviceIndex.h"
#include "tool/nvvm/Recovery.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/Errno.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace nvptxopt {

/// Gives a library in memory the path by which the passes ask for one.
class Build::MemoryFile {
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

Build::Build(Config Given, ArrayRef<NvvmModule> Modules,
             ArrayRef<NvvmModule> Libraries)
    : Settings(std::move(Given)), Modules(Modules), Libraries(Libraries) {
  // A crash on any other thread could not be recovered from.
  Settings.Jobs = 1;
  Settings.Passes.Link.GuardReading = [](MemoryBufferRef Library,
                                         function_ref<void()> Read) {
    startReading(Library.getBufferSize());
    Read();
    stopReading();
  };
}

Build::~Build() {
  // Freeing a module recurses, and the caller's stack may be small.
  if (Steps)
    consumeError(runRecoverably([&] { Steps.reset(); }));
}

void Build::logError(const Twine &Text) {
  printMessage(Out, {DS_Error, "", Text.str()});
}

void Build::recoverably(function_ref<void()> Work) {
  if (Error Crash = runRecoverably(Work)) {
    logError(toString(std::move(Crash)));
    // It was left half changed, and freeing it could crash again.
    std::ignore = Steps.release();
  }
}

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

bool Build::addLibrary(const NvvmModule &Library) {
  LinkOptions &Link = Settings.Passes.Link;
  startReading(Library.Content.size());
  if (isLibdevice(Library)) {
    useAsLibdevice(Library, Link);
    return true;
  }
  MemoryFile &File = *Files.emplace_back(std::make_unique<MemoryFile>(Library));
  if (!File.fill()) {
    logError("cannot hold '" + Library.Name + "': " + sys::StrError());
    return false;
  }
  Link.Libraries.push_back(File.path());
  return true;
}

Status Build::read() {
  for (const NvvmModule &Library : Libraries)
    if (!addLibrary(Library))
      return Status::Rejected;
  std::vector<MemoryBufferRef> Inputs;
  uint64_t Bytes = 0;
  for (const NvvmModule &Each : Modules)
    Bytes += Inputs.emplace_back(Each.Content, Each.Name).getBufferSize();
  Steps = std::make_unique<Compiler>(Settings, Out, [Bytes](Stage Next) {
    Next == Stage::Reading ? startReading(Bytes) : stopReading();
  });
  Status Outcome = Steps->read(Inputs);
  if (Outcome != Status::Done)
    Steps.reset();
  return Outcome;
}

Status Build::verify() {
  assert(!Steps && "the modules are read once");
  Status Outcome = Status::Rejected;
  recoverably([&] { Outcome = read(); });
  return Outcome;
}

Compilation Build::compile() {
  Compilation Result = {Status::Rejected};
  recoverably([&] {
    if (Status Outcome = Steps ? Status::Done : read();
        Outcome != Status::Done) {
      Result.Outcome = Outcome;
      return;
    }
    Compilation Finished = Steps->finish();
    Steps.reset();
    Result = std::move(Finished);
  });
  return Result;
}

static void replaceAll(std::string &Text, StringRef Old, StringRef New) {
  for (size_t At = Text.find(Old); At != std::string::npos;
       At = Text.find(Old, At + New.size()))
    Text.replace(At, Old.size(), New);
}

std::string Build::log() const {
  std::string Text = Log;
  for (const std::unique_ptr<MemoryFile> &File : Files)
    replaceAll(Text, File->path() + "'", File->name() + "'");
  // libNVVM's callers look for its words.
  replaceAll(Text, "the module is for ",
             "Invalid target triple: the module is for ");
  return Text;
}

} // namespace nvptxopt
