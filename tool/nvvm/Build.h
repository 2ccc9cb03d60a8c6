#ifndef NVPTX_OPT_TOOL_NVVM_BUILD_H
#define NVPTX_OPT_TOOL_NVVM_BUILD_H

#include "tool/driver/Compile.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace nvptxopt {

class Compiler;

struct NvvmModule {
  std::string Name, Content;
};

/// One compilation, which outlives a crash of LLVM's. The modules must stay in
/// place until it has compiled them, or will not be asked to.
class Build {
public:
  Build(Config Settings, llvm::ArrayRef<NvvmModule> Modules,
        llvm::ArrayRef<NvvmModule> Libraries);
  ~Build();

  /// Reads and links the modules. If that succeeds, `compile` may follow, and
  /// goes on from there.
  Status verify();
  Compilation compile();
  /// The messages of both steps.
  std::string log() const;

private:
  class MemoryFile;
  bool addLibrary(const NvvmModule &Library);
  Status read();
  void recoverably(llvm::function_ref<void()> Work);
  void logError(const llvm::Twine &Text);

  Config Settings;
  llvm::ArrayRef<NvvmModule> Modules, Libraries;
  std::string Log;
  llvm::raw_string_ostream Out{Log};
  std::vector<std::unique_ptr<MemoryFile>> Files;
  std::unique_ptr<Compiler> Steps;
};

} // namespace nvptxopt

#endif
