#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_PRINTERREPAIRS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_PRINTERREPAIRS_H

#include "llvm/ADT/StringSet.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

struct PassOptions;

/// Works around the faults of the back end that no meaningful IR avoids, partly
/// in the IR just before it runs and partly in the PTX that it prints.
class PrinterRepairs {
public:
  /// Afterwards `M` is only good for printing. Its PTX can be read with
  /// ptx::Assembly::Opaque, and is only right once it has been repaired. The
  /// printer must not be verbose, or it copies names into comments unescaped.
  PrinterRepairs(llvm::Module &M, const PassOptions &Options);

  /// Call once, on the text of the whole module.
  void repair(std::string &Ptx) const;

private:
  const PassOptions &Options;
  /// The functions in which only floats are meant to flush denormals.
  llvm::StringSet<> FlushingFloats;
  llvm::StringSet<> OwnFrames, Recursive;
  llvm::StringMap<llvm::StringRef> Linkage;
};

} // namespace nvptxopt

#endif
