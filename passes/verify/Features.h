#ifndef NVPTX_OPT_PASSES_VERIFY_FEATURES_H
#define NVPTX_OPT_PASSES_VERIFY_FEATURES_H

#include "passes/verify/Availability.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

namespace llvm {
class Value;
} // namespace llvm

namespace nvptxopt {

/// A use of something that not every CPU and PTX version has.
struct FeatureUse {
  /// Null for what belongs to the whole module, such as its assembly.
  const llvm::Value *At;
  /// Reads as the subject of "... needs sm_80 or newer".
  const llvm::Twine &What;
  Availability Where;
  /// The module may well compile without it: it is a guess, or the back end
  /// has a slower way.
  bool Optional = false;
};

void forEachFeatureUse(const llvm::Module &M, const GpuTarget &Target,
                       llvm::function_ref<void(const FeatureUse &)> Visit);

/// The size of a kernel's parameter block.
uint64_t parameterBytes(const llvm::Function &Kernel);

} // namespace nvptxopt

#endif
