#ifndef NVPTX_OPT_PASSES_UTILS_METADATALISTS_H
#define NVPTX_OPT_PASSES_UTILS_METADATALISTS_H

#include "llvm/IR/Metadata.h"

namespace nvptxopt {

/// Empty if there is no list, or no string at that place.
inline llvm::StringRef stringAt(const llvm::MDNode *List, unsigned Index) {
  if (!List || Index >= List->getNumOperands())
    return "";
  const auto *Text =
      llvm::dyn_cast_or_null<llvm::MDString>(List->getOperand(Index));
  return Text ? Text->getString() : "";
}

} // namespace nvptxopt

#endif
