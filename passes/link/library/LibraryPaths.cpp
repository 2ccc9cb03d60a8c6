#include "passes/link/library/LibraryPaths.h"
#include "passes/support/PassOptions.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::sys;

namespace nvptxopt {

using Folders = std::vector<std::string>;

static std::string firstFile(const Folders &Roots, ArrayRef<StringRef> Below,
                             const Twine &Name) {
  for (const std::string &Root : Roots) {
    for (StringRef Folder : Below) {
      SmallString<128> Path(Root);
      path::append(Path, Folder, Name);
      if (!Root.empty() && fs::is_regular_file(Path))
        return std::string(Path);
    }
  }
  return "";
}

static std::string variable(StringRef Name) {
  return Process::GetEnv(Name).value_or("");
}

static std::string toolkitOfPtxas() {
  ErrorOr<std::string> Ptxas = findProgramByName("ptxas");
  SmallString<128> Real;
  if (!Ptxas || fs::real_path(*Ptxas, Real))
    return "";
  return path::parent_path(path::parent_path(Real)).str();
}

/// /usr/local/cuda-*, newest first.
static Folders versionedToolkits() {
  Folders Found;
  std::error_code Problem;
  for (fs::directory_iterator Entry("/usr/local", Problem), End;
       !Problem && Entry != End; Entry.increment(Problem))
    if (path::filename(Entry->path()).starts_with("cuda-"))
      Found.push_back(Entry->path());
  llvm::sort(Found, [](StringRef Left, StringRef Right) {
    return Left.compare_numeric(Right) > 0;
  });
  return Found;
}

static std::string libdeviceBelow(const Folders &Roots) {
  // NVIDIA's layout, which pip and conda share; Debian's two; older conda's.
  return firstFile(Roots,
                   {"nvvm/libdevice", "libdevice",
                    "lib/nvidia-cuda-toolkit/libdevice", "lib"},
                   "libdevice.10.bc");
}

std::string findLibdevice(const LinkOptions &Options) {
  if (!Options.Libdevice.empty())
    return Options.Libdevice;
  if (!Options.CudaPath.empty())
    return libdeviceBelow({Options.CudaPath});
  std::string Found =
      libdeviceBelow({variable("CUDA_PATH"), variable("CUDA_HOME"),
                      toolkitOfPtxas(), variable("CONDA_PREFIX"),
                      "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda", "/usr"});
  return Found.empty() ? libdeviceBelow(versionedToolkits()) : Found;
}

std::string findLibclc(const LinkOptions &Options, const Triple &Target) {
  if (!Options.Libclc.empty())
    return Options.Libclc;
  return firstFile({variable("CONDA_PREFIX"), "/usr/local", "/usr"},
                   {"lib/clc", "lib64/clc", "share/clc"},
                   Target.getArchName() + "--nvidiacl.bc");
}

} // namespace nvptxopt
