#ifndef NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_HALFDENORMALS_H
#define NVPTX_OPT_PASSES_WORKAROUNDS_CODEGEN_HALFDENORMALS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Where floats flush their denormals, the back end makes halves flush theirs
/// too, and so loses every value below 0.00006. This undoes that in the PTX.
class HalfDenormals {
public:
  explicit HalfDenormals(const llvm::Module &M);
  void restoreIn(std::string &Ptx) const;

private:
  bool wasAskedFor(llvm::StringRef Mnemonic) const;

  bool FloatsFlush = false;
  /// The names of the module's intrinsics that flush halves on purpose.
  std::string FlushingIntrinsics;
};

} // namespace nvptxopt

#endif
