#ifndef NVPTX_OPT_PASSES_UTILS_ASSEMBLYWORDS_H
#define NVPTX_OPT_PASSES_UTILS_ASSEMBLYWORDS_H

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

namespace nvptxopt {

/// Each word of the module's inline and file-scope assembly that could be the
/// name of a symbol.
llvm::StringSet<> wordsInAssembly(const llvm::Module &M);

} // namespace nvptxopt

#endif
