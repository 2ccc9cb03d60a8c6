#ifndef NVPTX_OPT_TOOL_NVVM_PROGRAM_H
#define NVPTX_OPT_TOOL_NVVM_PROGRAM_H

#include "tool/nvvm/Build.h"
#include "tool/nvvm/nvvm.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace nvptxopt {

/// What stands behind an `nvvmProgram`.
class Program {
public:
  enum Need { Whole, Lazy };
  void add(NvvmModule Module, Need Kind);

  /// Replaces the log.
  nvvmResult verify(llvm::ArrayRef<const char *> Options);
  /// Replaces the log and the PTX.
  nvvmResult compile(llvm::ArrayRef<const char *> Options);

  std::string Ptx, Log;

private:
  nvvmResult start(llvm::ArrayRef<const char *> Options,
                   std::unique_ptr<Build> &Started);

  std::vector<NvvmModule> Modules, Libraries;
  /// Callers verify and then compile, which need not read the modules again.
  std::unique_ptr<Build> Verified;
  std::vector<std::string> VerifiedWith;
};

} // namespace nvptxopt

#endif
