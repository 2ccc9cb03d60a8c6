#ifndef NVPTX_OPT_TOOL_PARALLEL_PIECES_H
#define NVPTX_OPT_TOOL_PARALLEL_PIECES_H

#include "tool/parallel/Partition.h"
#include "tool/parallel/SplitOptions.h"

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace nvptxopt {

/// Calls `Task` on each piece of the module, in parallel, and reports their
/// diagnostics in order. The first piece is `M` itself, cut down; the others
/// have an LLVMContext each. Returns the bitcode of `M` as it was before.
llvm::SmallVector<char, 0>
forEachPiece(const SplitOptions &Options, llvm::Module &M,
             llvm::ArrayRef<Piece> Pieces,
             llvm::function_ref<void(size_t, llvm::Module &)> Task);

/// How a module crosses from one LLVMContext to another.
llvm::SmallVector<char, 0> toBitcode(const llvm::Module &M);
std::unique_ptr<llvm::Module> lazilyFromBitcode(llvm::ArrayRef<char> Bitcode,
                                                llvm::LLVMContext &Context);

/// Debug info that ends up in DWARF sections, which cannot be split or merged.
bool hasDwarfSections(const llvm::Module &M);

} // namespace nvptxopt

#endif
