#ifndef NVPTX_OPT_PASSES_UTILS_METADATAGRAPH_H
#define NVPTX_OPT_PASSES_UTILS_METADATAGRAPH_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace llvm {
class MDNode;
class Module;
} // namespace llvm

namespace nvptxopt {

/// Visits each node that the module refers to directly, some more than once.
/// The module need not be valid.
void forEachMetadataRoot(const llvm::Module &M,
                         llvm::function_ref<void(llvm::MDNode &)> Visit);

/// Every node that the module leads to, in a fixed order.
std::vector<llvm::MDNode *> reachableMetadata(const llvm::Module &M);

/// Asks for a replacement of each node, null to keep it, and makes all other
/// nodes and named metadata refer to that. Returns whether there was any.
bool replaceMetadata(
    llvm::Module &M,
    llvm::function_ref<llvm::MDNode *(llvm::MDNode &)> Replace);

} // namespace nvptxopt

#endif
