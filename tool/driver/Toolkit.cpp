#include "tool/driver/Toolkit.h"
#include "passes/link/library/LibraryPaths.h"
#include "tool/driver/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace nvptxopt {

static Expected<std::string> findProgram(StringRef Name,
                                         const LinkOptions &Link) {
  if (!Link.CudaPath.empty()) {
    std::string Named = Link.CudaPath + "/bin/" + Name.str();
    if (sys::fs::can_execute(Named))
      return Named;
    return createStringError("--cuda-path: there is no '" + Named + "'");
  }
  if (ErrorOr<std::string> OnPath = sys::findProgramByName(Name))
    return *OnPath;

  // Debian's lib/nvidia-cuda-toolkit/libdevice/FILE lies deepest in a toolkit.
  constexpr unsigned DeepestLibdevice = 4;
  std::string Libdevice = findLibdevice(Link);
  StringRef Root = Libdevice;
  for (unsigned Level = 0; Level < DeepestLibdevice; ++Level) {
    Root = sys::path::parent_path(Root);
    std::string Beside = (Root + "/bin/" + Name).str();
    if (!Root.empty() && sys::fs::can_execute(Beside))
      return Beside;
  }
  return createStringError("this output needs " + Name +
                           "; put the CUDA toolkit's bin folder on the PATH, "
                           "or give --cuda-path");
}

/// Statistics, which `ptxas -v` prints, must not count as warnings.
static void passOn(StringRef Printed, DiagnosticLog &Diagnostics) {
  std::string Notes;
  for (StringRef Line : split(Printed, '\n'))
    if (Line.contains("warning :") || Line.contains("warning:"))
      Diagnostics.report({DS_Warning, "", Line.str()});
    else if (!Line.empty())
      Notes += Line.str() + "\n";
  if (!Notes.empty())
    Diagnostics.report({DS_Note, "", Notes});
}

Expected<std::string>
runToolkitProgram(StringRef Name, std::vector<std::string> Arguments,
                  const Workspace &Space, StringRef Output,
                  const LinkOptions &Link, DiagnosticLog &Diagnostics) {
  Expected<std::string> Program = findProgram(Name, Link);
  if (!Program)
    return Program.takeError();
  Arguments.insert(Arguments.begin(), *Program);
  std::string Printed;
  Ending End = Space.capture(Arguments, Printed);
  if (End.Status != 0)
    return createStringError(Name + " failed (--emit=ptx shows its input):\n" +
                             Printed + End.Failure);
  passOn(Printed, Diagnostics);
  std::string Written = Space.read(Output);
  if (Written.empty())
    return createStringError("'" + *Program + "' wrote no output");
  return Written;
}

} // namespace nvptxopt
