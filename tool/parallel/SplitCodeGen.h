#ifndef NVPTX_OPT_TOOL_PARALLEL_SPLITCODEGEN_H
#define NVPTX_OPT_TOOL_PARALLEL_SPLITCODEGEN_H

#include "tool/parallel/SplitOptions.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace nvptxopt {

/// Splits a large module by call graph, calls `Generate` on the pieces in
/// parallel and merges their PTX. The result does not depend on the threads.
std::string
generateInPieces(const SplitOptions &Options, llvm::Module &M,
                 llvm::function_ref<std::string(llvm::Module &)> Generate);

} // namespace nvptxopt

#endif
