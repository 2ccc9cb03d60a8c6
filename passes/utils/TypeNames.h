#ifndef NVPTX_OPT_PASSES_UTILS_TYPENAMES_H
#define NVPTX_OPT_PASSES_UTILS_TYPENAMES_H

#include "llvm/IR/Type.h"
#include "llvm/Support/raw_ostream.h"

namespace nvptxopt {

/// The type as IR spells it; a named struct is only its name.
inline std::string spellType(const llvm::Type &Ty) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Ty.print(Out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return Text;
}

} // namespace nvptxopt

#endif
