#ifndef NVPTX_OPT_PASSES_VERIFY_ASSEMBLYFEATURES_H
#define NVPTX_OPT_PASSES_VERIFY_ASSEMBLYFEATURES_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace nvptxopt {

/// A piece of PTX text that gives away which version it was written for.
struct AssemblyFeature {
  const char *Spelling;
  unsigned Version;
};

/// What decides the PTX version that the text needs on this CPU, if anything.
std::optional<AssemblyFeature> newestFeatureIn(llvm::StringRef Text,
                                               unsigned Sm);

} // namespace nvptxopt

#endif
