#ifndef NVPTX_OPT_PASSES_LINK_READER_TARGET_H
#define NVPTX_OPT_PASSES_LINK_READER_TARGET_H

#include "passes/link/reader/Reader.h"

#include "llvm/IR/DataLayout.h"

namespace nvptxopt {

/// The back end's data layout that is closest to what a module states, or
/// nothing if that is malformed.
std::optional<std::string> backEndLayout(llvm::StringRef Triple,
                                         llvm::StringRef Layout,
                                         llvm::StringRef RequestedTriple);

bool hasShortPointers(const llvm::DataLayout &Layout);

/// Refuses a module that is for a host or another kind of GPU.
llvm::Error checkTriple(const llvm::Module &M, llvm::StringRef RequestedTriple);

/// Gives all inputs the same NVPTX triple and data layout. It is an error if
/// that would move or resize anything that an input keeps in memory.
llvm::Error unifyTargets(llvm::ArrayRef<Input> Inputs,
                         llvm::StringRef RequestedTriple);

} // namespace nvptxopt

#endif
