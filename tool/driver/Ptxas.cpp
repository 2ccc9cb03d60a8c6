#include "tool/driver/Ptxas.h"
#include "tool/driver/Diagnostics.h"
#include "tool/ptx/Statements.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptxopt {

static Expected<std::string> findPtxas(const LinkOptions &Link) {
  if (!Link.CudaPath.empty()) {
    std::string Named = Link.CudaPath + "/bin/ptxas";
    if (sys::fs::can_execute(Named))
      return Named;
    return createStringError("--cuda-path: there is no '" + Named + "'");
  }
  if (ErrorOr<std::string> OnPath = sys::findProgramByName("ptxas"))
    return *OnPath;
  return createStringError("a cubin needs ptxas; put the CUDA toolkit's bin "
                           "folder on the PATH, or give --cuda-path");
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
  return Flags;
}

static std::string contentOf(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

Expected<std::string> assembleCubin(const Job &Work, StringRef Ptx) {
  Expected<std::string> Ptxas = findPtxas(Work.Settings.Passes.Link);
  if (!Ptxas)
    return Ptxas.takeError();
  SmallString<128> Folder;
  if (std::error_code Problem =
          sys::fs::createUniqueDirectory("nvptx-opt", Folder))
    return createStringError("no temporary folder for ptxas: " +
                             Problem.message());
  scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Folder); });
  std::string Input = (Folder + "/module.ptx").str(),
              Output = (Folder + "/module.cubin").str(),
              Messages = (Folder + "/messages").str();
  if (std::error_code Problem = sys::writeFileWithEncoding(Input, Ptx))
    return createFileError(Input, Problem);

  std::vector<std::string> Flags = flagsFor(Work.Settings, Ptx);
  std::vector<StringRef> Words = {*Ptxas, Input, "-o", Output};
  append_range(Words, Flags);
  std::string Failure;
  int ExitStatus = sys::ExecuteAndWait(
      *Ptxas, Words, std::nullopt, {"", Messages, Messages}, 0, 0, &Failure);
  std::string Said = contentOf(Messages) + Failure;
  if (ExitStatus != 0)
    return createStringError("ptxas failed (--emit=ptx shows its input):\n" +
                             Said);
  if (!Said.empty())
    Work.Diagnostics->report({DS_Warning, "", Said});
  return contentOf(Output);
}

} // namespace nvptxopt
